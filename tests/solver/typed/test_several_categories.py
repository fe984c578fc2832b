"""Every engine against brute force, where a word and type may have several categories."""

import math
from dataclasses import replace
from itertools import count

import pytest
import z3
from hypothesis import example, given
from hypothesis import strategies as st

import gramarye
from tests.oracles import checks
from tests.oracles.checks import mostly, once_each, scaled, seeds
from tests.oracles.sentences import corpus_of
from tests.oracles.typed_cases import equations, learn, valued_cases
from tests.oracles.typed_valued import ValuedOracle, canonical
from tests.samples import ENGINES
from tests.solver.typed.test_brute_force import models

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
every_engine = pytest.mark.parametrize("engine", ENGINES)

any_cases = valued_cases().filter(lambda oracle: oracle.work <= 100)
consistent_cases = any_cases.filter(lambda oracle: 0 < len(oracle.hypotheses) <= 60)


def has_few_sets(oracle):
    return not oracle.extend and math.prod(len(oracle.sets(t)) for t in oracle.entries) <= 600


def lexicon_of(hypothesis, oracle, space):
    """A hypothesis as the oracle writes it, from the numbering that the manual gives."""
    values, shift = hypothesis.substitution, space.problem.variables.end - 1
    mentioned, lexicon = {*values, *values.values()}, []
    for entry in oracle.entries.values():
        lexicon.append([])
        for number in count():
            names = [f"x{int(mark[1:]) + number * shift}" for mark in entry.marks]
            if number and mentioned.isdisjoint(names):
                break
            lexicon[-1].append(tuple(map(values.get, names, names)))
    return canonical(lexicon)


def listed(hypotheses, oracle, space):
    return once_each(lexicon_of(each, oracle, space) for each in hypotheses)


@pytest.mark.parametrize(
    ("sentences", "k", "assignments", "hypotheses"),
    [(["jr", "rj"], 2, 1, 1), (["jr", "jr"], 2, 2, 1), (["jlm", "mlj"], 2, 7, 3)],
)
def test_the_oracle_gives_counts_worked_out_on_paper(sentences, k, assignments, hypotheses):
    oracle = ValuedOracle(corpus_of(*sentences), k=k)
    assert (len(oracle.assignments), len(oracle.hypotheses)) == (assignments, hypotheses)


@every_engine
@scaled(12)
@given(mostly(consistent_cases, any_cases).filter(lambda o: len(o.hypotheses) <= 60), seeds)
@example(ValuedOracle(corpus_of("qr", "rq", "jr"), k=2), 0)
@example(ValuedOracle(corpus_of("qr", "qn", "*jn", "jr"), k=None), 0)
def test_hypotheses(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    assert space.is_consistent() == bool(oracle.hypotheses)
    assert listed(space.hypotheses(), oracle, space) == oracle.hypotheses
    assert listed(space.hypotheses(most_general=True), oracle, space) == oracle.most_general
    assert space.count(most_general=True) == len(oracle.most_general)
    assert space.is_unique() == (len(oracle.most_general) == 1)
    if oracle.hypotheses and not oracle.extend:
        assert lexicon_of(space.hypothesis(), oracle, space) in oracle.hypotheses


@every_engine
@scaled(8)
@given(any_cases.filter(has_few_sets), seeds)
@example(ValuedOracle(corpus_of("jlm", "mlj", "jmR"), k=3), 0)
def test_assignments(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    try:
        size = space.count()
    except gramarye.InputError:
        assert oracle.shared_types or (oracle.listed and {"CN", "PP"} & set(oracle.basics))
        return
    assert size == len(oracle.assignments)
    found = listed(space.assignments(limit=30), oracle, space)
    assert found <= oracle.assignments and len(found) == min(size, 30)


@scaled(6)
@given(any_cases.filter(lambda o: has_few_sets(o) and len(o.basics) == 1 and o.variables))
def test_the_dimacs_export_has_a_model_for_each_assignment(oracle):
    text = learn(oracle).export("dimacs")
    header, *rows = [row.split() for row in text.splitlines() if row[0] != "c"]
    clauses = [z3.Or([z3.Bool(f"x{abs(int(n))}") == (int(n) > 0) for n in r[:-1]]) for r in rows]
    if len(oracle.assignments) <= 20:
        found = models(clauses, [f"x{n + 1}" for n in range(int(header[2]))])
        assert len(found) == len(oracle.assignments)


@every_engine
@scaled(6)
@given(consistent_cases.filter(lambda oracle: oracle.variables), seeds, st.data())
def test_what_is_entailed(engine, oracle, seed, data):
    space = learn(oracle, engine=engine, seed=seed)
    assert all(oracle.agrees(*text.split(" = ")) for text in space.constraints())
    for a, b in data.draw(st.lists(equations(oracle), max_size=8)):
        assert space.entails(f"{a} = {b}") == oracle.agrees(a, b)
    assert space.explain().unique == (len(oracle.most_general) == 1)


@every_engine
@scaled(12)
@given(any_cases.filter(lambda oracle: oracle.hypotheses), seeds)
def test_the_best_has_the_fewest_extra_entries(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    best = space.best(rounds=1)
    lexicon = lexicon_of(best.hypothesis, oracle, space)
    fewest = min(map(oracle.extra, oracle.hypotheses))
    assert (best.measure, best.value, best.optimal) == ("entries", fewest, True)
    assert oracle.extra(lexicon) == fewest
    assert all(oracle.derives(lexicon, sentence) for sentence in oracle.positives)
    assert not any(oracle.derives(lexicon, sentence) for sentence in oracle.negatives)
    assert all(a == b for a, b in oracle._assumed(dict(zip(oracle.entries, lexicon, strict=True))))
    assert sum(best.hypothesis.lexicon.weights.values()) == oracle.uses.total()


@every_engine
@scaled(6)
@given(any_cases.filter(lambda oracle: not oracle.hypotheses), seeds)
@example(ValuedOracle(corpus_of("jlm", "jml", "ljm", "mlj"), k=2), 0)
def test_conflicts_are_minimal_and_repairs_least(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    checks.check_no_grammar(space)
    checks.check_conflict(space, oracle)
    if rest := checks.check_drop(space, oracle):
        repaired = space.repair()
        assert listed(repaired.hypotheses(), rest, repaired) == rest.hypotheses


@scaled(6)
@given(any_cases.filter(lambda oracle: replace(oracle, k=None).work <= 100))
def test_the_least_k(oracle):
    fitting = (k for k in range(1, 6) if replace(oracle, k=k).hypotheses)
    space = learn(oracle, k="least")
    assert (space.setting.k if space.is_consistent() else None) == next(fitting, None)
