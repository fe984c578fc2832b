"""What is said of Z3, against what Z3 is seen to do."""

import re

import pytest
import z3

import gramarye
from gramarye.solver.rigid import greedy_extension
from gramarye.solver.typed import z3_engine
from tests.samples import BOTH, ENGINES, EXAMPLES, typed

MANY = [str(s) for s in gramarye.generate(EXAMPLES / "english.cg", sample=150)]
CASES = {
    "plain": (["John runs", "a man runs"], []),
    "plain conflict": (["a b", "b a"], []),
    "two-valued": (["a b", "b a"], ["--k", 2]),
    "contradictory options": (["a b"], ["--assume", "x1 = A", "--assume", "x1 = B"]),
    "against the direction": (["a b"], ["--assume", "x1 = _/_", "--direction", "backward"]),
    "typed, settled by propagation": (typed("John runs"), []),
    "typed": ([*BOTH, *typed("John loves Mary")], []),
    "typed conflict": (typed("John runs", "runs John"), []),
}


class Watcher:
    """The verdict of each check, and every script, taken at Z3's own interface."""

    def __init__(self, monkeypatch):
        self.verdicts, self.scripts = [], []
        for name in "Z3_solver_check_assumptions", "Z3_solver_get_consequences":
            monkeypatch.setattr(z3, name, self.recording(getattr(z3, name)))
        load = z3.Solver.from_string
        monkeypatch.setattr(
            z3.Solver, "from_string", lambda s, text: self.scripts.append(text) or load(s, text)
        )

    def recording(self, check):
        return lambda *arguments: self.verdicts.append(check(*arguments)) or self.verdicts[-1]


@pytest.fixture
def watcher(monkeypatch):
    return Watcher(monkeypatch)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("command", ["learn", "count", "explain", "list"])
@pytest.mark.parametrize("case", CASES)
def test_the_engine_that_is_named_is_the_one_that_ran(cli, file, watcher, engine, command, case):
    corpus, options = CASES[case]
    result = cli(command, file(corpus), "--engine", engine, "--json", *options)
    named = {record["engine"] for record in result.records}
    if engine == "z3":
        fits = "conflict" not in case and "--assume" not in options
        assert watcher.verdicts and named <= {"z3"}
        assert fits or z3.Z3_L_FALSE in watcher.verdicts
    elif engine == "auto":
        assert watcher.verdicts or "z3" not in named
    else:
        assert not watcher.verdicts and named <= {engine, "direct"}


@pytest.mark.parametrize("engine", ["csp", "reference"])
def test_the_search_for_the_best_keeps_to_the_engine(watcher, engine):
    corpus = [f"j:e v{n}:<e,<e,t>> j:e" for n in range(10)]
    with gramarye.watch() as method:
        gramarye.learn([*corpus, "m:e v0:<e,<e,t>> m:e"], engine=engine).best(rounds=2)
    assert "Viterbi training" in method.algorithms and not watcher.verdicts


def test_the_share_of_the_corpus_that_z3_saw(watcher):
    with gramarye.watch() as method:
        gramarye.learn(MANY).hypothesis()
    declared = set(map(int, re.findall(r"declare-const s(\d+) ", "".join(watcher.scripts))))
    assert method.z3_lines == declared and 0 < len(declared) < 20
    assert set(method.algorithms) == {"Z3", "greedy extension"}


def test_learn_says_how_much_z3_saw(cli, file):
    assert re.search(
        r"greedy extension.*; Z3 saw \d of 150 sentences", cli("learn", file(MANY)).out
    )
    found = cli("learn", file(MANY), "--engine", "z3", "--json").json
    assert found["method"]["z3_sentences"] == found["method"]["sentences"] == 150
    found = cli("learn", file(BOTH), "--json").json
    assert found["methods"]["count"]["engine"] == "direct"


def test_an_answer_that_was_worked_out_before_keeps_its_method():
    space = gramarye.learn(MANY)
    space.hypothesis()
    with gramarye.watch() as method:
        space.hypothesis()
    assert method.engine == "z3"


def test_z3_refuses_a_wrong_suggestion(monkeypatch):
    monkeypatch.setattr(greedy_extension.GroundGrammar, "is_right", lambda *_: True)
    with pytest.raises(AssertionError, match="Z3 refutes"):
        gramarye.learn(MANY, engine="z3").hypothesis()


def test_z3_refuses_a_grammar_that_derives_a_negative_example():
    space = gramarye.learn(["a b", "*a b b"], engine="z3")
    (wrong,) = gramarye.learn(["a", "a b"]).engine.solutions(False)
    with pytest.raises(AssertionError, match="Z3 refutes"):
        space.engine.confirm(wrong)


def test_z3_refuses_a_wrong_step_of_propagation(monkeypatch):
    propagate = z3_engine.propagate
    monkeypatch.setattr(z3_engine, "propagate", lambda *a: propagate(*a)._replace(settled={}))
    with pytest.raises(AssertionError, match="Z3 refutes"):
        gramarye.learn(BOTH, engine="z3").count()
