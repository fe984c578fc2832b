"""Known values of rigid and k-valued learning, and the options."""

import random

import pytest

import gramarye
from gramarye import Lexicon
from gramarye.grammar.category import Functor, functor
from gramarye.solver.rigid.core_search import CoreSearch
from tests.samples import BOTH, ENGINES, EXAMPLES, INPUTS, PAPER

every_engine = pytest.mark.parametrize("engine", ENGINES)
FIVE = ["John runs", "a man runs fast", "John runs fast", "a man runs", "John runs fast fast"]
NINE = [str(sentence) for sentence in gramarye.generate(PAPER, max_length=6)]
ENGLISH = Lexicon.read(EXAMPLES / "english.cg")


@every_engine
@pytest.mark.parametrize(
    ("corpus", "k", "hypotheses", "general"),
    [
        (FIVE[:1], 1, 2, 2),
        (FIVE[1:2], 1, 40, 40),
        (FIVE[:2], 1, 66, 66),
        (FIVE[:3], 1, 120, 109),
        (FIVE[:4], 1, 55, 38),
        (FIVE, 1, 48, 30),
        (NINE, 1, 48, 30),
        (["a b c", "a b c"], 1, 8, 8),
        (["a b a"], 1, 4, 4),
        (["a", "b a", "b b a"], 1, 1, 1),
        (["a a"], 1, 0, 0),
        (["a a a"], 1, 0, 0),
        (["a b", "b a"], 1, 0, 0),
        (["a b", "a a b b"], 1, 0, 0),
        (["a b c d e"], 1, 224, 224),
        (["a a"], 2, 2, 2),
        (["a b"], 2, 2, 2),
        (["a a a"], 2, 10, 10),
        (["a b a"], 2, 12, 8),
        (["a b", "b a"], 2, 10, 4),
        (["a b", "c b"], 2, 8, 4),
    ],
)
def test_known_sizes(engine, corpus, k, hypotheses, general):
    space = gramarye.learn(corpus, k=k, engine=engine)
    try:
        assert (space.count(), space.count(most_general=True)) == (hypotheses, general)
    except gramarye.Unknown as unknown:
        assert engine == "csp" and len(corpus) >= 5 and "csp engine" in str(unknown)


@pytest.mark.parametrize(("size", "expected"), [(6, 1344), (7, 8448), (8, 54912)])
def test_distinct_words(size, expected):
    assert gramarye.learn(" ".join("abcdefgh"[:size])).count() == expected


def test_the_papers_substitutions():
    found = [h.substitution for h in gramarye.learn("John runs").hypotheses()]
    assert sorted(found, key=str) == [{"x1": "S/x2"}, {"x2": "x1\\S"}]


@every_engine
def test_a_known_lexicon(engine):
    known = "un := SN/N\nhomme := N\nvite := (SN\\S)\\(SN\\S)"
    space = gramarye.learn("un homme court", known=known, engine=engine)
    assert {str(h.lexicon["court"][0]) for h in space.hypotheses()} == {r"SN\S", r"N\((SN/N)\S)"}
    assert all("vite" in h.lexicon for h in space.hypotheses())
    space = space.add("un homme court vite")
    assert space.is_unique() and space.constraints() == [r"x1 = SN\S"]


@every_engine
def test_known_words_with_several_categories_and_with_variables(engine):
    space = gramarye.learn(["a b", "b c"], known="b := A\\S\nb := S/x1", engine=engine)
    expected = Lexicon.parse("a := A\nb := A\\S\nb := S/x1\nc := x1")
    assert expected in [h.lexicon for h in space.hypotheses(most_general=True)]
    space = gramarye.learn(["John runs"], known="John := NP\nruns := x1\\S", engine=engine)
    assert space.forced() == {"x1": "NP"}


@every_engine
def test_structures(engine):
    corpus = [
        "BA(Ann, FA(sees, Bob))",
        "BA(Bob, FA(likes, Ann))",
        "BA(BA(Bob, FA(who, FA(likes, Ann))), FA(sees, Ann))",
    ]
    (found,) = gramarye.learn(corpus, engine=engine).hypotheses()
    verb = r"(x1\S)/x1"
    expected = {"Ann": "x1", "Bob": "x1", "sees": verb, "likes": verb, "who": r"(x1\x1)/(x1\S)"}
    assert found.lexicon == Lexicon.of(expected)
    assert [str(derivation) for derivation in found.derivations] == corpus
    assert not gramarye.learn(corpus, engine=engine, direction="forward").is_consistent()


@every_engine
def test_assumptions_and_agreement(engine):
    space = gramarye.learn(["John runs", "Mary runs"], engine=engine)
    assert space.constraints() == []
    space = space.assume(r"x2 = _\S")
    assert space.constraints() == [r"x2 = x4\S"]
    assert space.entails(r"x2 = _\S") and not space.entails("x1 = S")
    assert space.assume("x2 = x1/S").conflict() == []
    with pytest.raises(gramarye.InputError, match="no variable x9"):
        space.assume("x9 = S")
    space = gramarye.learn(["a", "b a", "b b a"], engine=engine)
    assert space.constraints() == ["x1 = S", "x2 = S/S"]


def test_types_can_be_ignored():
    assert gramarye.learn(BOTH, class_="rigid").count() == 66
    with pytest.raises(gramarye.InputError, match="plain input"):
        gramarye.learn(BOTH, max_categories=5)


def reordered(lexicon, rng):
    images = {}
    for part in lexicon.subcategories():
        flip = isinstance(part, Functor)
        images[part] = (
            functor(rng.choice("/\\"), images[part.argument], images[part.result]) if flip else part
        )
    return Lexicon((word, images[category]) for word, category in lexicon)


@pytest.mark.parametrize("seed", range(5))
def test_large_corpora_in_other_word_orders(seed):
    corpus = list(gramarye.generate(reordered(ENGLISH, random.Random(seed)), sample=400, seed=seed))
    assert all(map(gramarye.learn(corpus).hypothesis().lexicon.accepts, corpus))


def test_contradictions_in_a_long_corpus_are_found():
    corpus = [str(sentence) for sentence in gramarye.generate(ENGLISH, sample=400)]
    space = gramarye.learn([*corpus, "sleeps Ann", "dog dog"])
    assert {401, 402} & set(space.conflict())
    assert space.drop() == [401, 402]


def test_a_timeout_gives_what_was_found_as_partial(cli, file, monkeypatch):
    solve = CoreSearch._solve_core

    def once(search):
        if search.core.sentences:
            raise gramarye.Unknown("the time limit came first")
        return solve(search)

    monkeypatch.setattr(CoreSearch, "_solve_core", once)
    path = file(["a b", "a b b", "b a c", "c c a"])
    result = cli("learn", path, "--json")
    assert (result.code, result.json["status"]) == (3, "unknown")
    assert result.json["partial"]["grammar"] and "grammar" not in result.json
    assert cli("learn", path).out.startswith("# PARTIAL")


def test_characters_as_words(cli):
    path = INPUTS / "anbn.txt"
    plain = cli("learn", path, "--json")
    assert len(plain.json["grammar"]) == 3 and "--chars" in plain.err
    assert cli("learn", path, "--chars").code == 1
    assert cli("learn", path, "--chars", "--k", 2).code == 0
    assert cli("learn", path, "--chars", "--k", "least", "--json").json["k"] == 2


def test_a_star_that_is_a_word(cli, file):
    result = cli("learn", INPUTS / "polish.txt")
    assert result.code == 2 and "polish.txt:3:" in result.err and "\\*" in result.err
    assert (
        cli("learn", file(INPUTS.joinpath("polish.txt").read_text().replace("\n*", "\n\\*"))).code
        == 0
    )


def test_words_are_taken_as_written(cli):
    result = cli("learn", INPUTS / "as-typed.txt", "--json")
    assert result.json["words"] == 6 and result.err.count("\n") == 1
    assert all(part in result.err for part in ('"The"/"the"', '"barks."/"barks"', "--fold"))
    assert cli("learn", INPUTS / "as-typed.txt", "--json", "--fold").json["words"] == 4


def test_a_bound_that_nothing_fits_is_unknown(cli, file):
    assert cli("learn", file(FIVE), "--max-categories", 1).code == 3
    assert cli("count", file(FIVE), "--max-categories", 1).code == 3
    assert cli("learn", file(FIVE), "--max-categories", 2).code == 0
    assert cli("learn", file(["a a"]), "--max-categories", 3).code == 1


def test_the_csp_engine_says_when_a_problem_is_beyond_it(cli, file):
    result = cli("learn", file("a b c d e f g h i j"), "--engine", "csp")
    assert result.code == 3 and "csp engine" in result.err


def test_listing_prints_lexicons(cli, file):
    path = file(["50% #1 %s"])
    blocks = cli("list", path).out.split("\n\n")[:-1]
    records = cli("list", path, "--json").records
    assert [Lexicon.parse(block) for block in blocks] == [
        Lexicon.of({entry["word"]: entry["category"] for entry in r["grammar"]}) for r in records
    ]
    assert len(blocks) == 8 and cli("count", path, "--json").json["engine"] == "direct"
