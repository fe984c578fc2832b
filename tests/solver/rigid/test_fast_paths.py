"""The ways for large plain corpora against brute force, forced on small ones."""

from itertools import count

import pytest
from hypothesis import given

from gramarye.solver.rigid import enumeration, z3_engine
from gramarye.solver.rigid.core_solver import CoreSolver
from tests.oracles.checks import scaled
from tests.oracles.rigid_cases import cases, learn
from tests.solver.rigid.test_brute_force import check_listing, small_cases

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
