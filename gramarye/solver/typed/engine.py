"""What an engine for typed corpora adds to the contract. A solution is a substitution."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, reduce
from typing import Self

from gramarye.encodings.typed.equations import BACKWARD, SLASHES, Substitution, common, holds
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.types import Function, Type
from gramarye.solver.engine import Engine, tally
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import remembered
from gramarye.solver.typed.hypothesis import TypedHypothesis


class TypedEngine(Engine):
    """An engine for typed corpora. A new one needs :meth:`solutions` and :meth:`assignments`."""

    problem: TypedProblem
    #: Whether the engine's solver is Z3, and whether Z3 is to see the whole of each answer.
    uses_z3 = checks_with_z3 = False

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

    @cached_property
    def right_first(self) -> set[int]:
        """The variables whose ``/`` takes the right one of two arguments of one type first."""
        places = cache(lambda type_: _orders(self.problem.variables.headed(type_)))
        slots = self.problem.slots.items()
        return {own[at] for (_, type_), some in slots for own in some for at in places(type_)}

    def left_first(self, solution: Substitution) -> int:
        """How many of those a solution gives the other slash."""
        return sum(solution.get(variable) == BACKWARD for variable in self.right_first)

    def only(self, lines: Collection[int]) -> Self:
        return self.of(self.problem.only(lines))

    def of(self, problem: TypedProblem) -> Self:
        """The same engine, on another problem."""
        return type(self)(problem, self.seed)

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


def _orders(types: Iterable[Type]) -> list[int]:
    """The positions of the types that take two arguments of one type, such as ``<e,<e,t>>``."""
    return [
        at
        for at, type_ in enumerate(types)
        if isinstance(type_, Function)
        and isinstance(type_.result, Function)
        and type_.result.argument is type_.argument
    ]
