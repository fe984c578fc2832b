import itertools
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from gramarye import InputError, Note, grael, treebank
from gramarye.grael import society
from gramarye.grael.environment import deal
from tests.tree_samples import DEV, TEST, TRAIN

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")

SMALL = {"agents": 4, "rounds": 3, "games": 30, "halting": lambda rounds: False}
RUNS = {
    "latent": lambda **more: grael.optimize(TRAIN, DEV, cycles=1, **SMALL | more),
    "paper": lambda **more: grael.optimize(TRAIN, DEV, preset="paper", vertical=2, **SMALL | more),
    "discover": lambda **more: grael.discover(TRAIN, DEV, vertical=2, **SMALL | more),
    "discover-paper": lambda **more: grael.discover(TRAIN, DEV, preset="paper", **SMALL | more),
    "induce": lambda **more: grael.induce(TRAIN, **SMALL | more),
}


def test_every_tree_is_dealt_once_and_evenly():
    assert sorted(Counter(deal(10, grael.Settings(agents=4)).tolist()).values()) == [2, 2, 3, 3]


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_the_same_at_any_jobs_and_after_a_stop(name, tmp_path, monkeypatch):
    whole = RUNS[name](output=tmp_path / "whole")
    record = society.Society._record
    for last in (2, whole.rounds[-1].number):

        def stopping(self, number, *more, last=last):
            if number == last:
                raise KeyboardInterrupt
            return record(self, number, *more)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(society.Society, "_record", stopping)
            RUNS[name](output=tmp_path / "parts", jobs=2, resume=True)
    with pytest.raises(InputError, match="other trees or settings"):
        RUNS[name](output=tmp_path / "parts", resume=True, seed=1)
    resumed = RUNS[name](output=tmp_path / "parts", jobs=3, resume=True)
    assert resumed.as_json() == whole.as_json()
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["parts", "whole"]
    assert list(treebank.parse(tmp_path / "whole", TEST)) == list(whole.parser.parse_all(TEST))
    assert RUNS[name](seed=1).as_json()["rounds"] != whole.as_json()["rounds"]


def test_a_fresh_start_keeps_a_stopped_runs_checkpoint(file, tmp_path):
    file("hours of work", "model.checkpoint")
    with pytest.warns(Note, match="starting afresh"):
        grael.induce(TRAIN, tmp_path / "model", agents=2, rounds=0)
    assert (tmp_path / "model.checkpoint.previous").read_text() == "hours of work"


def test_agents_learn_from_games_and_breed():
    outcome = grael.optimize(
        TRAIN, DEV, preset="paper", model="pcfg", agents=20, games=60, rounds=4
    )
    assert outcome.rounds[-1].mean_f1 > outcome.rounds[0].mean_f1 + 5
    children = outcome.lineage[20:]
    assert children and set(Counter(tuple(c.parents) for c in children).values()) == {3}
    assert outcome.chosen == "fittest"


def test_the_summary_says_when_the_rounds_ran_out():
    brief, ample = (grael.optimize(TRAIN, DEV, preset="paper", rounds=n) for n in (1, 50))
    assert "rounds ran out" in brief.summary()[-1]
    assert ample.rounds[-1].number < 50 and "rounds ran out" not in ample.summary()[-1]


def test_the_output_is_the_better_and_a_loss_to_the_baseline_is_told():
    with pytest.warns(Note, match="does not beat the baseline"):
        outcome = grael.optimize(
            TRAIN, DEV, model="pmpg", agents=30, overlap=0, rounds=0, choice="fittest"
        )
    assert outcome.beats_baseline is False
    outcome = grael.optimize(TRAIN, DEV, model="pmpg", agents=30, overlap=0, rounds=0)
    assert outcome.chosen == "committee"
    assert outcome.scores["committee"].f1 > outcome.scores["fittest"].f1


def test_replaceable_parts():
    crossed = []

    def crossover(first, second, random):
        crossed.append(random.random())
        return {"times": np.maximum(first["times"], second["times"])}

    outcome = grael.optimize(
        TRAIN,
        DEV,
        model=lambda trees: treebank.train(trees, vertical=1),
        fitness=lambda performance: -performance.size,
        crossover=crossover,
        halting=lambda rounds: rounds[-1].number == 2,
        agents=4,
        overlap=1,
    )
    assert (len(outcome.rounds), len(set(crossed)), outcome.rounds[0].fitness) == (3, 3, [-1] * 4)


def test_the_report_is_self_contained_and_escapes_labels(cli, file, tmp_path):
    train = file(TRAIN.read_text().replace("(JJ", "(<script>"), "train.mrg")
    arguments = "--validation", DEV, "-o", tmp_path / "m", "--report", tmp_path / "r.html"
    result = cli("grael", "discover", train, *arguments, "--rounds", 1, "--agents", 4, "--json")
    page = (tmp_path / "r.html").read_text()
    assert "<script>" in str(result.json["discovered"])
    assert "<script>" not in page and "&lt;script&gt;" in page and "http" not in page
    assert page.count("data:image/svg+xml") == 2


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["--agents", 1], "at least 2"),
        (["--agents", 500], "need a sentence each"),
        (["--overlap", 2], "from 0 to 1"),
        (["--horizontal", "wide"], "a number or all"),
        (["--report", DEV], "it is the input"),
    ],
)
def test_bad_options(cli, tmp_path, option, message):
    result = cli("grael", "optimize", TRAIN, "--validation", DEV, "-o", tmp_path / "m", *option)
    assert (result.code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.err


def test_the_lineage_has_each_agents_last_values():
    outcome = grael.optimize(TRAIN, DEV, model="pcfg", life=1, **SMALL)
    last = {n: f for r in outcome.rounds for n, f in zip(r.agents, r.fitness, strict=True)}
    assert len(last) > 4 and {agent.number: agent.fitness for agent in outcome.lineage} == last
    assert all(agent.validation_f1 > 50 and not agent.genes for agent in outcome.lineage)


def test_agents_that_differ_only_in_labels_have_not_converged():
    trees = ["(S (A (X x)) (Y y))", "(S (B (X x)) (Y y))"]
    outcome = grael.optimize(trees, trees, model="pcfg", agents=2, overlap=0, rounds=0)
    assert outcome.rounds[0].agreement == 0
    outcome = grael.optimize(trees[:1] * 2, trees, model="pcfg", agents=2, overlap=0, rounds=0)
    assert outcome.rounds[0].agreement == 100


@pytest.mark.parametrize(
    "call",
    [
        lambda bank, other: grael.optimize(bank, DEV, bank),
        lambda bank, other: grael.optimize([TRAIN, bank], DEV, str(bank)),
        lambda bank, other: grael.optimize(bank.parent, DEV, other),
        lambda bank, other: grael.optimize(TRAIN, bank, bank.with_suffix("")),
        lambda bank, other: grael.optimize(TRAIN, DEV, other, report=other),
        lambda bank, other: grael.discover(TRAIN, bank, report=bank),
        lambda bank, other: grael.induce(bank, bank),
        lambda bank, other: grael.tables(TRAIN, DEV, bank, other, report=bank),
    ],
)
def test_no_call_writes_over_its_input(file, tmp_path, call):
    bank = file(DEV.read_text(), "bank.checkpoint")
    with pytest.raises(InputError, match="choose another place"):
        call(bank, tmp_path / "other")
    assert (list(tmp_path.iterdir()), bank.read_text()) == ([bank], DEV.read_text())


def test_sentences_past_the_limit_are_left_out_with_a_note():
    long = f"(S {'(X x) ' * 401})"
    with pytest.warns(Note, match="<sentences>:1: not parsed"):
        outcome = grael.induce([treebank.tree(long), *treebank.read(DEV)], agents=2, rounds=0)
    assert "X" not in outcome.parsers["baseline"].classes
    with pytest.warns(Note, match="leave out 1 held-out tree past the limit"):
        outcome = grael.optimize(TRAIN, [long, DEV], model="pcfg", agents=2, rounds=0)
    assert outcome.scores["fittest"].sentences == 30


def test_no_result_depends_on_the_clock(tmp_path, monkeypatch):
    usual = RUNS["discover"](output=tmp_path / "usual")
    ticks = itertools.count(step=100)
    monkeypatch.setattr(society, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    assert RUNS["discover"](output=tmp_path / "fast").as_json() == usual.as_json()
    assert next(ticks) > 0
    assert (tmp_path / "fast").read_bytes() == (tmp_path / "usual").read_bytes()
