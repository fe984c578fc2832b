"""Reading a filled chart from the top down: best trees, fallback pieces, and the outside pass."""

import numpy as np

from gramarye.base.kernels import kernel, signed
from gramarye.treebank.kernels.arrays import (
    SAME,
    WORD,
    Array,
    BinaryRules,
    ParseForest,
    TagLattice,
    UnaryRules,
)
from gramarye.treebank.pcfg.cky import HIGH, LOW, ROW, CkyChart


@kernel
def _value(values: Array, ending: Array, symbol: int, i: int, j: int) -> float:
    return 0.0 if ending[j, symbol, HIGH] < i else values[ending[j, symbol, ROW] + i]


@kernel
def value(chart: CkyChart, symbol: int, i: int, j: int) -> float:
    """A symbol's rescaled value over a span."""
    return _value(chart.values, chart.ending, symbol, i, j)


@kernel
def _splits(
    chart: CkyChart,
    index: BinaryRules,
    counts: Array,
    item: tuple[int, int, int],
    least: float,
    out: Array,
) -> tuple[int, float]:
    """Put an item's binary edges above ``least`` in ``out``, as rule, split and value.

    The values lack the division by the symbol's total. Gives their number, and the sum of all.
    """
    values, ending, left_values, starting, _ = chart
    rules, parent_rule = index.rules, index.parent_rule
    symbol, i, j = item
    count, whole = 0, 0.0
    for at in range(index.parent_start[symbol], index.parent_start[symbol + 1]):
        rule = parent_rule[at]
        left, right = rules[rule, 1], rules[rule, 2]
        low = max(starting[i, left, LOW], ending[j, right, LOW], 0)
        for k in range(low, min(starting[i, left, HIGH], ending[j, right, HIGH]) + 1):
            both = left_values[starting[i, left, ROW] + k] * values[ending[j, right, ROW] + k]
            both *= counts[rule]
            whole += both
            if both > least:
                out[count, 0], out[count, 1], out[count, 2] = rule, k, both
                count += 1
    return count, whole


@kernel
def scratch(chart: CkyChart, index: BinaryRules, steps: UnaryRules) -> Array:
    """Room for the edges of any one item."""
    widest = np.max(index.parent_start[1:] - index.parent_start[:-1])
    return np.empty((widest * len(chart.shift) + len(steps.rule), 3))


@kernel
def incoming(
    chart: CkyChart,
    index: BinaryRules,
    counts: Array,
    totals: Array,
    steps: UnaryRules,
    odds: Array,
    item: tuple[int, int, int],
    out: Array,
) -> Array:
    """Rule, split and value of each edge into an item of a chart of best parses."""
    symbol, i, j = item
    count, _ = _splits(chart, index, counts, item, 0.0, out)
    out[:count, 2] /= totals[symbol]
    for step in steps.parent_order[steps.parent_start[symbol] : steps.parent_start[symbol + 1]]:
        inner = odds[step] * _value(chart.values, chart.ending, steps.child[step], i, j)
        if inner > 0:
            out[count, 0], out[count, 1], out[count, 2] = steps.rule[step], j, inner
            count += 1
    return out[:count]


@kernel
def derivation(
    chart: CkyChart,
    index: BinaryRules,
    counts: Array,
    totals: Array,
    steps: UnaryRules,
    odds: Array,
    tops: Array,
) -> Array:
    """The best trees of some items, parents first: rule, symbol, start and end of each node."""
    out, nodes = scratch(chart, index, steps), []
    waiting = [(signed(top[0]), signed(top[1]), signed(top[2])) for top in tops[::-1]]
    while waiting:
        symbol, i, j = item = waiting.pop()
        edges = incoming(chart, index, counts, totals, steps, odds, item, out)
        rule = WORD
        if len(edges):
            edge = edges[np.argmax(edges[:, 2])]
            rule, k = int(edge[0]), int(edge[1])
            if k < j:
                waiting.append((signed(index.rules[rule, 2]), k, j))
            waiting.append((signed(index.rules[rule, 1]), i, k))
        nodes.append((rule, symbol, i, j))
    return np.array(nodes)


@kernel
def pieces(chart: CkyChart, prior: Array) -> Array:
    """The likeliest row of items that covers a sentence, where each is drawn from ``prior``."""
    size = len(chart.shift) - 1
    scores, last = np.full(size + 1, -np.inf), np.zeros((size + 1, 2), np.int64)
    scores[0] = 0
    for j in range(1, size + 1):
        for symbol in np.flatnonzero(prior):
            row = chart.ending[j, symbol]
            for i in range(max(0, row[LOW]), row[HIGH] + 1):
                score = scores[i] + np.log(prior[symbol] * chart.values[row[ROW] + i])
                if score > scores[j]:
                    scores[j], last[j, 0], last[j, 1] = score, symbol, i
    found, j = [], size
    while j:
        found.append((last[j, 0], last[j, 1], j))
        j = last[j, 1]
    return np.array(found[::-1])


@kernel
def outside(
    chart: CkyChart,
    index: BinaryRules,
    counts: Array,
    totals: Array,
    steps: UnaryRules,
    odds: Array,
    tokens: TagLattice,
    least: float,
) -> tuple[ParseForest, Array]:
    """The outside pass over a chart of sums, following only edges with a posterior above ``least``.

    A span has an upper item for a symbol that others use, and a lower one for a symbol that a
    binary rule or a word gives. Gives the forest, which has no edges if ``least`` is 0, and for
    each lower item the expected number of nodes with its symbol and span.
    """
    values, ending, rules = chart.values, chart.ending, index.rules
    size, symbols = len(chart.shift) - 1, len(totals)
    out, numbers = scratch(chart, index, steps), np.zeros(len(values), np.int32)
    latest = np.full((size, size + 1), -1)
    latest[0, size] = 0
    items, earlier = [(0, 0, size)], [-1]
    outer, mass = [1 / _value(values, ending, 0, 0, size)], [0.0]
    edges, lower_edges = [(0, 0, 0, 0)][:0], [(0, 0, 0, 0)][:0]
    lower_outer, lower_inner = np.zeros(symbols), np.zeros(symbols)
    lower, reached, ways = np.zeros(symbols, np.int64), [0][:0], [(0, 0, 0, 0.0)][:0]
    for length in range(size, 0, -1):
        for i in range(size - length + 1):
            j = i + length
            upper = latest[i, j]
            while upper >= 0:
                symbol = items[upper][0]
                ways.append((upper, SAME, symbol, outer[upper]))
                for at in range(steps.parent_start[symbol], steps.parent_start[symbol + 1]):
                    step = steps.parent_order[at]
                    ways.append(
                        (upper, steps.rule[step], steps.child[step], outer[upper] * odds[step])
                    )
                upper = earlier[upper]
            for _, _, symbol, amount in ways:
                if lower_outer[symbol] == 0 and amount > 0:
                    reached.append(symbol)
                lower_outer[symbol] += amount
            for symbol in reached:
                around, whole = lower_outer[symbol], _value(values, ending, symbol, i, j)
                if around * whole <= least:
                    continue
                lower[symbol] = item = len(items)
                items.append((symbol, i, j))
                mass.append(around * whole)
                outer.append(0.0)
                earlier.append(-1)
                if length == 1:
                    for token in range(tokens.first[i], tokens.first[j]):
                        if tokens.symbol[token] == symbol:
                            lower_inner[symbol] = whole
                            lower_edges.append((item, WORD, token, -1))
                if length == 1 or totals[symbol] <= 0:
                    continue
                around /= totals[symbol]
                count, whole = _splits(chart, index, counts, (symbol, i, j), least / around, out)
                lower_inner[symbol] = whole / totals[symbol]
                for edge in range(count):
                    rule, k, left = int(out[edge, 0]), int(out[edge, 1]), 0
                    for child, a, b in ((rules[rule, 1], i, k), (rules[rule, 2], k, j)):
                        place = ending[b, child, ROW] + a
                        if numbers[place] == 0:
                            numbers[place] = len(items)
                            items.append((signed(child), a, b))
                            mass.append(0.0)
                            outer.append(0.0)
                            earlier.append(latest[a, b])
                            latest[a, b] = numbers[place]
                        number = signed(numbers[place])
                        outer[number] += around * out[edge, 2] / values[place]
                        if a == i:
                            left = number
                        elif least > 0:
                            lower_edges.append((item, rule, left, number))
            for upper, rule, symbol, amount in ways:
                if amount * lower_inner[symbol] > least > 0:
                    edges.append((upper, rule, lower[symbol], -1))
            for symbol in reached:
                lower_outer[symbol] = lower_inner[symbol] = 0
            edges.extend(lower_edges)
            lower_edges.clear()
            reached.clear()
            ways.clear()
    item_array = np.empty((len(items), 3), np.int32)
    edge_array = np.empty((len(edges), 4), np.int32)
    for number in range(len(items)):
        item_array[number, 0], item_array[number, 1], item_array[number, 2] = items[number]
    for number in range(len(edges)):
        for part in range(4):
            edge_array[number, part] = edges[len(edges) - 1 - number][part]
    return ParseForest(item_array, edge_array), np.array(mass)
