"""Every engine against brute force, on plain corpora and structures."""

from dataclasses import replace

import pytest
import z3
from hypothesis import assume, example, given
from hypothesis import strategies as st

import gramarye
from tests.oracles import checks
from tests.oracles.checks import mostly, once_each, scaled, seeds
from tests.oracles.rigid import RigidOracle, canonical, subcategories, subsumes
from tests.oracles.rigid_cases import (
    cases,
    check_instance,
    crowded_cases,
    equation_text,
    equations,
    example_text,
    learn,
)
from tests.oracles.sentences import corpus_of, derives
from tests.oracles.terms import read, read_lexicon, unify
from tests.samples import ENGINES, categories, trees

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
every_engine = pytest.mark.parametrize("engine", ENGINES)


def is_small(oracle):
    """Whether its space is quick to list with a solver, and to compare pair by pair."""
    return len(oracle.unbounded_solutions) <= 80


consistent_cases = cases().filter(lambda oracle: is_small(oracle) and oracle.hypotheses)
inconsistent_cases = cases().filter(lambda oracle: not oracle.hypotheses)
bounded_cases = cases(bounded=True).filter(is_small)
small_cases = mostly(consistent_cases, inconsistent_cases)


def spelled(hypothesis):
    return canonical(read_lexicon(hypothesis.lexicon))


def listed(hypotheses):
    return once_each(map(spelled, hypotheses))


def values_under(pairs, oracle):
    """What equations between written categories give to x1, x2, …."""
    return oracle.values(unify((read(left), read(right)) for left, right in pairs))


def check_listing(space, oracle):
    assert space.is_consistent() == bool(oracle.hypotheses)
    assert listed(space.hypotheses()) == oracle.hypotheses
    assert listed(space.hypotheses(most_general=True)) == oracle.most_general


def check_counts(space, oracle):
    assert space.count() == len(oracle.hypotheses)
    assert space.count(most_general=True) == len(oracle.most_general)
    assert space.is_unique() == (len(oracle.most_general) == 1)


def check_member(hypothesis, oracle):
    own = spelled(hypothesis)
    if oracle.known:  # Known categories are preferred to variables.
        check_instance(hypothesis.lexicon, oracle)
        return
    assert own in oracle.hypotheses
    values = [each.values for each in oracle.solutions if canonical(each.lexicon) == own]
    assert values_under(hypothesis.substitution.items(), oracle) in values
    assert len(hypothesis.derivations) == len(oracle.positives)


def check_constraints(space, oracle):
    constraints = space.constraints()
    assert values_under((text.split(" = ") for text in constraints), oracle) == oracle.agreed
    assert values_under(space.forced().items(), oracle) == oracle.agreed
    assert all(map(space.entails, constraints))


@pytest.mark.parametrize(
    ("sentences", "k", "hypotheses", "most_general"),
    [
        (["abcd"], 1, 40, 40),
        (["jr", "amrf", "jrf"], 1, 120, 109),
        (["a", "ba", "bba"], 1, 1, 1),
        (["ab", "aabb"], 1, 0, 0),
        (["aba"], 2, 12, 8),
        (["ab", "ba"], 2, 10, 4),
    ],
)
def test_the_oracle_gives_counts_found_elsewhere(sentences, k, hypotheses, most_general):
    oracle = RigidOracle(corpus_of(*sentences), k)
    assert (len(oracle.hypotheses), len(oracle.most_general)) == (hypotheses, most_general)


@every_engine
@scaled(35)
@given(small_cases, seeds)
@example(RigidOracle(corpus_of("a", "*ca", "c", "aa", "*ac"), k=3), 0)
@example(RigidOracle(corpus_of("b", "bb", "aaa", "*ab", "*ba"), k=2), 1)
def test_hypotheses_and_counts(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    check_listing(space, oracle)
    check_counts(space, oracle)


@pytest.mark.parametrize("engine", ["auto", "z3"])
@scaled(60)
@given(crowded_cases(), seeds)
def test_the_search_ends_among_many_negative_examples(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    assert space.is_consistent() == bool(oracle.hypotheses)
    if oracle.hypotheses:
        check_member(space.hypothesis(), oracle)


@every_engine
@scaled(20)
@given(consistent_cases, seeds)
def test_the_first_and_the_best_hypothesis_are_in_the_space(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    check_member(space.hypothesis(), oracle)
    check_member(checks.best_of(space), oracle)


@every_engine
@scaled(20)
@given(consistent_cases, seeds, st.data())
def test_what_all_hypotheses_agree_on(engine, oracle, seed, data):
    space = learn(oracle, engine=engine, seed=seed)
    check_constraints(space, oracle)
    for equation in data.draw(st.lists(equations(oracle), max_size=4)) if oracle.variables else ():
        assert space.entails(equation_text(equation)) == oracle.entails(equation)


@every_engine
@scaled(20)
@given(inconsistent_cases, seeds)
@example(RigidOracle(corpus_of("ab", "*ab"), k=2), 0)
@example(RigidOracle(corpus_of("aa")), 0)
@example(RigidOracle(corpus_of("bb", "b", "a"), k=2, assume=((1, "A"),)), 6)
@example(RigidOracle(corpus_of("b", "*a", "bb", "ba"), 3, (), "backward", assume=((2, 1),)), 3)
def test_conflicts_are_minimal_and_repairs_least(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    checks.check_no_grammar(space)
    checks.check_conflict(space, oracle)
    if (rest := checks.check_drop(space, oracle)) and is_small(rest):
        check_listing(space.repair(), rest)
        check_member(learn(oracle, engine=engine, seed=seed, repair=True).hypothesis(), rest)


@every_engine
@scaled(15)
@given(small_cases, seeds)
def test_adding_and_assuming_equal_learning_at_once(engine, oracle, seed):
    start = 1 + [example.negative for example in oracle.corpus].index(False)
    has_structures = any(isinstance(example.sentence, tuple) for example in oracle.corpus)
    so_far = replace(oracle, corpus=oracle.corpus[:start], assume=())
    space = learn(so_far, engine=engine, seed=seed, input="structures" if has_structures else None)
    assert space.is_consistent() == bool(so_far.hypotheses)
    for further in oracle.corpus[start:]:
        space = space.add(example_text(further))
        so_far = replace(so_far, corpus=(*so_far.corpus, further))
        assert space.is_consistent() == bool(so_far.hypotheses)
        if so_far.hypotheses:
            check_member(space.hypothesis(), so_far)
    check_listing(space.assume(*map(equation_text, oracle.assume)), oracle)


@every_engine
@scaled(20)
@given(mostly(bounded_cases.filter(lambda oracle: oracle.hypotheses), bounded_cases), seeds)
@example(RigidOracle(corpus_of("aa", "ab", "*b", "bb"), 2, (), "forward", max_categories=4), 2)
def test_a_bound_on_subcategories(engine, oracle, seed):
    space = learn(oracle, engine=engine, seed=seed)
    if not oracle.hypotheses:
        # Only where no grammar of any size fits may the answer be that there is none.
        with pytest.raises((gramarye.Unknown, gramarye.Inconsistent)) as raised:
            space.hypothesis()
        if raised.type is gramarye.Inconsistent:
            assert not oracle.unbounded_solutions
        else:
            assert "subcategories" in str(raised.value)
        return
    check_listing(space, oracle)
    check_counts(space, oracle)
    check_constraints(space, oracle)
    lexicon = read_lexicon(space.hypothesis().lexicon)
    assert len(subcategories(lexicon)) <= oracle.max_categories
    assert all(derives(lexicon, sentence) != negative for sentence, negative in oracle.corpus)
    assert any(subsumes(hypothesis, canonical(lexicon)) for hypothesis in oracle.hypotheses)


@every_engine
@scaled(10)
@given(cases(ks=[2]))
def test_the_least_k(engine, oracle):
    # These cases have at most five words, so more categories than that cannot help.
    least = next((k for k in range(1, 6) if replace(oracle, k=k).hypotheses), None)
    space = learn(oracle, engine=engine, k="least")
    assert (space.setting.k if space.is_consistent() else None) == least


@scaled(15)
@given(
    st.lists(st.text("abcd", min_size=2, max_size=5), min_size=2, max_size=4),
    st.lists(st.text("abcd", min_size=1, max_size=3).map("*".__add__), max_size=2),
)
def test_z3_and_the_reference_agree_on_longer_sentences(positives, negatives):
    oracle = RigidOracle(corpus_of(*positives, *negatives))
    solved, reference = (learn(oracle, engine=engine) for engine in ("z3", "reference"))
    assume(reference.count() < 300)
    assert listed(solved.hypotheses()) == listed(reference.hypotheses())
    if reference.is_consistent():
        assert solved.constraints() == reference.constraints()
        assert all(map(solved.entails, solved.constraints()))


@scaled(30)
@given(trees(gramarye.Basic("S"), 3), st.lists(categories, max_size=2))
def test_a_grammar_is_an_instance_of_a_hypothesis_for_its_sentences(needed, more):
    target = gramarye.Lexicon(zip("abcde", needed + more, strict=False))
    corpus = list(gramarye.generate(target, max_length=4))
    words = {word for sentence in corpus for word in sentence.words}
    used = canonical({word: own for word, own in read_lexicon(target).items() if word in words})
    hypotheses = gramarye.learn(corpus, timeout=checks.TIMEOUT).hypotheses()
    assert any(subsumes(hypothesis, used) for hypothesis in listed(hypotheses))


@scaled(20)
@given(cases(ks=[1, 2]).filter(lambda oracle: oracle.start is not None))
def test_exports_are_satisfiable_just_where_there_is_a_grammar(oracle):
    space = learn(oracle)
    for to in "smtlib", "dimacs":
        solver = z3.Solver()
        lines = space.export(to).splitlines()
        solver.from_string("\n".join(line for line in lines if not line.startswith("c ")) + "\n")
        assert solver.check() == (z3.sat if oracle.hypotheses else z3.unsat), to
