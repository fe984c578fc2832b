"""A sentence's parses in order of probability, by best-first search from the top down.

This is k-best A* (Pauls and Klein 2009) with exact estimates: a Viterbi chart says just what each
choice of an edge loses against the best. So a partial derivation is finished by best edges, and
each choice on the way queues the next best edge in its place.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gramarye.base.deadline import time_left
from gramarye.treebank.kernels.arrays import WORD, Array
from gramarye.treebank.pcfg.chart import (
    ChartGrammar,
    ChartItem,
    CkyChart,
    edge_buffer,
    root_log_probability,
)
from gramarye.treebank.pcfg.viterbi import incoming_edges

#: A linked list, as (first, rest) or None. Partial derivations share their tails.
_Linked = Any


class _Choice(NamedTuple):
    """An edge into an item, with the log probability that it loses against the item's best."""

    loss: float
    rule: int
    split: int


class _Partial(NamedTuple):
    """A partial derivation, whose first open item is to take its edge of a given rank."""

    loss: float
    order: int  # Of two that lose the same, the older comes first.
    rank: int
    open_items: _Linked
    nodes: _Linked


def best_derivations(chart: CkyChart, grammar: ChartGrammar) -> Iterator[tuple[Array, float]]:
    """Each derivation in a Viterbi chart, with its log probability, best first."""
    best = root_log_probability(chart)
    if best == -math.inf:
        return
    buffer, order = edge_buffer(chart, grammar), itertools.count()

    @cache
    def choices(item: ChartItem) -> list[_Choice]:
        edges = incoming_edges(chart, grammar, item, buffer).tolist()
        edges.sort(key=lambda edge: -edge[2])
        return [
            _Choice(math.log(edges[0][2]) - math.log(value), int(rule), int(split))
            for rule, split, value in edges
        ]

    root = (0, 0, len(chart.log_scale) - 1)
    queue = [_Partial(0.0, next(order), 0, (root, None), None)]
    while queue:
        time_left()
        loss, _, rank, open_items, nodes = heapq.heappop(queue)
        while open_items:
            item, rest = open_items
            edges, rule = choices(item), WORD
            if rank + 1 < len(edges):
                worse = loss + edges[rank + 1].loss - edges[rank].loss
                heapq.heappush(queue, _Partial(worse, next(order), rank + 1, open_items, nodes))
            if edges:
                rule = edges[rank].rule
                rest = _with_children(grammar, item, edges[rank], rest)
            nodes, open_items, rank = ((rule, *item), nodes), rest, 0
        yield _oldest_first(nodes), best - loss


def _with_children(grammar: ChartGrammar, item: ChartItem, edge: _Choice, rest: _Linked) -> _Linked:
    _, start, end = item
    _, left, right = grammar.binary.rules[edge.rule].tolist()
    if right >= 0:
        rest = (right, edge.split, end), rest
    return (left, start, edge.split), rest


def _oldest_first(nodes: _Linked) -> Array:
    found = []
    while nodes:
        node, nodes = nodes
        found.append(node)
    return np.array(found[::-1])
