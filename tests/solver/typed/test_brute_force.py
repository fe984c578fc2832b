"""Every engine against brute force, on typed corpora."""

from dataclasses import replace

import pytest
import sympy
import z3
from hypothesis import example, given
from hypothesis import strategies as st

import gramarye
from tests.oracles import checks
from tests.oracles.checks import mostly, once_each, scaled, seeds
from tests.oracles.sentences import corpus_of, derives
from tests.oracles.terms import read_lexicon
from tests.oracles.typed import TypedOracle, closure
from tests.oracles.typed_cases import cases, equations, example_text, learn
from tests.samples import ENGINES

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
every_engine = pytest.mark.parametrize("engine", ENGINES)

consistent_cases = cases().filter(lambda oracle: oracle.hypotheses)
small_cases = mostly(consistent_cases, cases()).filter(lambda oracle: len(oracle.variables) <= 12)


def entailed(pairs, oracle):
    """What follows from some equations, less any about a known word of negative examples alone."""
    ours = set(oracle.variables)
    return frozenset(
        pair for pair in closure(pairs) if all(side in ours or side[0] != "x" for side in pair)
    )


def listed(hypotheses, oracle):
    return once_each(entailed(each.substitution.items(), oracle) for each in hypotheses)


def check_hypotheses(space, oracle):
    assert space.is_consistent() == bool(oracle.hypotheses)
    assert listed(space.hypotheses(), oracle) == oracle.hypotheses
    assert listed(space.hypotheses(most_general=True), oracle) == oracle.most_general
    assert space.count(hypotheses=True) == len(oracle.hypotheses)
    assert space.count(most_general=True) == len(oracle.most_general)
    assert space.is_unique() == (len(oracle.most_general) == 1)


def check_assignments(space, oracle):
    if oracle.shared_types:
        with pytest.raises(gramarye.InputError):
            space.count()
        return
    expected = {closure(each.items()) for each in oracle.assignments}
    assert space.count() == len(expected)
    assert space.is_unique("slashes") == (len(expected) == 1)
    found = listed(space.assignments(limit=65), oracle)
    assert found <= expected and len(found) == min(len(expected), 65)


def check_member(hypothesis, among, oracle):
    assert listed([hypothesis], oracle) <= among
    lexicon = read_lexicon(hypothesis.lexicon)
    assert all(derives(lexicon, sentence.lower()) for sentence in oracle.positives)
    # A lexicon does not say which of a word's types a category is for.
    if not any("R" in text for text in [*oracle.entries, *dict(oracle.known), *oracle.negatives]):
        assert not any(derives(lexicon, sentence) for sentence in oracle.negatives)
    roots = [d.results()[-1] if d.structure else d.categories[0] for d in hypothesis.derivations]
    assert list(map(str, roots)) == ["S"] * len(oracle.positives)


def check_constraints(space, oracle):
    assert entailed((text.split(" = ") for text in space.constraints()), oracle) == oracle.agreed
    forced = {(x, slash) for x, slash in space.forced().items() if x in oracle.variables}
    assert forced == {(x, value) for x, value in oracle.agreed if value in ("/", "\\")}


def check_space(space, oracle):
    check_hypotheses(space, oracle)
    check_assignments(space, oracle)
    if oracle.hypotheses:
        check_member(space.hypothesis(), oracle.most_general, oracle)
        check_constraints(space, oracle)


@pytest.mark.parametrize(
    ("sentences", "assignments", "hypotheses"),
    [(["jr"], 1, 1), (["jlm"], 2, 2), (["jorf"], 7, 2), (["jr", "rj"], 0, 0)],
)
def test_the_oracle_gives_counts_found_elsewhere(sentences, assignments, hypotheses):
    oracle = TypedOracle(corpus_of(*sentences))
    assert (len(oracle.assignments), len(oracle.hypotheses)) == (assignments, hypotheses)


@every_engine
@scaled(60)
@given(small_cases, seeds)
@example(TypedOracle(corpus_of("jr", "jn", "jorf", "jonf")), 0)
@example(TypedOracle(corpus_of("orfj", "orfm")), 0)
@example(TypedOracle(corpus_of("qorf", "orfj", "qr")), 0)
@example(TypedOracle(corpus_of("sp", "*f"), known=(("f", ("CN", "/", "CN")),)), 0)
def test_hypotheses_assignments_and_constraints(engine, oracle, seed):
    check_space(learn(oracle, engine=engine, seed=seed), oracle)


@every_engine
@scaled(20)
@given(consistent_cases, seeds, st.data())
def test_what_is_entailed(engine, oracle, seed, data):
    space = learn(oracle, engine=engine, seed=seed)
    for a, b in data.draw(st.lists(equations(oracle), max_size=6)) if oracle.variables else ():
        assert space.entails(f"{a} = {b}") == (a == b or (a, b) in oracle.agreed)


@every_engine
@scaled(20)
@given(consistent_cases, seeds)
def test_the_best_hypothesis_is_in_the_space(engine, oracle, seed):
    best = checks.best_of(learn(oracle, engine=engine, seed=seed))
    check_member(best, oracle.hypotheses, oracle)


@every_engine
@scaled(25)
@given(cases(most=5).filter(lambda oracle: not oracle.hypotheses), seeds)
def test_conflicts_are_minimal_and_repairs_least(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    checks.check_no_grammar(space)
    checks.check_conflict(space, oracle)
    if rest := checks.check_drop(space, oracle):
        check_hypotheses(space.repair(), rest)
        if len(rest.variables) <= 10:
            check_space(learn(oracle, engine=engine, seed=seed, repair=True), rest)


@every_engine
@scaled(20)
@given(small_cases, seeds)
def test_adding_and_assuming_equal_learning_at_once(engine, oracle, seed):
    start = 1 + [example.negative for example in oracle.corpus].index(False)
    so_far = replace(oracle, corpus=oracle.corpus[:start], assume=())
    space = learn(so_far, engine=engine, seed=seed)
    check_space(space, so_far)
    for further in oracle.corpus[start:]:
        space = space.add(example_text(further))
        so_far = replace(so_far, corpus=(*so_far.corpus, further))
        check_space(space, so_far)
    check_space(space.assume(*map(" = ".join, oracle.assume)), oracle)


def models(formulas, names):
    """The values of these Booleans in each model."""
    solver, found = z3.Solver(), []
    solver.add(formulas)
    while solver.check() == z3.sat:
        values = {name: z3.is_true(solver.model().eval(z3.Bool(name), True)) for name in names}
        found.append(tuple(values.values()))
        solver.add(z3.Or([z3.Bool(name) != value for name, value in values.items()]))
    return found


@scaled(40)
@given(cases().filter(lambda oracle: 0 < len(oracle.variables) <= 7 and len(oracle.basics) == 1))
def test_exports_have_the_assignments_as_their_models(oracle):
    space, size = learn(oracle), len(oracle.variables)
    expected = sorted(tuple(v == "/" for v in each.values()) for each in oracle.assignments)

    assert (
        sorted(models(z3.parse_smt2_string(space.export("smtlib")), oracle.variables)) == expected
    )

    header, *rows = [row.split() for row in space.export("dimacs").splitlines() if row[0] != "c"]
    assert int(header[3]) == len(rows)
    clauses = [z3.Or([z3.Bool(f"x{abs(int(n))}") == (int(n) > 0) for n in r[:-1]]) for r in rows]
    found = models(clauses, [f"x{n + 1}" for n in range(int(header[2]))])
    assert sorted(values[:size] for values in found) == expected

    if not oracle.known:
        table = sympy.logic.boolalg.truth_table(space.formula(), sympy.symbols(oracle.variables))
        assert sorted(tuple(map(bool, values)) for values, true in table if true) == expected
