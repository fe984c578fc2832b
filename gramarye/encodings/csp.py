"""Constraints as problems for python-constraint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import constraint as library

#: Whether the values chosen so far, by variable, can still be part of a solution.
Test = Callable[[Mapping[Any, Any]], bool]


class PartialTest(library.Constraint):
    """A constraint that judges each partial choice, so that the search backs off early."""

    def __init__(self, test: Test, tick: Callable[[], None]) -> None:
        self.test = test
        self.tick = tick

    def __call__(
        self, variables: Sequence[Any], domains: Any, assignments: Any, forwardcheck: Any = False
    ) -> bool:
        self.tick()
        if not self.test(assignments):
            return False
        return not forwardcheck or bool(self.forwardCheck(variables, domains, assignments))


def empty_problem() -> library.Problem:
    """A problem for the backtracking solver."""
    return library.Problem(library.BacktrackingSolver())


def choice_problem(
    domains: Sequence[Sequence[Any]], agree: Callable[[list[Any]], bool], tick: Callable[[], None]
) -> library.Problem:
    """One variable for each sentence, whose values number its parses, which must ``agree``."""

    def test(chosen: Mapping[int, int]) -> bool:
        return agree([domains[sentence][parse] for sentence, parse in chosen.items()])

    problem = empty_problem()
    for sentence, parses in enumerate(domains):
        problem.addVariable(sentence, range(len(parses))[::-1])
    problem.addConstraint(PartialTest(test, tick), list(range(len(domains))))
    return problem
