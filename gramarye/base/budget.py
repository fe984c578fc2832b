"""Budgets of work, counted in steps so that a result is the same on every machine.

Searches call :func:`spend` as they go, with a rough size of the work just done: a million steps
take about a second. Z3's work is counted by its own resource counter. Code behind a cache that
outlives one search must not spend, or a result would depend on what the process did before.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown

T = TypeVar("T")

MILLION = 1_000_000


class OverBudget(Unknown):
    """A search used up the steps, or the conflicts, that it was given."""


@dataclass(slots=True)
class _Account:
    left: int


_account: ContextVar[_Account | None] = ContextVar("budget", default=None)


def spend(steps: int) -> None:
    """Count some work, and keep to both the budget and the user's time limit."""
    time_left()
    if (account := _account.get()) is not None:
        account.left -= steps
        if account.left < 0:
            raise OverBudget("the search used up its budget of steps")


def steps_left() -> int | None:
    """What remains of the nearest budget, if there is one."""
    account = _account.get()
    return None if account is None else account.left


@contextmanager
def step_limit(steps: int) -> Iterator[None]:
    """Give the enclosed work a budget, which comes out of any budget around it."""
    outer = _account.get()
    allowed = steps if outer is None else min(steps, outer.left)
    account = _Account(allowed)
    token = _account.set(account)
    try:
        yield
    finally:
        _account.reset(token)
        if outer is not None:
            outer.left -= allowed - account.left


def within_budget(steps: int, question: Callable[[], T]) -> T | None:
    """The answer, or None if it takes more steps than these or passes a limit of size.

    The time limit, and a budget around this one, still raise :class:`Unknown`.

    >>> within_budget(10, lambda: spend(5) or "done"), within_budget(10, lambda: spend(50))
    ('done', None)
    """
    try:
        with step_limit(steps):
            return question()
    except Unknown:
        spend(0)
        return None
