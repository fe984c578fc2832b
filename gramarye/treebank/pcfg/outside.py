"""The outside pass (Baker 1979; Lari and Young 1990), which turns a chart of sums into a forest.

A span takes at most one unary rule, so it has two layers of items. A *lower* item is built by a
binary rule or a word. An *upper* item is a child of a binary rule, and is built from a lower item
by a unary rule or by SAME. From the longest span down::

    outside(root)            = 1 / value(root)
    outside(lower B, i, j)   = outside(upper B, i, j) + Σ outside(upper A, i, j) P(A -> B)
    outside(upper B, i, k)  += outside(lower A, i, j) P(A -> B C) value(C, k, j), and so for C

An edge's posterior is its item's outside score times the edge's value. Only edges with a posterior
above a threshold are followed, so most of the chart is never visited.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, signed, step
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest, TagLattice
from gramarye.treebank.pcfg.chart import (
    ROW,
    ChartGrammar,
    ChartItem,
    CkyChart,
    binary_edges,
    edge_buffer,
    item_value,
)


class _Items(NamedTuple):
    """The items that have been reached, by number, in arrays with room for more."""

    spans: Array  # Symbol, start and end.
    outside: Array  # Of an upper item.
    counts: Array  # Of a lower item: the expected number of nodes with its symbol and span.
    #: The upper items of one span are a linked list: the latest, and for each the one before it.
    earlier: Array
    latest: Array
    #: For each place in the chart, the number of its upper item, or 0.
    numbers: Array


class _Span(NamedTuple):
    """The arrays that are used again for each span."""

    #: The ways down from its upper items: the item, a rule or SAME, and the symbol below.
    ways: Array
    way_outside: Array
    reached: Array  # The symbols that they lead to.
    #: For each such symbol: the number of its lower item, and that item's scores.
    lower: Array
    outside: Array
    inside: Array


@kernel
def outside_pass(
    chart: CkyChart, grammar: ChartGrammar, tokens: TagLattice, least: float
) -> tuple[ParseForest, Array]:
    """The forest of the edges with a posterior above ``least``, and each lower item's count.

    If ``least`` is 0, only the counts are wanted, and the forest has no edges but words.
    """
    size, rules = len(chart.log_scale) - 1, grammar.binary.rules
    items, span, buffer = _only_root(chart), _span_arrays(grammar), edge_buffer(chart, grammar)
    edges, lower_edges, used = _no_edges(), _no_edges(), signed(1)
    for length in range(size, 0, -1):
        for i in range(size - length + 1):
            j = i + length
            ways, reached = _pass_down_unary(grammar, items, items.latest[i, j], span)
            for at in range(reached):
                symbol = span.reached[at]
                value = item_value(chart, symbol, i, j)
                if span.outside[symbol] * value <= least:
                    continue
                # Add the lower item, with its word or its likely binary edges.
                count = _likely_edges(chart, grammar, span, (symbol, i, j), least, buffer)
                while used + 1 + 2 * count > len(items.spans):
                    items = _with_more_room(items)
                item, used = used, _add_item(items, used, (symbol, i, j))
                span.lower[symbol], items.counts[item] = item, span.outside[symbol] * value
                token = _token_of(tokens, symbol, i) if length == 1 else -1
                if token >= 0:
                    span.inside[symbol] = value
                    lower_edges.append((item, WORD, token, -1))
                # Pass its outside score down to those edges' children.
                for edge in range(count):
                    rule, k, posterior = int(buffer[edge, 0]), int(buffer[edge, 1]), buffer[edge, 2]
                    left, used = _reach(chart, items, used, (rules[rule, 1], i, k), posterior)
                    right, used = _reach(chart, items, used, (rules[rule, 2], k, j), posterior)
                    if least > 0:
                        lower_edges.append((item, rule, left, right))
            # The likely edges from upper items to lower ones come before those below them.
            for at in range(ways):
                upper, rule, symbol = span.ways[at, 0], span.ways[at, 1], span.ways[at, 2]
                if least > 0 and span.way_outside[at] * span.inside[symbol] > least:
                    edges.append((upper, rule, span.lower[symbol], -1))
            edges.extend(lower_edges)
            lower_edges.clear()
            _clear(span, reached)
    return ParseForest(items.spans[:used], _reversed_rows(edges)), items.counts[:used]


@kernel
def _no_edges() -> list[tuple[int, int, int, int]]:
    """An empty list, whose type numba learns from an edge that it once held."""
    edges = [(0, 0, 0, 0)]
    edges.clear()
    return edges


@kernel
def _only_root(chart: CkyChart) -> _Items:
    size, room = len(chart.log_scale) - 1, 1024
    items = _Items(
        spans=np.empty((room, 3), np.int32),
        outside=np.empty(room),
        counts=np.empty(room),
        earlier=np.empty(room, np.int64),
        latest=np.full((size, size + 1), -1),
        numbers=np.zeros(len(chart.by_end), np.int32),
    )
    _add_item(items, signed(0), (0, 0, size))
    items.latest[0, size], items.earlier[0] = 0, -1
    items.outside[0] = 1 / item_value(chart, 0, 0, size)
    return items


@kernel
def _with_more_room(items: _Items) -> _Items:
    spans, outside, counts, earlier, latest, numbers = items
    return _Items(
        np.concatenate((spans.ravel(), spans.ravel())).reshape(-1, 3),
        np.concatenate((outside, outside)),
        np.concatenate((counts, counts)),
        np.concatenate((earlier, earlier)),
        latest,
        numbers,
    )


@kernel
def _span_arrays(grammar: ChartGrammar) -> _Span:
    symbols = len(grammar.totals)
    ways = symbols + len(grammar.unary.rule)
    return _Span(
        ways=np.empty((ways, 3), np.int64),
        way_outside=np.empty(ways),
        reached=np.empty(symbols, np.int64),
        lower=np.zeros(symbols, np.int64),
        outside=np.zeros(symbols),
        inside=np.zeros(symbols),
    )


@step
def _pass_down_unary(
    grammar: ChartGrammar, items: _Items, upper: int, span: _Span
) -> tuple[int, int]:
    """From a span's upper items to its lower ones. Gives the numbers of ways and of symbols."""
    unary, ways, reached = grammar.unary, 0, 0
    while upper >= 0:
        symbol, outside = items.spans[upper, 0], items.outside[upper]
        ways = _add_way(span, ways, (upper, SAME, symbol), outside)
        for at in range(unary.parent_start[symbol], unary.parent_start[symbol + 1]):
            use = unary.parent_order[at]
            amount = outside * grammar.unary_probabilities[use]
            ways = _add_way(span, ways, (upper, unary.rule[use], unary.child[use]), amount)
        upper = items.earlier[upper]
    for way in range(ways):
        below = span.ways[way, 2]
        if span.outside[below] == 0 and span.way_outside[way] > 0:
            span.reached[reached] = below
            reached += 1
        span.outside[below] += span.way_outside[way]
    return ways, reached


@step
def _likely_edges(
    chart: CkyChart, grammar: ChartGrammar, span: _Span, item: ChartItem, least: float, out: Array
) -> int:
    """Put in ``out`` a lower item's binary edges with a posterior above ``least``, and count them.

    The sum of all its binary edges is kept as its inside score.
    """
    symbol, i, j = item
    if j - i == 1 or grammar.totals[symbol] <= 0:
        return 0
    outside = span.outside[symbol] / grammar.totals[symbol]
    count, whole = binary_edges(chart, grammar, item, least / outside, out)
    span.inside[symbol] = whole / grammar.totals[symbol]
    for edge in range(count):
        out[edge, 2] *= outside
    return count


@step
def _add_way(span: _Span, ways: int, way: tuple[int, int, int], outside: float) -> int:
    span.ways[ways, 0], span.ways[ways, 1], span.ways[ways, 2] = way
    span.way_outside[ways] = outside
    return ways + 1


@step
def _add_item(items: _Items, used: int, item: ChartItem) -> int:
    items.spans[used, 0], items.spans[used, 1], items.spans[used, 2] = item
    items.outside[used] = items.counts[used] = 0
    return used + 1


@step
def _reach(
    chart: CkyChart, items: _Items, used: int, child: ChartItem, posterior: float
) -> tuple[int, int]:
    """Add an edge's part to its child's outside score. Gives the child, and the items used."""
    symbol, i, j = child
    place = chart.end_rows[j, symbol, ROW] + i
    if items.numbers[place] == 0:
        items.earlier[used] = items.latest[i, j]
        items.numbers[place] = items.latest[i, j] = used
        used = _add_item(items, used, child)
    upper = signed(items.numbers[place])
    items.outside[upper] += posterior / chart.by_end[place]
    return upper, used


@step
def _token_of(tokens: TagLattice, symbol: int, word: int) -> int:
    """The token that gives a word a tag, or -1."""
    for token in range(tokens.first[word], tokens.first[word + 1]):
        if tokens.symbol[token] == symbol:
            return token
    return -1


@step
def _clear(span: _Span, reached: int) -> None:
    for symbol in span.reached[:reached]:
        span.outside[symbol] = span.inside[symbol] = 0


@kernel
def _reversed_rows(edges: list[tuple[int, int, int, int]]) -> Array:
    """The edges were found from the root down, and a forest has them from the words up."""
    rows = np.empty((len(edges), 4), np.int32)
    for at, edge in enumerate(edges):
        for part in range(4):
            rows[len(edges) - 1 - at, part] = edge[part]
    return rows
