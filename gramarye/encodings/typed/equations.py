r"""The paper's constraints ``x = y``, ``x = /`` and ``x = \``, solved by union-find.

Here a term is an integer: a variable if it is 0 or more, else a constant. The constants are the two
slashes and, below them, the basic categories that a known lexicon names.
"""

from collections.abc import Iterable, Mapping
from itertools import chain

# Not -1, which Python hashes as it does -2: keys that differ only in slashes would all collide.
FORWARD = -2
BACKWARD = -3
SLASHES = {FORWARD: "/", BACKWARD: "\\"}

Equation = tuple[int, int]
#: Each bound variable with the least term of its class, so that equal solutions compare equal.
Substitution = dict[int, int]
#: A category of a given type: the term at each of the type's variables.
Values = tuple[int, ...]


def solve(equations: Iterable[Equation]) -> Substitution | None:
    """The most general solution, or None where two constants would be equal.

    >>> solve([(8, 1), (1, BACKWARD), (3, 6)]) == {1: BACKWARD, 8: BACKWARD, 6: 3}
    True
    """
    bound: Substitution = {}
    for a, b in equations:
        if a in bound:
            a = find(bound, a)
        if b in bound:
            b = find(bound, b)
        if a < b:
            a, b = b, a
        if a != b:
            if a < 0:
                return None
            bound[a] = b
    for variable, term in bound.items():
        if term in bound:
            bound[variable] = find(bound, term)
    return bound


def find(bound: Substitution, term: int) -> int:
    """The term that stands for a class, in a substitution still being built."""
    while term in bound:
        parent = bound[term]
        if parent in bound:
            bound[term] = bound[parent]
        term = parent
    return term


def merged(groups: Iterable[Substitution | Iterable[Equation]]) -> Substitution:
    """The solution of groups of equations that cannot contradict each other."""
    solution = solve(chain.from_iterable(g.items() if isinstance(g, dict) else g for g in groups))
    assert solution is not None
    return solution


def common(a: Mapping[int, int], b: Mapping[int, int]) -> Substitution:
    """The equations that hold under both."""
    shared: Substitution = {}
    least: dict[Equation, int] = {}
    for variable in sorted(a.keys() | b.keys()):
        one, other = a.get(variable, variable), b.get(variable, variable)
        term = one if one == other else least.setdefault((one, other), variable)
        if term != variable:
            shared[variable] = term
    return shared


def holds(equations: Iterable[Equation], under: Mapping[int, int]) -> bool:
    """Whether a substitution makes both sides of every equation the same."""
    return all(under.get(a, a) == under.get(b, b) for a, b in equations)


def projected(substitution: Mapping[int, int], variables: Iterable[int]) -> Substitution:
    """What a substitution says of these variables alone."""
    part: Substitution = {}
    least: dict[int, int] = {}
    for variable in sorted(variables):
        term = substitution.get(variable, variable)
        if term >= 0:
            term = least.setdefault(term, variable)
        if term != variable:
            part[variable] = term
    return part
