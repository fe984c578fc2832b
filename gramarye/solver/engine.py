"""The contract that every engine keeps, with plain answers to all that follows from listing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Self, TypeVar

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.encodings.problem import Problem
from gramarye.solver.answers import LowerBound
from gramarye.solver.conflicts import least_repair, minimal_conflict
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import remembered

T = TypeVar("T")


class Engine(ABC):
    """A way to solve one problem.

    Its questions may come in any order. Each is answered exactly or raises :class:`Unknown`, and
    can be asked again after that. The same problem, seed and questions give the same answers.
    """

    problem: Problem
    seed: int

    @abstractmethod
    def only(self, lines: Collection[int]) -> Self:
        """The same engine, on these sentences alone."""

    @abstractmethod
    def is_consistent(self) -> bool:
        """Whether there is a hypothesis."""

    @abstractmethod
    def hypothesis(self) -> Hypothesis | None:
        """Some hypothesis, which need not be most general, or None if there is none."""

    @abstractmethod
    def hypotheses(self, most_general: bool) -> Iterator[Hypothesis]:
        """Each hypothesis once, up to renaming."""

    @abstractmethod
    def count(self, most_general: bool) -> int:
        """How many hypotheses there are."""

    @remembered
    def conflict(self) -> list[int]:
        """The lines of a minimal set of sentences with no hypothesis; none if there is one."""
        return [] if self.is_consistent() else self._conflict()

    @remembered
    def drop(self) -> list[int]:
        """The lines of the fewest sentences without which there is a hypothesis."""
        return [] if self.is_consistent() else self._drop()

    def _conflict(self) -> list[int]:
        return minimal_conflict(self.problem.lines, lambda some: not self._fits(some))

    def _drop(self) -> list[int]:
        def conflict_in(lines: list[int]) -> list[int] | None:
            engine = self if lines == self.problem.lines else self.only(lines)
            return None if engine.is_consistent() else engine.conflict()

        return least_repair(self.problem.lines, self._fits, conflict_in)

    def _fits(self, lines: list[int]) -> bool:
        return self.only(lines).is_consistent()


def tally(items: Iterable[object], most: int | None = None) -> int:
    """How many items a search gives. If it is cut short, the error has how many it gave."""
    found = 0
    try:
        for _ in track(items, "Counting"):
            found += 1
            if most is not None and found > most:
                raise Unknown(f"over {most:,} would have to be listed to count them")
    except Unknown as unknown:
        unknown.partial = LowerBound(found)
        raise
    return found


def check_held(size: int, holder: str, most: int = limits.HELD) -> None:
    """End a search that holds too much."""
    if size > most:
        raise Unknown(f"{holder} would have to hold over {most:,} hypotheses")


def most_general_of(solutions: Iterable[T], subsumes: Callable[[T, T], bool]) -> list[T]:
    """Of distinct solutions, those that are no instance of another."""
    kept: list[T] = []
    for solution in solutions:
        spend(1 + 2 * len(kept))
        if not any(subsumes(general, solution) for general in kept):
            kept = [other for other in kept if not subsumes(solution, other)] + [solution]
    return kept


class CspSteps:
    """A count of python-constraint's work, which ends a search that is beyond it."""

    LIMIT = 2_000_000

    def __init__(self) -> None:
        self.taken = 0

    def take(self, steps: int = 1) -> None:
        """Count some work."""
        spend(3 * steps)
        self.taken += steps
        if self.taken > self.LIMIT:
            raise Unknown("this problem is beyond the csp engine; use `engine` z3")
