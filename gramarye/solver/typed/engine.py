"""What an engine for typed corpora adds to the contract. A solution is a substitution."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import reduce
from typing import Self

from gramarye.encodings.typed.equations import SLASHES, Substitution, common, holds
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.solver.engine import Engine, tally
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import remembered
from gramarye.solver.typed.hypothesis import TypedHypothesis

#: For some variables, the slash that is preferred and how strongly.
Preferences = Mapping[int, tuple[int, int]]


class TypedEngine(Engine):
    """An engine for typed corpora. A new one needs :meth:`solutions` and :meth:`assignments`."""

    problem: TypedProblem

    def __init__(self, problem: TypedProblem, seed: int = 0, earlier: Self | None = None) -> None:
        """``earlier`` solved the first of these sentences, and its work may be taken over."""
        self.problem = problem
        self.seed = seed

    @abstractmethod
    def solutions(self, most_general: bool) -> Iterator[Substitution]:
        """Each hypothesis once."""

    @abstractmethod
    def assignments(self) -> Iterator[Substitution]:
        """Each way to give every variable a slash that derives the corpus."""

    @remembered
    def solution(self) -> Substitution | None:
        """A most general hypothesis, or None if there is none."""
        return next(self.solutions(True), None)

    def count_assignments(self) -> int:
        """How many assignments there are."""
        return tally(self.assignments())

    @remembered
    def agreed(self) -> Substitution:
        """In a consistent problem: the equations of every hypothesis."""
        return reduce(common, self.solutions(True))

    @remembered
    def forced(self) -> Substitution:
        """Those of the agreed equations that give a slash."""
        return {variable: term for variable, term in self.agreed().items() if term in SLASHES}

    def undecided(self) -> list[int]:
        """In a consistent problem: variables among which are all that a parse may give a slash."""
        forced = self.forced()
        return [variable for variable in self.problem.owners if variable not in forced]

    def nearest(self, preferences: Preferences) -> Substitution:
        """In a consistent problem: a most general hypothesis that goes against few preferences."""
        return least_opposed(self.solutions(True), preferences)

    def only(self, lines: Collection[int]) -> Self:
        return type(self)(self.problem.only(lines), self.seed)

    def is_consistent(self) -> bool:
        return self.solution() is not None

    def hypothesis(self) -> Hypothesis | None:
        found = self.solution()
        return None if found is None else TypedHypothesis(self.problem, found)

    def hypotheses(self, most_general: bool) -> Iterator[Hypothesis]:
        return (TypedHypothesis(self.problem, each) for each in self.solutions(most_general))

    def count(self, most_general: bool) -> int:
        return tally(self.solutions(most_general))


def subsumes(general: Substitution, instance: Substitution) -> bool:
    """Whether the second hypothesis is an instance of the first."""
    return holds(general.items(), instance)


def least_opposed(solutions: Iterable[Substitution], preferences: Preferences) -> Substitution:
    """The solution whose slashes go against the least weight of preferences."""

    def opposed(solution: Substitution) -> int:
        wishes = ((term, *preferences[x]) for x, term in solution.items() if x in preferences)
        return sum(
            weight + 1 for term, slash, weight in wishes if term in SLASHES and term != slash
        )

    return min(solutions, key=opposed)
