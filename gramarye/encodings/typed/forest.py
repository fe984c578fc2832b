"""A typed sentence's constraint: its parses as a packed forest of equations.

A forest is a shared and-or graph (Billot and Lang 1989). A node is a choice among *ways*, and a way
is some equations together with some earlier nodes. A forest numbers its variables from 0, so
sentences with the same types share one, and what is worked out for one of them serves all.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, Self

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.base.interned import Interned
from gramarye.encodings.typed.equations import Equation, Substitution, common, holds, solve

#: One alternative: all of these equations, and one way of each of these earlier nodes.
Way = tuple[tuple[Equation, ...], tuple[int, ...]]
Node = tuple[Way, ...]

#: A way is multiplied out over its nodes where that makes no more ways than this.
_INLINED = 8


class EquationForest(Interned):
    """A packed forest: its nodes, each after those that it uses. The last is the root."""

    __slots__ = ("_reductions", "is_true", "nodes")
    nodes: tuple[Node, ...]
    #: Whether some parse needs no equation.
    is_true: bool
    _reductions: "dict[tuple[int, ...], Reduction | None]"

    def __new__(cls, nodes: tuple[Node, ...]) -> Self:
        return cls._of(nodes)

    def _fields(self, *parts: Any) -> dict[str, Any]:
        free: list[bool] = []
        for node in parts[0]:
            free.append(any(not eqs and all(free[n] for n in uses) for eqs, uses in node))
        return {"nodes": parts[0], "is_true": free[-1], "_reductions": {}}

    def reduced(self, terms: tuple[int, ...]) -> "Reduction | None":
        """Put in constants and shared variables, then take out what all parses agree on.

        The result's variables are positions in ``terms``. None means that no parse is left.
        """
        pattern = pattern_of(terms)
        if pattern not in self._reductions:
            self._reductions[pattern] = _reduce(compact(self.nodes, pattern))
        return self._reductions[pattern]


def pattern_of(terms: tuple[int, ...]) -> tuple[int, ...]:
    """Terms with each variable renamed to the position where it first stands."""
    return tuple([term if term < 0 else terms.index(term) for term in terms])


NO_PARSE = EquationForest(((),))
SETTLED = EquationForest(((((), ()),),))


class Constraint(NamedTuple):
    """The demand that some parse of a forest holds or, if ``negated``, that none does.

    ``terms`` has the corpus's variable for each of the forest's own.
    """

    forest: EquationForest
    terms: tuple[int, ...]
    negated: bool = False

    def nodes(self) -> list[Node]:
        """The forest with its variables filled in."""
        terms = self.terms
        return [
            tuple(
                (tuple((terms[a], b if b < 0 else terms[b]) for a, b in equations), uses)
                for equations, uses in node
            )
            for node in self.forest.nodes
        ]

    def without_constants(self) -> "Constraint":
        """The same constraint, with any constants among its terms put into the forest."""
        if min(self.terms, default=0) >= 0:
            return self
        return compact(self.forest.nodes, self.terms)._replace(negated=self.negated)

    def within(self, substitution: Mapping[int, int]) -> "Constraint":
        """The constraint with only the parses that hold under a substitution."""
        values = pattern_of(tuple([substitution.get(term, term) for term in self.terms]))
        forest, positions, _ = _within(self.forest, values)
        return Constraint(forest, tuple([self.terms[at] for at in positions]), self.negated)

    def fixed(self) -> Substitution:
        """The variables to which every parse gives the same constant."""
        reduction = self.forest.reduced(tuple(range(len(self.terms))))
        implied = (solve(reduction.implied) if reduction else None) or {}
        return {self.terms[at]: term for at, term in implied.items() if term < 0}

    def alternatives(self) -> list[tuple[Equation, ...]]:
        """The distinct solved equations of the parses, which may be exponentially many."""
        found: list[dict[tuple[Equation, ...], None]] = []
        for node in self.nodes():
            found.append({})
            for equations, uses in node:
                for below in product(*(found[n] for n in uses)):
                    spend(10)
                    if (solution := solve(sum(below, equations))) is not None:
                        found[-1][tuple(sorted(solution.items()))] = None
                    if len(found[-1]) > limits.HELD // 100:
                        raise Unknown("a sentence has too many different parses to write them out")
        return list(found[-1])


def variables_of(constraints: Iterable[Constraint]) -> list[int]:
    """The variables that constraints speak of, in order."""
    return sorted({term for constraint in constraints for term in constraint.terms})


@lru_cache(maxsize=1 << 14)
def _within(forest: EquationForest, values: tuple[int, ...]) -> Constraint:
    under = dict(enumerate(values))
    kept = [[way for way in node if holds(way[0], under)] for node in forest.nodes]
    return compact(kept, range(len(values)))


def demand(equations: Iterable[Equation]) -> Constraint:
    """The constraint that all these equations hold."""
    return either([equations])


def either(options: Iterable[Iterable[Equation]]) -> Constraint:
    """The constraint that all the equations of some option hold."""
    ways: list[Way] = [(tuple(equations), ()) for equations in options]
    last = max((max(equation) for equations, _ in ways for equation in equations), default=0)
    return compact([ways], range(last + 1))


class Reduction(NamedTuple):
    """The equations that every parse has, and the forest of the choices that remain.

    ``positions`` says where each variable of that forest stood among the terms that were put in.
    """

    implied: tuple[Equation, ...]
    forest: EquationForest
    positions: tuple[int, ...]


def compact(nodes: Sequence[Sequence[Way]], terms: Sequence[int]) -> Constraint:
    """Nodes over ``terms`` in normal form: ways solved, dead ones dropped, few multiplied out."""
    made: list[list[Way]] = []
    for node in nodes:
        ways: dict[Way, None] = {}
        if len(made) > 16:
            time_left()
        for equations, uses in node:
            filled = [(a if a < 0 else terms[a], b if b < 0 else terms[b]) for a, b in equations]
            for joined, rest in _multiplied(filled, uses, made) if uses else [(filled, ())]:
                if (solution := solve(joined)) is not None:
                    ways[tuple(sorted(solution.items())), rest] = None
        made.append(list(ways))
    return _renumbered(made)


def _multiplied(
    equations: list[Equation], uses: tuple[int, ...], made: list[list[Way]]
) -> list[tuple[list[Equation], tuple[int, ...]]]:
    """A way with each of its nodes multiplied out, unless that would make too many."""
    partial: list[tuple[list[Equation], tuple[int, ...]]] = [(equations, ())]
    for used in uses:
        below = made[used]
        if len(below) * len(partial) <= _INLINED:
            partial = [([*e, *f], u + v) for e, u in partial for f, v in below]
        else:
            partial = [(e, (*u, used)) for e, u in partial]
    return partial


def _renumbered(made: list[list[Way]]) -> Constraint:
    """Keep the nodes that the root uses, and number their variables from 0 in the same order."""
    needed = {len(made) - 1}
    seen: set[int] = set()
    for index in reversed(range(len(made))):
        if index in needed:
            for equations, uses in made[index]:
                needed.update(uses)
                seen.update(*equations)
    places = {index: place for place, index in enumerate(sorted(needed))}
    terms = sorted([term for term in seen if term >= 0])
    positions = dict(zip(terms, range(len(terms)), strict=True))
    nodes = []
    for index in places:
        ways = []
        for equations, uses in made[index]:
            renamed = tuple([(positions[a], positions.get(b, b)) for a, b in equations])
            ways.append((renamed, uses and tuple([places[used] for used in uses])))
        nodes.append(tuple(ways))
    return Constraint(EquationForest(tuple(nodes)), tuple(terms))


def _reduce(constraint: Constraint) -> Reduction | None:
    """Take out the equations that all parses share, until they share none."""
    nodes, terms = constraint.forest.nodes, constraint.terms
    if len(nodes) == 1 == len(nodes[0]):  # Most sentences come down to one parse.
        only = [(terms[a], b if b < 0 else terms[b]) for a, b in nodes[0][0][0]]
        return Reduction(tuple(only), SETTLED, ())
    implied: list[Equation] = []
    while agreed := _agreed(constraint.forest):
        terms = constraint.terms
        implied += [(terms[a], b if b < 0 else terms[b]) for a, b in agreed.items()]
        images = [agreed.get(at, at) for at in range(len(terms))]
        constraint = compact(constraint.forest.nodes, [s if s < 0 else terms[s] for s in images])
    if agreed is None:
        return None
    return Reduction(tuple(implied), constraint.forest, constraint.terms)


def _agreed(forest: EquationForest) -> Substitution | None:
    """Equations that every parse has, or None if there is plainly no parse."""
    agreed: list[Substitution | None] = []
    for node in forest.nodes:
        shared = None
        if len(agreed) > 16:
            time_left()
        for equations, uses in node:
            below = [each for used in uses if (each := agreed[used]) is not None]
            if len(below) < len(uses):
                continue
            own = (
                solve([*equations, *(e for b in below for e in b.items())])
                if uses
                else dict(equations)
            )
            if own is not None:
                shared = own if shared is None else common(shared, own)
        agreed.append(shared)
    return agreed[-1]
