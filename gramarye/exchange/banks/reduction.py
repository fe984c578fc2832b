"""Reducing a bank's sentence to S, or to t, by application alone.

A word may have several candidates, categories or types, in order of preference. The chart of
``grammar.chart`` runs in a min-plus semiring (Goodman 1999, "Semiring parsing"), in which a
candidate costs its rank, and so finds the derivation that departs least from the first choices.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gramarye.grammar import chart
from gramarye.grammar.sentence import Application, Rule, Structure


class Reduction(NamedTuple):
    """The category or type that each word uses, in a structure that may not be the only one."""

    items: tuple[Any, ...]
    structure: Structure = ()
    ambiguous: bool = False
    #: The rules beyond application that the bank's categories needed, one for each use.
    rules: tuple[str, ...] = ()


class Placed(NamedTuple):
    """A reduction, and which of the bank's tokens are its words. The others are punctuation."""

    places: tuple[int, ...]
    reduction: Reduction


class Underivable(Exception):
    """A sentence has no derivation that can be kept. The message is the cause."""


class _Cheapest(NamedTuple):
    """One of the cheapest derivations of an item from a span. A word has no ``step``."""

    cost: int
    ambiguous: bool
    start: int
    end: int
    item: Any
    step: "tuple[Rule, _Cheapest, _Cheapest] | None" = None


def _applied(rule: Rule, item: Any, left: _Cheapest, right: _Cheapest) -> _Cheapest:
    cost, ambiguous = left.cost + right.cost, left.ambiguous or right.ambiguous
    return _Cheapest(cost, ambiguous, left.start, right.end, item, (rule, left, right))


def _cheaper(one: _Cheapest, other: _Cheapest) -> _Cheapest:
    if one.cost == other.cost:
        return one._replace(ambiguous=True)
    return one if one.cost < other.cost else other


_MIN_PLUS = chart.Semiring(_applied, _cheaper)


def reduce_to(goal: Any, candidates: Sequence[Sequence[Any]]) -> Reduction | None:
    """The cheapest derivation from each word's candidates."""
    leaves = [
        {item: _Cheapest(rank, False, at, at + 1, item) for rank, item in enumerate(own)}
        for at, own in enumerate(candidates)
    ]
    top = chart.over_sentence(leaves, _MIN_PLUS)
    return _read_off(top[goal]) if goal in top else None


def _read_off(root: _Cheapest) -> Reduction:
    """Walk down from the root, right to left, and then turn both lists round."""
    items, structure, waiting = [], [], [root]
    while waiting:
        node = waiting.pop()
        if node.step is None:
            items.append(node.item)
        else:
            rule, left, right = node.step
            structure.append(Application(rule, node.start, left.end, node.end))
            waiting += [left, right]
    return Reduction(tuple(reversed(items)), tuple(reversed(structure)), root.ambiguous)
