"""Typed constraints as a sympy formula."""

from typing import Any

import sympy

from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import FORWARD, Equation
from gramarye.encodings.typed.forest import Constraint


def formula(constraints: list[Constraint]) -> Any:
    """A formula over ``x1``, ``x2``, …, each true for ``/``, whose models are assignments."""
    return sympy.And(*map(_root, track(constraints, "Writing")))


def _root(constraint: Constraint) -> Any:
    nodes: list[Any] = []
    for node in constraint.nodes():
        ways = []
        for equations, uses in node:
            time_left()
            ways.append(sympy.And(*map(_atom, equations), *(nodes[n] for n in uses)))
        nodes.append(sympy.Or(*ways))
    return sympy.Not(nodes[-1]) if constraint.negated else nodes[-1]


def _atom(equation: Equation) -> Any:
    variable, other = sympy.Symbol(f"x{equation[0]}"), equation[1]
    if other < 0:
        return variable if other == FORWARD else ~variable
    return sympy.Equivalent(variable, sympy.Symbol(f"x{other}"))
