"""Constraints as problems for python-constraint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import constraint as library

from gramarye.encodings.equations import SLASHES, solve
from gramarye.encodings.forest import NO_PARSE, Constraint
from gramarye.encodings.smtlib import variables_of

#: Whether the values chosen so far, by variable, can still be part of a solution.
Test = Callable[[Mapping[Any, Any]], bool]


class Partial(library.Constraint):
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


def _problem() -> library.Problem:
    return library.Problem(library.BacktrackingSolver())


def slash_problem(constraints: Sequence[Constraint], tick: Callable[[], None]) -> library.Problem:
    """One variable for each slash. The solutions are the assignments.

    ``tick`` is called at each step of the search, and may raise to end it.
    """

    def test_of(constraint: Constraint) -> Test:
        forest, terms, negated = constraint

        def test(chosen: Mapping[int, int]) -> bool:
            reduction = forest.reduced(tuple([chosen.get(term, term) for term in terms]))
            if negated:
                return not reduction or bool(reduction.implied) or not reduction.forest.is_true
            return reduction is not None

        return test

    problem = _problem()
    problem.addVariables(variables_of(constraints), list(SLASHES))
    for constraint in constraints:
        problem.addConstraint(Partial(test_of(constraint), tick), sorted(set(constraint.terms)))
    return problem


def choice_problem(
    domains: Sequence[Sequence[Any]], agree: Callable[[list[Any]], bool], tick: Callable[[], None]
) -> library.Problem:
    """One variable for each sentence, whose values number its parses, which must ``agree``."""

    def test(chosen: Mapping[int, int]) -> bool:
        return agree([domains[sentence][parse] for sentence, parse in chosen.items()])

    problem = _problem()
    for sentence, parses in enumerate(domains):
        problem.addVariable(sentence, range(len(parses))[::-1])
    problem.addConstraint(Partial(test, tick), list(range(len(domains))))
    return problem


def typed_agreement(negatives: Sequence[Constraint]) -> Callable[[list[Any]], bool]:
    """Whether the equations of some parses have a solution that derives no negative example."""

    def agree(parses: list[Any]) -> bool:
        solution = solve(equation for parse in parses for equation in parse)
        return solution is not None and all(
            n.within(solution).forest is NO_PARSE for n in negatives
        )

    return agree
