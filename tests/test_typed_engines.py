"""The engines against each other and against brute force."""

from itertools import combinations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gramarye
from gramarye.encodings import forest
from gramarye.solver import typed_z3
from tests.samples import ENGINES
from tests.typed_oracle import Oracle, closure, lines, sentences

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")

corpora = st.lists(sentences, min_size=1, max_size=4, unique=True)
negatives = st.lists(sentences, max_size=2, unique=True)
DIRECTIONS = {None: "/\\", "forward": "/", "backward": "\\"}
directions = st.sampled_from([None, None, None, "forward", "backward"])


def entailed(hypotheses):
    found = [closure(hypothesis.substitution.items()) for hypothesis in hypotheses]
    assert len(found) == len(set(found))
    return set(found)


def compare(space, oracle):
    expected = oracle.hypotheses()
    general = {h for h in expected if not any(other < h for other in expected)}
    assert entailed(space.hypotheses()) == expected
    assert entailed(space.hypotheses(most_general=True)) == general
    assert space.count(hypotheses=True) == len(expected)
    assert space.count(most_general=True) == len(general)
    assert space.is_unique() == (len(general) == 1)
    assignments = oracle.assignments()
    assert space.count() == len(assignments)
    assert entailed(space.assignments()) == {closure(each.items()) for each in assignments}
    if expected:
        agreed = frozenset.intersection(*expected)
        assert closure(text.split(" = ") for text in space.constraints()) == agreed
        assert space.forced() == {a: b for a, b in agreed if b in "/\\"}
        assert entailed([space.hypothesis()]) <= general
        derivations = space.hypothesis().derivations
        assert [str(d.results()[-1] if d.structure else d.categories[0]) for d in derivations] == [
            "S"
        ] * len(oracle.positives)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=120)
@given(corpora, negatives, directions)
def test_engines_agree_with_brute_force(engine, positives, negatives, direction):
    oracle = Oracle(positives, negatives, DIRECTIONS[direction])
    assume(len(oracle.variables) <= 11)
    compare(gramarye.learn(lines(positives, negatives), engine=engine, direction=direction), oracle)


@pytest.mark.parametrize("engine", ["auto", "z3", "csp"])
@settings(max_examples=60)
@given(corpora, negatives)
def test_the_ways_for_long_sentences_and_large_corpora_agree_with_brute_force(
    engine, positives, negatives
):
    oracle = Oracle(positives, negatives)
    assume(len(oracle.variables) <= 11)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "_INLINED", 1)
        patch.setattr(typed_z3, "_BATCH", 0)
        compare(gramarye.learn(lines(positives, negatives), engine=engine), oracle)


@pytest.mark.parametrize("engine", ["z3", "csp", "reference"])
@settings(max_examples=80)
@given(st.lists(sentences, min_size=3, max_size=7, unique=True), negatives)
def test_conflicts_are_minimal_and_repairs_least(engine, positives, negatives):
    everything = range(1, len(positives) + len(negatives) + 1)

    def fits(kept):
        some = [s for line, s in enumerate(positives, 1) if line in kept]
        against = [s for line, s in enumerate(negatives, len(positives) + 1) if line in kept]
        return bool(Oracle(some, against).hypotheses())

    assume(not fits(everything))
    space = gramarye.learn(lines(positives, negatives), engine=engine)
    conflict = set(space.conflict())
    assert not fits(conflict)
    assert all(fits(conflict - {line}) for line in conflict)
    assert space.cause()
    drop = space.drop()
    assert fits(set(everything) - set(drop))
    assert not any(fits(set(everything) - set(c)) for c in combinations(everything, len(drop) - 1))
    assert space.repair().is_consistent()


@settings(max_examples=60)
@given(corpora, negatives)
def test_exports_have_the_assignments_as_their_models(positives, negatives):
    import sympy
    import z3

    oracle = Oracle(positives, negatives)
    assume(0 < len(oracle.variables) <= 7)
    expected = {tuple(v == "/" for v in each.values()) for each in oracle.assignments()}
    space = gramarye.learn(lines(positives, negatives))

    def models(formulas, names):
        solver, found = z3.Solver(), []
        solver.add(formulas)
        while solver.check() == z3.sat:
            values = [z3.is_true(solver.model().eval(z3.Bool(name), True)) for name in names]
            found.append(tuple(values[: len(oracle.variables)]))
            solver.add(z3.Or([z3.Bool(n) != v for n, v in zip(names, values, strict=True)]))
        return sorted(found)

    assert models(z3.parse_smt2_string(space.export("smtlib")), oracle.variables) == sorted(
        expected
    )

    header, *rows = [r.split() for r in space.export("dimacs").splitlines() if r[0] != "c"]
    assert int(header[3]) == len(rows)
    clauses = [z3.Or([z3.Bool(f"x{abs(int(n))}") == (int(n) > 0) for n in r[:-1]]) for r in rows]
    assert models(clauses, [f"x{n + 1}" for n in range(int(header[2]))]) == sorted(expected)

    table = sympy.logic.boolalg.truth_table(space.formula(), sympy.symbols(oracle.variables))
    assert {tuple(map(bool, values)) for values, true in table if true} == expected
