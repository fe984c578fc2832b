"""Typed constraints as problems for python-constraint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import constraint as library

from gramarye.encodings.csp import PartialTest, Test, empty_problem
from gramarye.encodings.typed.equations import SLASHES, solve
from gramarye.encodings.typed.forest import NO_PARSE, Constraint, variables_of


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

    problem = empty_problem()
    problem.addVariables(variables_of(constraints), list(SLASHES))
    for constraint in constraints:
        problem.addConstraint(PartialTest(test_of(constraint), tick), sorted(set(constraint.terms)))
    return problem


def agreement(negatives: Sequence[Constraint]) -> Callable[[list[Any]], bool]:
    """Whether the equations of some parses have a solution that derives no negative example."""

    def agree(parses: list[Any]) -> bool:
        solution = solve(equation for parse in parses for equation in parse)
        return solution is not None and all(
            n.within(solution).forest is NO_PARSE for n in negatives
        )

    return agree
