"""Combinations of options and sizes of input on which a learner can go wrong."""

import random

import pytest

import gramarye
from gramarye import Lexicon
from gramarye.base import deadline
from tests.samples import ENGINES, EXAMPLES, INPUTS

FAULTS = INPUTS / "faults"
every_engine = pytest.mark.parametrize("engine", ENGINES)


@every_engine
def test_sentences_with_equal_constraints_choose_their_parses_apart(engine):
    space = gramarye.learn(FAULTS / "twins.typed", engine=engine)
    assert space.count(hypotheses=True) == len(set(space.hypotheses())) == 3


@pytest.mark.parametrize("command", ["learn", "explain", "list"])
def test_a_sentence_that_is_also_a_negative_example(cli, command):
    result = cli(command, FAULTS / "contradiction.txt", "--k", 2)
    assert result.code == 1
    assert all(f"contradiction.txt:{line}:" in result.out + result.err for line in (1, 2))


@pytest.mark.parametrize("corpus", [["a a"], ["a:e"]])
def test_a_repair_that_leaves_nothing(corpus):
    space = gramarye.learn(corpus, repair=True)
    assert (space.dropped, space.constraints(), space.hypothesis().substitution) == ([1], [], {})
    assert str(space.best(rounds=1).hypothesis) == ""


@pytest.mark.parametrize("seed", range(10))
def test_negative_examples_with_three_categories(seed):
    space = gramarye.learn(FAULTS / "negatives.txt", k=3, seed=seed, timeout=60)
    assert space.hypothesis() in list(space.hypotheses()) and space.count() == 2


@pytest.mark.parametrize("direction", [[], ["--direction", "forward"]])
@pytest.mark.parametrize("engine", ["auto", "z3"])
def test_any_corpus_has_a_two_valued_grammar(cli, file, engine, direction):
    rng = random.Random(0)
    words = [f"w{n}" for n in range(200)]
    corpus = [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(300)]
    result = cli("learn", file(corpus), "--k", 2, "--engine", engine, "--timeout", 60, *direction)
    lexicon = Lexicon.parse(result.out)
    assert all(map(lexicon.accepts, corpus)) and gramarye.check(lexicon).k == 2
    assert "proves nothing" in result.out
    assert not gramarye.learn(["a b", "*b a"], k=2).summary().trivial


def test_folding_applies_to_lexicons_too(cli, file):
    found = cli("learn", FAULTS / "fold.txt", "--fold", "--known", FAULTS / "fold.cg").out
    assert Lexicon.parse(found)["john"] == (gramarye.Basic("T"),) and "John" not in found
    parsed = cli("parse", EXAMPLES / "paper.cg", file("JOHN runs."), "--fold", "--json")
    assert parsed.json["accepted"]


def test_known_words_count_towards_k():
    space = gramarye.learn(EXAMPLES / "small.txt", known=EXAMPLES / "small.gold.cg")
    assert space.summary().k == 3


def test_a_known_word_that_only_a_negative_example_has():
    known = "f := CN/CN\nCN :: <e,t>"
    for engine in ENGINES:
        space = gramarye.learn(["s:<t,t> p:t", "*f:<<e,t>,<e,t>>"], known=known, engine=engine)
        assert space.count() == 1


@every_engine
def test_an_assumption_cannot_give_a_word_a_category_of_another_type(engine):
    corpus = ["q:<<e,t>,t> n:<e,t>", "d:<<<e,t>,t>,t> w:<<e,t>,t>"]
    space = gramarye.learn(corpus, known="n := CN\nCN :: <e,t>", engine=engine)
    assert space.is_consistent() and not space.assume("x3 = x5").is_consistent()


def test_two_basic_categories_of_one_type_export_as_an_open_sort(cli):
    options = "--known", FAULTS / "two-names.cg", "--to"
    assert "declare-sort" in cli("export", FAULTS / "two-names.typed", *options, "smtlib").out
    assert "use --to smtlib" in cli("export", FAULTS / "two-names.typed", *options, "dimacs").err


@pytest.mark.parametrize(
    ("name", "format_"), [("abbadingo.dat", "Abbadingo"), ("ud.conllu", "CoNLL")]
)
def test_another_tools_file_is_not_learned_as_words(cli, file, name, format_):
    result = cli("learn", FAULTS / name)
    assert result.code == 2 and format_ in result.err
    assert cli("count", file(["0 1", "0 0 1 1"])).code == 0


@pytest.mark.parametrize(
    ("corpus", "question"),
    [
        (FAULTS / "shared-terms.txt", lambda space: str(space.hypothesis().lexicon)),
        (FAULTS / "long.typed", lambda space: space.export("latex")),
        ([" ".join(f"w{n}" for n in range(60))], lambda space: space.export("dimacs")),
    ],
)
def test_long_work_keeps_looking_at_the_deadline(monkeypatch, corpus, question):
    space = gramarye.learn(corpus, timeout=1000)
    ticks = iter(range(0, 10**9, 20))
    monkeypatch.setattr(deadline.time, "monotonic", lambda: next(ticks))
    with pytest.raises(gramarye.Unknown, match="time limit"):
        question(space)
