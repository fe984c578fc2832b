"""The CKY chart, the grammar in the form that fills it, and how to read a value or an edge.

A symbol's values over the spans with one end lie in a row, as do those with one start. So a loop
over split points reads two rows side by side. Rows exist only for symbols that occur, and end in
zeros so that they can be read in whole SIMD vectors.
"""

import math
from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, step
from gramarye.treebank.kernels.arrays import Array, grouped

#: An item: a symbol, its first word, and the word after its last.
ChartItem = tuple[int, int, int]


class BinaryRules(NamedTuple):
    """A grammar's binary rules, indexed by their pair of children and by their parent."""

    rules: Array  # For every rule: parent, left child, and right child or -1.
    pair_start: Array  # For each left child, where its pairs start.
    pair_right: Array  # For each pair, its right child,
    pair_first: Array  # and where its rules start in the next two.
    pair_rule: Array
    pair_parent: Array
    parent_start: Array  # For each parent, where its rules start in the next.
    parent_rule: Array


class UnaryRules(NamedTuple):
    """What may happen within one span: unary rules, or whole chains of them. Sorted by child."""

    parent: Array
    child: Array
    rule: Array
    child_start: Array  # For each child, where its rules start.
    parent_start: Array  # For each parent, where its rules start in the next.
    parent_order: Array

    @classmethod
    def of(cls, parent: Array, child: Array, rule: Array, symbols: int) -> "UnaryRules":
        """Index rules that are sorted by child."""
        parent_order, parent_start = grouped(parent, symbols)
        _, child_start = grouped(child, symbols)
        parent, child, rule = (np.array(column, np.int64) for column in (parent, child, rule))
        return cls(parent, child, rule, child_start, parent_start, parent_order)


class ChartGrammar(NamedTuple):
    """A PCFG for kernels. A binary rule's probability is its count over its parent's total."""

    binary: BinaryRules
    counts: Array
    totals: Array
    unary: UnaryRules
    unary_probabilities: Array


#: What is kept of a row: its offset, and the least and the greatest other end of its spans.
#: Where there is no row, all are -1.
ROW, LOW, HIGH = range(3)


class CkyChart(NamedTuple):
    """The value of A from i to j is ``by_end[end_rows[j, A, ROW] + i]``.

    For a symbol that can be a left child, it is also ``by_start[start_rows[i, A, ROW] + j]``.
    Values are probabilities, rescaled word by word so that no length of sentence underflows.
    """

    by_end: Array
    end_rows: Array
    by_start: Array
    start_rows: Array
    #: The logarithm of what the first j words' probabilities were divided by.
    log_scale: Array


@step
def item_value(chart: CkyChart, symbol: int, i: int, j: int) -> float:
    """A symbol's rescaled value over a span."""
    if chart.end_rows[j, symbol, HIGH] < i:
        return 0.0
    value: float = chart.by_end[chart.end_rows[j, symbol, ROW] + i]
    return value


def root_log_probability(chart: CkyChart) -> float:
    """The logarithm of the root's true value. Without a parse, it is minus infinity."""
    value = item_value(chart, 0, 0, len(chart.log_scale) - 1)
    return math.log(value) + float(chart.log_scale[-1]) if value else -math.inf


@kernel
def edge_buffer(chart: CkyChart, grammar: ChartGrammar) -> Array:
    """Room for the rule, split point and value of each edge of any one item."""
    parent_start = grammar.binary.parent_start
    most_rules = np.max(parent_start[1:] - parent_start[:-1])
    return np.empty((most_rules * len(chart.log_scale) + len(grammar.unary.rule), 3))


@step
def binary_edges(
    chart: CkyChart, grammar: ChartGrammar, item: ChartItem, least: float, out: Array
) -> tuple[int, float]:
    """Put in ``out`` an item's binary edges above ``least``. Gives their number and the full sum.

    The values lack the division by the symbol's total.
    """
    by_end, end_rows, by_start, start_rows, _ = chart
    binary, (symbol, i, j) = grammar.binary, item
    count, whole = 0, 0.0
    for at in range(binary.parent_start[symbol], binary.parent_start[symbol + 1]):
        rule = binary.parent_rule[at]
        left, right = binary.rules[rule, 1], binary.rules[rule, 2]
        low = max(start_rows[i, left, LOW], end_rows[j, right, LOW], 0)
        high = min(start_rows[i, left, HIGH], end_rows[j, right, HIGH])
        for k in range(low, high + 1):
            value = by_start[start_rows[i, left, ROW] + k] * by_end[end_rows[j, right, ROW] + k]
            value *= grammar.counts[rule]
            whole += value
            if value > least:
                out[count, 0], out[count, 1], out[count, 2] = rule, k, value
                count += 1
    return count, whole
