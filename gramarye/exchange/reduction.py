"""Reducing a bank's sentence by application alone."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from gramarye.grammar import chart
from gramarye.grammar.sentence import Application, Rule, Structure


class _Way(NamedTuple):
    """The cheapest derivations of a span: their cost, their number, and one of them."""

    cost: int
    ways: int
    start: int
    end: int
    item: Any
    step: Any = None


class Reduced(NamedTuple):
    """The category or type that each word uses, in a structure that may not be the only one."""

    items: tuple[Any, ...]
    structure: Structure
    ambiguous: bool


def _times(rule: Rule, item: Any, left: _Way, right: _Way) -> _Way:
    ways = min(2, left.ways * right.ways)
    return _Way(left.cost + right.cost, ways, left.start, right.end, item, (rule, left, right))


def _plus(one: _Way, other: _Way) -> _Way:
    return one._replace(ways=2) if one.cost == other.cost else min(one, other, key=lambda w: w.cost)


_CHEAPEST = chart.Semiring(_times, _plus)


def reduced(
    choices: Sequence[Sequence[Any]], goal: Any, nodes: Sequence[tuple[int, int, int]] | None
) -> Reduced | None:
    """A derivation that takes the words' earliest choices, by the given nodes if they allow one.

    A word with no choice is left out.
    """
    before = [0, *accumulate(bool(own) for own in choices)]
    leaves = [
        {item: _Way(cost, 1, at, at + 1, item) for cost, item in enumerate(own)}
        for at, own in enumerate(filter(None, choices))
    ]
    top: Mapping[Any, _Way] = {}
    if nodes is not None and leaves:
        spans = ((before[i], before[k], before[j]) for i, k, j in nodes)
        either_rule: Any = [(None, i, k, j) for i, k, j in spans if i < k < j]
        top = chart.over_structure(leaves, _CHEAPEST, either_rule)
    if not (way := top.get(goal) or chart.over_sentence(leaves, _CHEAPEST).get(goal)):
        return None
    items, structure, waiting = [], [], [way]
    while waiting:
        if (node := waiting.pop()).step is None:
            items.append(node.item)
        else:
            rule, left, right = node.step
            structure.append(Application(rule, node.start, left.end, node.end))
            waiting += left, right
    return Reduced(tuple(items[::-1]), tuple(structure[::-1]), way.ways > 1)
