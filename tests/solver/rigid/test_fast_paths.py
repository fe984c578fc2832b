"""The ways for large plain corpora against brute force, forced on small ones."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye.solver.rigid import (
    auto_engine,
    core_search,
    enumeration,
    neighbourhood,
    successors,
    z3_engine,
)
from gramarye.solver.rigid.core_solver import CoreSolver
from tests.oracles.checks import check_conflict, scaled
from tests.oracles.rigid import RigidOracle
from tests.oracles.rigid_cases import cases, learn
from tests.oracles.sentences import corpus_of
from tests.solver.rigid.test_brute_force import check_listing, check_member, listed, small_cases

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@scaled(30)
@given(small_cases)
def test_the_ways_of_listing_large_corpora(oracle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(z3_engine, "SMALL", -1)
        patch.setattr(enumeration, "_BLOCKED", 2)
        check_listing(learn(oracle, engine="z3"), oracle)


@scaled(30)
@given(cases())
def test_a_search_that_keeps_running_out_of_budget(oracle):
    check, calls = CoreSolver.check, count()

    def reluctant(solver, lines, budget):
        return check(solver, lines, budget) if next(calls) % 12 < 3 else None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CoreSolver, "check", reluctant)
        assert learn(oracle).is_consistent() == bool(oracle.hypotheses)


@scaled(60)
@given(small_cases, st.integers(0, 3))
def test_the_search_around_a_hard_sentence_where_z3_is_slow(oracle, pins):
    check = CoreSolver.check

    def slow(solver, sentences, budget):
        return check(solver, sentences, budget) if budget > 50_000 else None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CoreSolver, "check", slow)
        patch.setattr(core_search, "_SUSPECT_STEPS", 0)
        patch.setattr(neighbourhood, "_PINS", pins)
        space = learn(oracle)
        assert space.is_consistent() == bool(oracle.hypotheses)
        if oracle.hypotheses:
            check_member(space.hypothesis(), oracle)
        else:
            check_conflict(space, oracle)


@scaled(40)
@given(small_cases, st.sampled_from([0, 2, 200]))
def test_depth_first_search_from_a_grammar(oracle, few):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(auto_engine, "_TRIAL_STEPS", 0)
        patch.setattr(successors, "FEW", few)
        patch.setattr(successors, "_REMEMBERED", 10)
        check_listing(learn(oracle), oracle)


@scaled(15)
@given(small_cases, st.integers(0, 1500))
def test_a_search_that_stalls_hands_over_to_z3(oracle, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(auto_engine, "_TRIAL_STEPS", steps // 4)
        patch.setattr(auto_engine, "STALL_STEPS", steps // 3)
        check_listing(learn(oracle), oracle)


@scaled(40)
@given(st.lists(st.text("abcdef", min_size=1, max_size=3), min_size=3, max_size=7, unique=True))
def test_jumping_back_loses_no_hypothesis_of_many_sentences(sentences):
    oracle = RigidOracle(corpus_of(*sentences))
    found, reference = (learn(oracle, engine=engine) for engine in ("auto", "reference"))
    assert listed(found.hypotheses()) == listed(reference.hypotheses())
