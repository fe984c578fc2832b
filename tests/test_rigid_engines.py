"""The rigid engines against each other and against brute force."""

from itertools import combinations, count

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gramarye
from gramarye import Lexicon
from gramarye.solver import rigid_finding, rigid_listing, rigid_z3
from tests import rigid_oracle as oracle
from tests.samples import ENGINES, categories, trees

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")

sentences = st.text("abcd", min_size=1, max_size=3)
corpora = st.lists(sentences, min_size=1, max_size=3, unique=True)
negatives = st.lists(sentences, max_size=2, unique=True)
DIRECTIONS = {None: "/\\", "forward": "/", "backward": "\\"}


def learn(positives, negatives=(), **options):
    return gramarye.learn([*positives, *(f"*{n}" for n in negatives)], chars=True, **options)


def listed(hypotheses):
    found = [oracle.of_lexicon(hypothesis.lexicon) for hypothesis in hypotheses]
    assert len(found) == len(set(found))
    return set(found)


def compare(space, expected):
    general = {h for h in expected if not any(g != h and oracle.subsumes(g, h) for g in expected)}
    assert space.is_consistent() == bool(expected)
    assert listed(space.hypotheses()) == expected
    assert listed(space.hypotheses(most_general=True)) == general
    if expected:
        assert listed([space.hypothesis()]) <= expected


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=60)
@given(corpora, negatives, st.sampled_from([None, None, "forward", "backward"]))
def test_rigid_spaces(engine, positives, negatives, direction):
    space = learn(positives, negatives, engine=engine, direction=direction)
    compare(space, oracle.hypotheses(positives, negatives, 1, DIRECTIONS[direction]))


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=30)
@given(corpora.filter(lambda corpus: len("".join(corpus)) <= 5), negatives)
def test_two_valued_spaces(engine, positives, negatives):
    compare(
        learn(positives, negatives, engine=engine, k=2), oracle.hypotheses(positives, negatives, 2)
    )


@settings(max_examples=20)
@given(corpora, negatives)
def test_the_ways_of_listing_large_corpora(positives, negatives):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rigid_z3, "_SMALL", -1)
        patch.setattr(rigid_listing, "_BLOCKED", 2)
        compare(learn(positives, negatives, engine="z3"), oracle.hypotheses(positives, negatives))


@settings(max_examples=25)
@given(st.lists(st.text("abcd", min_size=2, max_size=5), min_size=2, max_size=4), negatives)
def test_z3_and_the_reference_agree_on_longer_sentences(positives, negatives):
    z3, reference = (learn(positives, negatives, engine=engine) for engine in ("z3", "reference"))
    assume(reference.count() < 300)
    assert listed(z3.hypotheses()) == listed(reference.hypotheses())
    if reference.is_consistent():
        assert z3.constraints() == reference.constraints()
        assert all(map(z3.entails, z3.constraints()))


@settings(max_examples=40)
@given(trees(gramarye.Basic("S"), 3), st.lists(categories, max_size=2))
def test_a_grammar_is_an_instance_of_a_hypothesis_for_its_sentences(needed, more):
    target = Lexicon(zip("abcde", needed + more, strict=False))
    corpus = list(gramarye.generate(target, max_length=4))
    used = oracle.of_lexicon(Lexicon(e for e in target if any(e.word in s.words for s in corpus)))
    assert any(oracle.subsumes(h, used) for h in listed(gramarye.learn(corpus).hypotheses()))


@pytest.mark.parametrize("engine", ["z3", "reference"])
@settings(max_examples=25)
@given(
    st.lists(st.text("abc", min_size=1, max_size=3), min_size=3, max_size=5, unique=True), negatives
)
def test_conflicts_are_minimal_and_repairs_least(engine, positives, negatives):
    everything = set(range(1, len(positives) + len(negatives) + 1))

    def fits(kept):
        some = [s for line, s in enumerate(positives, 1) if line in kept]
        against = [s for line, s in enumerate(negatives, len(positives) + 1) if line in kept]
        return bool(oracle.hypotheses(some, against))

    space = learn(positives, negatives, engine=engine)
    assume(not space.is_consistent())
    conflict, drop = set(space.conflict()), space.drop()
    assert not fits(conflict) and all(fits(conflict - {line}) for line in conflict)
    assert fits(everything - set(drop))
    assert not any(fits(everything - set(c)) for c in combinations(everything, len(drop) - 1))


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["", "", "*"]), sentences), max_size=6), st.integers(1, 2)
)
def test_adding_sentences_equals_learning_them_at_once(more, k):
    space = learn(["ab"], k=k)
    for star, sentence in more:
        space = space.add(star + sentence)
        assert space.is_consistent() == gramarye.learn(space.corpus, k=k).is_consistent()
        if space.is_consistent():
            lexicon = space.hypothesis().lexicon
            assert all(lexicon.accepts(s) != s.negative for s in space.corpus)


@settings(max_examples=30)
@given(corpora, negatives, st.integers(2, 5))
def test_a_bound_on_subcategories(positives, negatives, limit):
    outcomes = set()
    for engine in "z3", "reference":
        space = learn(positives, negatives, engine=engine, max_categories=limit)
        try:
            lexicon = space.hypothesis().lexicon
        except (gramarye.Unknown, gramarye.Inconsistent) as error:
            assert isinstance(error, gramarye.Unknown) or not oracle.hypotheses(
                positives, negatives
            )
            outcomes.add(False)
        else:
            assert len(lexicon.subcategories()) <= limit
            assert all(lexicon.accepts(s) != s.negative for s in space.corpus)
            outcomes.add(True)
    assert len(outcomes) == 1


@settings(max_examples=25)
@given(corpora, negatives, st.integers(1, 2))
def test_exports_are_satisfiable_just_where_there_is_a_grammar(positives, negatives, k):
    import z3

    space = learn(positives, negatives, k=k)
    for to in "smtlib", "dimacs":
        solver = z3.Solver()
        lines = space.export(to).splitlines()
        solver.from_string("\n".join(line for line in lines if not line.startswith("c ")) + "\n")
        assert (solver.check() == z3.sat) == space.is_consistent()


@settings(max_examples=40)
@given(corpora, negatives)
def test_a_search_that_keeps_running_out_of_budget(positives, negatives):
    check, calls = rigid_finding._Solver.check, count()

    def reluctant(solver, lines, budget):
        return check(solver, lines, budget) if next(calls) % 12 < 3 else None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rigid_finding._Solver, "check", reluctant)
        found = learn(positives, negatives).is_consistent()
    assert found == bool(oracle.hypotheses(positives, negatives))
