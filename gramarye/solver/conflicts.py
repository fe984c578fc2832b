"""Minimal conflicts and least repairs, for any engine that can tell whether sentences fit.

A conflict is made minimal by deleting ever smaller blocks of it, as in delta debugging (Zeller and
Hildebrandt 2002). A least repair is found by implicit hitting sets (Davies and Bacchus 2011).
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from gramarye.base.budget import spend
from gramarye.base.errors import Inconsistent, Unknown
from gramarye.base.progress import task
from gramarye.base.trampoline import Recursion, run
from gramarye.solver.answers import UnminimisedConflict

T = TypeVar("T")


def minimal_conflict(lines: Sequence[int], fails: Callable[[list[int]], bool]) -> list[int]:
    """Of lines that have no grammar, some that have none though any fewer of them do.

    A search that is cut short gives the smallest conflict so far as its partial result.
    """
    kept = list(lines)
    block = len(kept)
    try:
        while block:
            end = len(kept)
            while end > 0:
                spend(len(kept))
                start = max(0, end - block)
                if fails(fewer := kept[:start] + kept[end:]):
                    kept = fewer
                end = start
            block //= 2
    except Unknown as unknown:
        unknown.partial = UnminimisedConflict(sorted(kept))
        raise
    return sorted(kept)


def least_repair(
    lines: Sequence[int],
    fits: Callable[[list[int]], bool],
    conflict_in: Callable[[list[int]], list[int] | None],
) -> list[int]:
    """The fewest lines to leave out. ``conflict_in`` gives None for lines that have a grammar.

    A repair must meet every conflict, so the least set that meets those found so far is a lower
    bound. While that guess fails it brings further conflicts, and a repair that is an upper bound.
    """

    def without(out: set[int]) -> list[int]:
        return [line for line in lines if line not in out]

    conflicts: list[list[int]] = []
    best = list(lines)
    guess: list[int] = []
    if not fits([]):
        breakable([])
    with task("Repairing"):
        while len(guess) < len(best):
            out = set(guess)
            while (conflict := conflict_in(without(out))) is not None:
                conflicts.append(breakable(conflict))
                out.update(conflict)
            for line in sorted(out.difference(guess)):
                if fits(without(out - {line})):
                    out.remove(line)
            best = min(best, list(out), key=len)
            guess = least_hitting_set(conflicts, len(guess))
    return sorted(best)


def breakable(conflict: list[T]) -> list[T]:
    """A conflict that a repair must break, which an empty one cannot be."""
    if not conflict:
        raise Inconsistent("the options contradict each other, whatever sentences are dropped")
    return conflict


def least_hitting_set(sets: list[list[T]], at_least: int) -> list[T]:
    """The fewest members that meet every set. Later members of a set are tried first."""
    size = at_least
    while (found := run(_hitting_set(sets, size))) is None:
        size += 1
    return found


def _hitting_set(sets: list[list[T]], size: int) -> Recursion[list[T] | None]:
    spend(1 + len(sets))
    if not sets:
        return []
    if size > 0:
        for line in reversed(min(sets, key=len)):
            rest = yield _hitting_set([each for each in sets if line not in each], size - 1)
            if rest is not None:
                return [line, *rest]
    return None
