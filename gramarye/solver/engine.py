"""What every engine answers, and the plain ways to answer it from a list of hypotheses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, Generic, Protocol, Self, TypeVar

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Inconsistent, Unknown
from gramarye.base.progress import task, track
from gramarye.base.trampoline import Recursion, run
from gramarye.grammar.sentence import Sentence


class Problem(Protocol):
    """An encoded corpus."""

    sentences: list[Sentence]

    def only(self, lines: Collection[int]) -> Self:
        """The problem with these sentences alone."""


P = TypeVar("P", bound=Problem)
T = TypeVar("T")


class Engine(ABC, Generic[P, T]):
    """A way to solve one problem, whose solutions stand for hypotheses."""

    name: ClassVar[str]

    def __init__(self, problem: P, seed: int = 0) -> None:
        self.problem = problem
        self.seed = seed

    @abstractmethod
    def solutions(self, most_general: bool) -> Iterator[T]:
        """Each solution once, in the same order on every run."""

    @cached_property
    def first(self) -> T | None:
        """One most general solution, or None if it is proved that there is none."""
        return next(self.solutions(True), None)

    def satisfiable(self) -> bool:
        """Whether there is a solution."""
        return self.first is not None

    def count(self, most_general: bool) -> int:
        """How many solutions there are."""
        return tally(self.solutions(most_general))

    def only(self, lines: Collection[int]) -> Self:
        """The same engine, on these sentences alone."""
        return type(self)(self.problem.only(lines), self.seed)

    @property
    def lister(self) -> str:
        """The name of the engine that lists and counts."""
        return self.name

    @property
    def lines(self) -> list[int]:
        """The lines of the sentences."""
        return [sentence.line for sentence in self.problem.sentences]

    @cached_property
    def conflict(self) -> list[int]:
        """In a problem with no solution: sentences that have none, though any fewer of them do."""
        return minimal(self.lines, lambda lines: not self.only(lines).satisfiable())

    @cached_property
    def drop(self) -> list[int]:
        """The fewest sentences to leave out.

        A repair must meet every conflict, so the least set that does is a lower bound. Each guess
        at that set that fails brings further conflicts, and a repair that is an upper bound.
        """
        conflicts: list[list[int]] = []
        best = self.lines
        guess: list[int] = []
        if not self.only([]).satisfiable():
            droppable([])
        with task("Repairing"):
            while len(guess) < len(best):
                out = set(guess)
                while not (rest := self.without(out)).satisfiable():
                    conflicts.append(droppable(rest.conflict))
                    out.update(rest.conflict)
                for line in sorted(out.difference(guess)):
                    if self.without(out - {line}).satisfiable():
                        out.remove(line)
                best = min(best, list(out), key=len)
                size = len(guess)
                while (found := run(_hitting(conflicts, size))) is None:
                    size += 1
                guess = found
        return sorted(best)

    def without(self, lines: Collection[int]) -> Self:
        """The same engine, on all the other sentences."""
        return self.only([line for line in self.lines if line not in lines]) if lines else self


def droppable(conflict: list[T]) -> list[T]:
    """A conflict that a repair must break, which an empty one cannot be."""
    if not conflict:
        raise Inconsistent("the options contradict each other, whatever sentences are dropped")
    return conflict


def _hitting(sets: list[list[int]], size: int) -> Recursion[list[int] | None]:
    time_left()
    if not sets:
        return []
    if size > 0:
        for line in reversed(min(sets, key=len)):
            rest = yield _hitting([each for each in sets if line not in each], size - 1)
            if rest is not None:
                return [line, *rest]
    return None


def minimal(items: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """A subset that fails as the whole does, and needs each of its items to."""
    kept = list(items)
    step = len(kept)
    while step:
        end = len(kept)
        while end > 0:
            time_left()
            start = max(0, end - step)
            if fails(fewer := kept[:start] + kept[end:]):
                kept = fewer
            end = start
        step //= 2
    return kept


def tally(items: Iterable[object], most: int | None = None) -> int:
    """How many items a search gives. If it is cut short, the error has how many it gave."""
    found = 0
    try:
        for _ in track(items, "Counting"):
            found += 1
            if most is not None and found > most:
                raise Unknown(f"over {most:,} would have to be listed to count them")
    except Unknown as unknown:
        raise Unknown(str(unknown), at_least=found) from None
    return found


def check_held(size: int, engine: str, most: int = limits.HELD) -> None:
    """End a search that holds too much."""
    if size > most:
        raise Unknown(f"the {engine} engine would have to hold over {most:,} hypotheses")


def most_general_of(solutions: Iterable[T], subsumes: Callable[[T, T], bool]) -> list[T]:
    """Of distinct solutions, those that are no instance of another."""
    kept: list[T] = []
    for solution in solutions:
        time_left()
        if not any(subsumes(general, solution) for general in kept):
            kept = [other for other in kept if not subsumes(solution, other)] + [solution]
    return kept
