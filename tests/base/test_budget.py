"""Budgets of steps, alone, nested, and in Z3."""

import pytest

from gramarye import Unknown
from gramarye.base.budget import OverBudget, spend, step_limit, steps_left, within_budget
from gramarye.base.deadline import time_limit


def test_an_inner_budget_comes_out_of_the_outer_one():
    with step_limit(100):
        assert within_budget(30, lambda: spend(40)) is None
        assert steps_left() == 60
        with pytest.raises(OverBudget):
            within_budget(1000, lambda: spend(61))
    assert steps_left() is None


def test_a_budget_does_not_hide_the_time_limit():
    with pytest.raises(Unknown, match="time limit"), time_limit(0):
        within_budget(10, lambda: spend(1))
