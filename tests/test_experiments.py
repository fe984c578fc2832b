"""Inclusion, the smallest language, teaching, asking and learning curves."""

import csv
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gramarye
from gramarye import Lexicon
from gramarye.experiments import curves, sweeps
from gramarye.solver import inclusion
from gramarye.testing import assert_inconsistent, assert_learns, assert_unique, strategies
from tests import typed_oracle
from tests.samples import BOTH, EXAMPLES, PAPER, lexicons, typed

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
NINE = list(gramarye.generate(PAPER, max_length=6))


def language(lexicon, longest):
    strings = (s for n in range(1, longest + 1) for s in product(lexicon.words, repeat=n))
    return {" ".join(words) for words in strings if lexicon.accepts(words)}


@pytest.mark.parametrize("listed", [0, 3000])
@settings(max_examples=80)
@given(lexicons("ab"), lexicons("ab"), st.booleans())
def test_compare_agrees_with_brute_force(listed, one, other, nested):
    other = Lexicon([*other, *one]) if nested else other
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inclusion, "_LISTED", listed)
        found = gramarye.compare(one, other, max_length=6)
    a, b = language(one, 6), language(other, 6)
    assert found.relation == (
        "equal" if a == b else "subset" if a < b else "superset" if a > b else "incomparable"
    )
    for witness, only in (found.only_first, a - b), (found.only_second, b - a):
        assert witness in {s for s in only if len(s) == min(map(len, only))} or {
            witness,
            *only,
        } == {None}


def test_the_papers_hypotheses_by_language(cli, file):
    space = gramarye.learn(NINE)
    groups = space.languages(most_general=True, max_length=6)
    assert sum(map(len, groups)) == 30 and max(map(len, groups)) == 28
    assert [len(g) for g in space.languages(most_general=True, minimal=True, max_length=6)] == [28]
    records = cli(
        "list", file(map(str, NINE)), "--most-general", "--minimal", "--max-length", 6, "--json"
    ).records
    assert [record["group"] for record in records] == [1] * 28
    assert not space.is_unique("language", max_length=6)


@settings(max_examples=40)
@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=3))
def test_the_best_of_a_small_rigid_space_is_proved_smallest(corpus):
    space = gramarye.learn(corpus, chars=True)
    assume(space.is_consistent())
    best = space.best(max_length=5, rounds=6)
    assert best.optimal and best.hypothesis in set(space.hypotheses())
    sizes = [len(language(each.lexicon, 5)) for each in space.hypotheses()]
    assert best.value == len(language(best.hypothesis.lexicon, 5)) == min(sizes)


@settings(max_examples=25)
@given(st.lists(typed_oracle.sentences, min_size=1, max_size=3))
def test_the_best_of_a_small_typed_space_is_proved_smallest(corpus):
    space = gramarye.learn(typed_oracle.lines(corpus))
    assume(space.is_consistent())
    best = space.best(max_length=4, rounds=2)
    assert best.optimal and best.value == min(
        len(language(h.language, 4)) for h in space.hypotheses()
    )


def test_open_slashes_follow_the_forced_ones():
    corpus = [f"j:e v{n}:<e,<e,t>> j:e" for n in range(50)]
    corpus += [f"v{n}:<e,<e,t>> j:e q:<<e,t>,t>" for n in range(3)]
    corpus += ["j:e r:<e,t>", "r:<e,t> q:<<e,t>,t>"]
    best = gramarye.learn(corpus).best(rounds=3)
    assert not best.optimal and best.measure == "likelihood"
    assert {str(best.hypothesis.lexicon[f"v{n}"][0]) for n in range(50)} == {r"(e\S)/e"}


def test_learn_best(cli, file):
    found = cli("learn", file(map(str, NINE)), "--best", "--max-length", 6, "--json").json
    assert (found["optimal"], found["measure"], found["value"]) == (True, "count", 9)
    assert_learns(NINE, PAPER, max_length=6, best=True)
    learned = gramarye.learn(NINE, best=True).hypothesis().lexicon
    assert gramarye.compare(learned, PAPER, max_length=6).relation == "equal"


def test_rivals_get_a_deciding_sentence(cli, file):
    space = gramarye.learn(typed("John loves Mary", "John runs", "John runs fast"))
    one, other = space.rivals()
    decision = space.decide(one, other)
    verdicts = [each.language.accepts(decision.sentence.labels) for each in (one, other)]
    assert verdicts == [decision.derived_by == 1, decision.derived_by == 2]
    with pytest.raises(AssertionError, match="it would decide"):
        assert_unique(space)
    found = cli("explain", file("John runs"), "--json").json["decision"]
    assert (found["sentence"], len(found["differences"])) == (None, 2)
    assert "same sentences up to 8 words" in cli("explain", file("John runs")).out


@settings(max_examples=30)
@given(strategies.lexicons(5), st.booleans())
def test_a_teaching_set_teaches(target, with_types):
    teaching = gramarye.teach(target, typed=with_types, max_length=6)
    learned = assert_learns(teaching.corpus, target, max_length=6)
    assert language(learned.lexicon, 4) == language(target, 4)
    assert all(target.accepts(sentence) != sentence.negative for sentence in teaching.corpus)


def test_teach_and_compare_commands(cli, file, tmp_path):
    corpus = cli("teach", EXAMPLES / "paper.cg", "--typed").out
    assert "*" not in corpus and len(corpus.splitlines()) <= 4
    cli("learn", file(corpus), "-o", tmp_path / "g.cg")
    assert cli("compare", tmp_path / "g.cg", EXAMPLES / "paper.cg").code == 0
    result = cli("compare", file("John := S", "j.cg"), EXAMPLES / "paper.cg", "--json")
    assert result.code == 1
    assert result.json == {
        "relation": "incomparable",
        "max_length": 8,
        "only_first": "John",
        "only_second": "John runs",
    }


def test_failed_assertions_say_why():
    with pytest.raises(AssertionError, match="does not derive 'John runs fast'"):
        assert_learns(BOTH, PAPER)
    with pytest.raises(AssertionError, match="this grammar fits"):
        assert_inconsistent(BOTH)


def test_the_active_learner(cli, file, tmp_path):
    space = gramarye.ask(["John runs", "a man runs fast"], PAPER.accepts, max_length=5)
    assert space.is_unique("language", max_length=5)
    assert all(PAPER.accepts(sentence) != sentence.negative for sentence in space.corpus)
    saved = tmp_path / "answers.txt"
    result = cli("ask", EXAMPLES / "paper.txt", "--save", saved, stdin="maybe\nn\n")
    assert result.code == 3 and saved.read_text().splitlines()[-1].startswith("*")
    assert cli("ask", EXAMPLES / "paper.txt", "--max-length", 4, stdin="n\n" * 99).code == 0


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["", "", "", "*"]), typed_oracle.sentences), max_size=5))
def test_adding_typed_sentences_equals_learning_them_at_once(more):
    space = gramarye.learn(typed_oracle.lines(["jr"]))
    for star, sentence in more:
        space = space.add(star + typed_oracle.lines([sentence])[0])
        anew = gramarye.learn(space.corpus)
        assert (space.count(), space.count(hypotheses=True)) == (
            anew.count(),
            anew.count(hypotheses=True),
        )
        assert not anew.is_consistent() or space.constraints() == anew.constraints()


def test_bounds_are_the_papers():
    assert curves.bound(gramarye.learn(["John runs", "a man runs fast"])) == 80
    assert curves.bound(gramarye.learn(BOTH)) == 2**9


def test_an_experiment_is_the_same_for_any_jobs_and_resumes(cli, file, tmp_path, monkeypatch):
    target = file(str(PAPER), "=1+1.cg")

    def run(folder, jobs):
        options = "--seeds", 2, "--points", 4, "--max-length", 6, "--known", "0,2", "--patience", 20
        assert (
            cli("experiment", target, "-o", tmp_path / folder, "--jobs", jobs, *options).code == 0
        )
        with (tmp_path / folder / "curves.csv").open() as table:
            return [row | {"seconds": None} for row in csv.DictReader(table)]

    rows = run("one", 1)
    assert rows == run("two", 2) and len(rows) == 2 * 2 * 2 * 4
    assert {row["source"] for row in rows} == {"'=1+1.cg"}
    assert {row["converged"] for row in rows if row["sentences"] == "9"} == {"True"}
    assert all(float(r["size_log10"]) <= float(r["bound_log10"]) for r in rows if r["size_log10"])
    assert "tabular" in (tmp_path / "one" / "table.tex").read_text()
    assert (tmp_path / "one" / "curves.png").read_bytes()[1:4] == b"PNG"

    measured = []
    monkeypatch.setattr(sweeps, "measure", lambda run: measured.append(run) or curves.measure(run))
    next((tmp_path / "one" / "runs").iterdir()).unlink()
    assert run("one", 1) == rows and len(measured) == 1


def test_experiments_on_random_grammars_and_on_a_corpus(tmp_path):
    rows = gramarye.experiment(
        None, tmp_path, random=2, classes=["typed"], vocabulary=[4], seeds=1, points=3
    )
    assert {row["source"] for row in rows} == {"random 0", "random 1"}
    corpus = gramarye.Corpus.of(gramarye.generate(EXAMPLES / "english.cg", sample=100, typed=True))
    *_, last = gramarye.experiment(corpus, tmp_path, orders=["shortest"], seeds=1, points=30)
    assert (last["sentences"], last["accepted"], last["converged"]) == (90, 1, None)
