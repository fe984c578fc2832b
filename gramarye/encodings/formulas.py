"""Typed constraints as sympy formulas, and from those as LaTeX."""

from collections.abc import Callable
from typing import Any

import sympy

from gramarye.base.progress import track
from gramarye.encodings.equations import FORWARD, Equation
from gramarye.encodings.forest import Constraint


def _parts(
    constraint: Constraint, atom: Callable[[Equation], Any], name: Callable[[int, Any], Any]
) -> Any:
    nodes: list[Any] = []
    for node in constraint.nodes():
        ways = [
            sympy.And(*map(atom, eqs), *(name(n, nodes[n]) for n in uses)) for eqs, uses in node
        ]
        nodes.append(sympy.Or(*ways))
    return [*nodes[:-1], sympy.Not(nodes[-1]) if constraint.negated else nodes[-1]]


def formula(constraints: list[Constraint]) -> Any:
    """A formula over ``x1``, ``x2``, …, each true for ``/``, whose models are assignments."""

    def atom(equation: Equation) -> Any:
        variable, other = sympy.Symbol(f"x{equation[0]}"), equation[1]
        if other < 0:
            return variable if other == FORWARD else ~variable
        return sympy.Equivalent(variable, sympy.Symbol(f"x{other}"))

    roots = [_parts(each, atom, lambda _, node: node)[-1] for each in track(constraints, "Writing")]
    return sympy.And(*roots)


def latex(constraint: Constraint, equation_text: Callable[[Equation], str]) -> list[str]:
    """A constraint in math mode, then the definition of each shared node that it names."""
    names = {}

    def atom(equation: Equation) -> Any:
        # sympy sorts by name, so the names keep the paper's order of variables.
        low, high = sorted(equation)
        symbol = sympy.Symbol(f"e{high if low < 0 else low:09}.{high:09}.{low}")
        names[symbol] = f"({equation_text(equation)})"
        return symbol

    def name(number: int, _: Any) -> Any:
        return sympy.Symbol(f"varphi_{number + 1}")

    *inner, root = (
        sympy.latex(part, symbol_names=names) for part in _parts(constraint, atom, name)
    )
    lines = [root] + [rf"\varphi_{{{n}}} \equiv {text}" for n, text in enumerate(inner, 1)]
    # Nothing inside \left and \right can be broken across lines.
    return [line.replace(r"\left(", r"\bigl(").replace(r"\right)", r"\bigr)") for line in lines]
