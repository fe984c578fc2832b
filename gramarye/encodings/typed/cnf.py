"""Typed constraints in conjunctive normal form, by the transformation of Tseitin (1968)."""

from collections.abc import Iterable

from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import FORWARD, Equation
from gramarye.encodings.typed.forest import Constraint


class Cnf:
    """Clauses in which each added variable is a function of the first ``inputs``.

    The formula therefore has exactly as many models as its inputs have solutions.
    """

    def __init__(self, inputs: int) -> None:
        self.variables = inputs
        self.clauses: list[tuple[int, ...]] = []
        self._gates: dict[tuple[int, ...], int] = {}

    def both(self, literals: Iterable[int]) -> int:
        """A literal that holds just where all of these do."""
        key = tuple(sorted(set(literals)))
        if len(key) == 1:
            return key[0]
        if key not in self._gates:
            self._gates[key] = gate = self.variables = self.variables + 1
            self.clauses += [(-gate, literal) for literal in key]
            self.clauses.append((gate, *(-literal for literal in key)))
        return self._gates[key]

    def either(self, literals: Iterable[int]) -> int:
        """A literal that holds just where one of these does."""
        return -self.both(-literal for literal in literals)

    def text(self, comments: Iterable[str]) -> str:
        """The DIMACS file."""
        lines = [f"c {comment}" for comment in comments]
        lines.append(f"p cnf {self.variables} {len(self.clauses)}")
        lines += [" ".join(map(str, (*clause, 0))) for clause in self.clauses]
        return "\n".join(lines) + "\n"


def slash_cnf(constraints: list[Constraint], variables: Iterable[int]) -> Cnf:
    """Variable ``n`` is the slash ``xn``, true for ``/``. The models are the assignments."""
    live = set(variables)
    cnf = Cnf(max(live, default=0))
    cnf.clauses += [(unused,) for unused in range(1, cnf.variables) if unused not in live]

    def literal(equation: Equation) -> int:
        a, b = equation
        if b < 0:
            return a if b == FORWARD else -a
        return cnf.either([cnf.both([a, b]), cnf.both([-a, -b])])

    for constraint in track(constraints, "Writing"):
        gates: list[int] = []
        for node in constraint.nodes():
            time_left()
            ways = [
                [*map(literal, equations), *(gates[n] for n in uses)] for equations, uses in node
            ]
            gates.append(cnf.either([cnf.both(way) for way in ways]))
        cnf.clauses.append((-gates[-1] if constraint.negated else gates[-1],))
    return cnf
