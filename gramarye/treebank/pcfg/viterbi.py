"""Reading the best parse out of a Viterbi chart, or the best pieces where there is none.

The chart keeps no back pointers. The best edge of an item is found again from its children's
values, which costs less than storing one for every item.
"""

import numpy as np

from gramarye.base.kernels import kernel, signed
from gramarye.treebank.kernels.arrays import WORD, Array
from gramarye.treebank.pcfg.chart import (
    HIGH,
    LOW,
    ROW,
    ChartGrammar,
    ChartItem,
    CkyChart,
    binary_edges,
    edge_buffer,
    item_value,
)


@kernel
def incoming_edges(chart: CkyChart, grammar: ChartGrammar, item: ChartItem, out: Array) -> Array:
    """The rule, split point and value of each edge into an item. A unary rule splits at its end."""
    unary, (symbol, i, j) = grammar.unary, item
    count, _ = binary_edges(chart, grammar, item, 0.0, out)
    out[:count, 2] /= grammar.totals[symbol]
    for at in unary.parent_order[unary.parent_start[symbol] : unary.parent_start[symbol + 1]]:
        value = grammar.unary_probabilities[at] * item_value(chart, unary.child[at], i, j)
        if value > 0:
            out[count, 0], out[count, 1], out[count, 2] = unary.rule[at], j, value
            count += 1
    return out[:count]


@kernel
def backtrace(chart: CkyChart, grammar: ChartGrammar, tops: Array) -> Array:
    """The best trees of some items, parents first: rule, symbol, start and end of each node."""
    rules, out, nodes = grammar.binary.rules, edge_buffer(chart, grammar), []
    waiting = [(signed(top[0]), signed(top[1]), signed(top[2])) for top in tops[::-1]]
    while waiting:
        symbol, i, j = item = waiting.pop()
        edges = incoming_edges(chart, grammar, item, out)
        rule = WORD
        if len(edges):
            best = edges[np.argmax(edges[:, 2])]
            rule, k = int(best[0]), int(best[1])
            if k < j:
                waiting.append((signed(rules[rule, 2]), k, j))
            waiting.append((signed(rules[rule, 1]), i, k))
        nodes.append((rule, symbol, i, j))
    return np.array(nodes)


@kernel
def best_pieces(chart: CkyChart, prior: Array) -> Array:
    """The likeliest row of items that covers a sentence, where each is drawn from ``prior``."""
    size = len(chart.log_scale) - 1
    # best[j] = max over A and i of best[i] + log(prior[A] value(A, i, j))
    best, last_piece = np.full(size + 1, -np.inf), np.zeros((size + 1, 2), np.int64)
    best[0] = 0
    for j in range(1, size + 1):
        for symbol in np.flatnonzero(prior):
            row = chart.end_rows[j, symbol]
            for i in range(max(0, row[LOW]), row[HIGH] + 1):
                score = best[i] + np.log(prior[symbol] * chart.by_end[row[ROW] + i])
                if score > best[j]:
                    best[j], last_piece[j, 0], last_piece[j, 1] = score, symbol, i
    pieces, j = [], size
    while j:
        pieces.append((last_piece[j, 0], last_piece[j, 1], j))
        j = last_piece[j, 1]
    return np.array(pieces[::-1])
