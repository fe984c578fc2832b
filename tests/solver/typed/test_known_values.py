"""Known values of typed learning, and the options."""

import pytest

import gramarye
from gramarye import Lexicon
from gramarye.testing import assert_unique
from tests.samples import BOTH, ENGINES, EXAMPLES, PAPER, typed

THREE = [*BOTH, *typed("John runs fast")]
every_engine = pytest.mark.parametrize("engine", ENGINES)


@every_engine
@pytest.mark.parametrize(
    ("corpus", "variables", "forced", "assignments", "hypotheses"),
    [
        (typed("John runs"), 1, 1, 1, 1),
        (typed("a man runs fast"), 9, 3, 8, 1),
        (BOTH, 9, 5, 4, 1),
        (THREE, 9, 7, 2, 1),
        (typed("John loves Mary"), 2, 0, 2, 2),
        (typed("John loves Mary", "a man loves Mary"), 7, 5, 2, 1),
        (typed("John often runs fast"), 7, 2, 7, 2),
        (typed("a man who loves Mary runs"), 13, 3, 48, 3),
    ],
)
def test_known_sizes(engine, corpus, variables, forced, assignments, hypotheses):
    space = gramarye.learn(corpus, engine=engine)
    explanation = space.explain()
    assert (explanation.variables, explanation.forced) == (variables, forced)
    assert space.count() == assignments
    assert space.count(hypotheses=True) == space.count(most_general=True) == hypotheses
    assert space.is_unique("slashes") == explanation.unique_slashes == (assignments == 1)


@every_engine
def test_the_papers_constraints(engine):
    space = gramarye.learn(BOTH, engine=engine)
    assert space.constraints() == [
        "x1 = \\", "x2 = /", "x3 = x6", "x4 = /", "x5 = x9", "x7 = \\", "x8 = \\",
    ]  # fmt: skip
    assert space.entails("x8 = x1 = \\") and not space.entails("x5 = \\")
    assert space.add(THREE[2]).entails("x5 = \\")
    assert not space.entails("x5 = \\")
    assert "(t/x5<e,t>)/x3<e,t>" in space.hypothesis().text("paper")


def test_both_readings_of_a_transitive_verb():
    found = gramarye.learn(typed("John loves Mary")).hypotheses()
    assert {str(h.lexicon["loves"][0]) for h in found} == {r"(e\S)/e", r"e\(S/e)"}


@every_engine
def test_negatives_can_keep_a_category_basic(engine):
    space = gramarye.learn(THREE + typed("*John man", "*man John"), engine=engine)
    assert (space.count(hypotheses=True), space.count()) == (1, 0)
    assert "must stay basic" in space.size().note
    assert not space.hypothesis().lexicon.accepts("John man")


def test_a_negative_with_an_unseen_word_is_reported():
    with pytest.warns(gramarye.Note, match='line 3 excludes nothing.*"Mary:e"'):
        assert gramarye.learn(BOTH + typed("*Mary runs")).count() == 4


@every_engine
def test_assumptions(engine):
    space = gramarye.learn(BOTH, engine=engine)
    assert space.assume("x5 = \\").count() == 2
    assert space.assume("x3 = x5").count() == 2
    assert space.assume("x1 = /").conflict() in ([1], [2])
    assert space.assume("x3 = /", "x3 = \\").explain().cause == "the options contradict each other"
    with pytest.raises(gramarye.Inconsistent):
        space.assume("x3 = /", "x3 = \\").drop()
    for bad in ("x10 = /", "x1", "x1 = y", ""):
        with pytest.raises(gramarye.InputError):
            space.assume(bad)


@every_engine
def test_a_known_lexicon_is_kept_whole(engine):
    assert gramarye.learn(BOTH, known=PAPER, engine=engine).hypothesis().lexicon == PAPER
    known = Lexicon.parse("man := CN\nsleeps := T\\S\nT :: e\nCN :: <e,t>")
    lexicon = assert_unique(THREE, known=known, engine=engine).lexicon
    assert set(lexicon) == {*PAPER, *known}
    assert gramarye.learn(typed("John man"), known=known, engine=engine).conflict() == [1]


@every_engine
def test_known_basic_categories_of_one_type_stay_apart(engine):
    known = "John := NP\nMary := PP\nNP :: e\nPP :: e"
    space = gramarye.learn(typed("John runs", "Mary man"), known=known, engine=engine)
    assert [str(space.hypothesis().lexicon[w][0]) for w in ("runs", "man")] == [r"NP\S", r"PP\S"]
    assert space.add(typed("Mary runs")).conflict() == [1, 3]


def test_a_known_basic_category_needs_a_type():
    with pytest.raises(gramarye.InputError, match="T has no type"):
        gramarye.learn(BOTH, known="runs := T\\S")


@every_engine
def test_a_known_word_may_have_several_categories_of_one_type(engine):
    known = "runs := T\\S\nruns := S/T\nT :: e"
    space = gramarye.learn(typed("John runs", "runs John"), known=known, engine=engine)
    assert set(map(str, space.hypothesis().lexicon["runs"])) == {r"T\S", "S/T"}
    assert space.count() == 1


def test_basic_types_get_fresh_names_where_they_would_clash():
    corpus = ["a:S b:<S,t>", "c:x1 d:<x1,t>", "e:B1 f:<B1,<<e,t>,t>> g:<e,t>"]
    lexicon = gramarye.learn(corpus).hypothesis().lexicon
    assert sorted(map(str, lexicon.types.values())) == ["<e,t>", "B1", "S", "x1"]
    assert Lexicon.parse(str(lexicon)) == lexicon
    assert lexicon.accepts("a b") and not lexicon.accepts("a") and not lexicon.accepts("c b")


def test_a_repair_forgets_the_words_of_dropped_sentences():
    space = gramarye.learn([*BOTH, "runs:<e,t> Bob:e old:<e,e>", *typed("Mary runs")], repair=True)
    assert space.dropped == [3]
    assert "old" not in space.hypothesis().lexicon
    assert space.count() == 4


def test_a_conflict_that_propagation_cannot_see():
    # The two slashes of each verb differ, and the assumptions join them in an odd cycle.
    corpus = [f"j:e {verb}:<e,<e,t>> j:e" for verb in "abcd"]
    space = gramarye.learn(corpus, assume=["x2 = x3", "x4 = x5", "x6 = x1"])
    assert space.engine.reduced() is not None
    assert space.conflict() == [1, 2, 3]
    assert space.drop() in ([1], [2], [3])
    assert len(space.add(typed("John runs", "runs John")).drop()) == 2


def test_a_huge_space_is_counted_and_streamed():
    corpus = [f"j:e v{n}:<e,<e,t>> j:e" for n in range(300)]
    space = gramarye.learn(corpus)
    assert space.count() == 2**300
    first = [h.substitution for h in space.hypotheses(limit=5)]
    assert first == [h.substitution for h in gramarye.learn(corpus).hypotheses(limit=5)]
    assert len({tuple(each.items()) for each in first}) == 5


def test_unknown_is_raised_and_never_an_answer():
    with pytest.raises(gramarye.Unknown):
        gramarye.learn(BOTH, timeout=0)
    space = gramarye.learn([f"j:e v{n}:<e,<e,t>> j:e" for n in range(40)], engine="reference")
    with pytest.raises(gramarye.Unknown, match="reference engine"):
        space.is_consistent()


def test_assert_unique():
    assert assert_unique(EXAMPLES / "paper.typed").lexicon.accepts("John runs")
    with pytest.raises(AssertionError, match=r"(?s)up to slashes.*fast"):
        assert_unique(gramarye.learn(BOTH).assume("x3 = /"), up_to="slashes")
    with pytest.raises(AssertionError, match=r"loves\S* .*\(e\\S\)/e"):
        assert_unique(typed("John loves Mary"))
    with pytest.raises(AssertionError, match=r"no solution.*lines 1 and 2"):
        assert_unique(typed("John runs", "runs John"))
