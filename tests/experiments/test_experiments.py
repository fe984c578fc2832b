"""Teaching, asking and learning curves."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gramarye
from gramarye.base.budget import spend
from gramarye.experiments.curves import experiment, measurement
from gramarye.solver.ranking.beam import Beam
from gramarye.testing import assert_inconsistent, assert_learns, strategies
from tests.oracles import typed_cases as typed_oracle
from tests.samples import BOTH, EXAMPLES, PAPER, language, typed

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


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


def test_types_teach_two_categories_of_one_type():
    target = {"a": "S", "b": [r"S\S", "S/S"], "c": r"S\S"}
    teaching = gramarye.teach(target, typed=True, max_length=5)
    assert teaching.k == 2
    assert_learns(teaching.corpus, target, k=2, max_length=5)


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
    assert measurement.bound(gramarye.learn(["John runs", "a man runs fast"])) == 80
    assert measurement.bound(gramarye.learn(BOTH)) == 2**9


def test_an_experiment_is_the_same_for_any_jobs_and_resumes(cli, file, tmp_path, monkeypatch):
    target = file(str(PAPER), "=1+1.cg")

    def run(folder, jobs):
        options = (
            "--seeds",
            2,
            "--points",
            4,
            "--max-length",
            6,
            "--known",
            "0,2",
            "--patience",
            0.2,
        )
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
    monkeypatch.setattr(
        experiment, "measure", lambda run: measured.append(run) or measurement.measure(run)
    )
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


def test_the_active_learner_can_ignore_types():
    space = gramarye.ask(BOTH, PAPER.accepts, class_="rigid", max_length=4)
    assert len(space.corpus) > 2 and space.is_unique("language", max_length=4)
    assert "Mary" in space.add(typed("Mary runs")).hypothesis().lexicon


def test_a_run_that_the_time_limit_cuts_short_is_not_kept(tmp_path, monkeypatch):
    def out_of_time(*_):
        while True:
            spend(0)

    monkeypatch.setattr(Beam, "run", out_of_time)
    with pytest.raises(gramarye.Unknown):
        gramarye.experiment(PAPER, tmp_path, classes=["rigid"], seeds=1, points=2, timeout=0.5)
    assert not list((tmp_path / "runs").iterdir())


def test_finished_runs_are_kept_by_version(tmp_path, monkeypatch):
    for version in "1", "1", "2":
        monkeypatch.setattr(gramarye, "__version__", version)
        gramarye.experiment(PAPER, tmp_path, classes=["typed"], seeds=1, points=1)
    assert len(list((tmp_path / "runs").iterdir())) == 2


def test_a_two_valued_run_is_not_called_rigid(tmp_path):
    target = EXAMPLES / "anbn.cg"
    options = {"classes": ["rigid"], "seeds": 1, "points": 1, "sentences": 1, "max_length": 4}
    (row,) = gramarye.experiment(target, tmp_path, rounds=0, **options)
    assert (row["class"], row["k"], row["search"]) == ("2-valued", 2, "first")
