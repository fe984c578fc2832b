"""CKY: one recurrence gives best parses and sums over parses.

Values are probabilities, with each word's rescaled so that no length of sentence underflows. A
symbol's values for the spans with one end lie in a row, as do those with one start, so the loop
over split points reads two rows side by side. Rows exist only for symbols that occur, and end in
zeros so that they can be read in whole vectors.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, signed, unsigned
from gramarye.treebank.kernels.arrays import Array, BinaryRules, TagLattice, UnaryRules
from gramarye.treebank.kernels.simd import DOUBLES, products


class CkyChart(NamedTuple):
    """The value of symbol A from i to j is ``values[ending[j, A, ROW] + i]``, if there is a row."""

    values: Array
    ending: Array
    left_values: Array
    starting: Array
    #: The logarithm of what the first j words' probabilities were divided by.
    shift: Array


#: A row's place, and the least and the greatest other end of its spans. No row has a HIGH of -1.
ROW, LOW, HIGH = range(3)


@kernel
def _rows(size: int, symbols: int) -> Array:
    rows = np.empty((size + 1, symbols, 3), np.int32)
    rows.fill(-1)
    return rows


@kernel
def fill(
    index: BinaryRules,
    counts: Array,
    totals: Array,
    steps: UnaryRules,
    odds: Array,
    tokens: TagLattice,
    best: bool,
) -> CkyChart:
    """The chart of a sentence.

    With ``best``, values are those of best parses, and steps follow each other freely. Without,
    they are sums over all parses, and a span takes at most one step. ``odds`` weighs the steps.
    """
    _, pair_start, pair_right, pair_first, pair_rule, pair_parent, _, _ = index
    size, symbols = len(tokens.first) - 1, len(totals)
    ending = _rows(size, symbols)
    starting = _rows(size, np.searchsorted(pair_start, pair_start[-1]))  # Left children only.
    lefts = signed(np.count_nonzero(pair_start[1:] > pair_start[:-1]))
    values = np.empty(min(symbols * size * (size + DOUBLES), 1 << 20))
    left_values = np.empty(min(lefts * size * (size + DOUBLES), 1 << 20))
    used = left_used = 0
    begun, begun_count = np.empty((size, lefts), np.uint32), np.zeros(size, np.int64)
    cell, below = np.zeros(symbols), np.empty(symbols)
    found, active = np.empty(symbols + 1, np.uint32), np.empty(symbols, np.uint32)
    meeting, together = np.empty((len(pair_right) + 1, 4), np.int32), np.empty(len(pair_right))
    shift = np.zeros(size + 1)
    for j in range(1, size + 1):
        if used + symbols * (j + DOUBLES) > len(values):
            values = np.concatenate((values, np.empty(max(len(values), symbols * (j + DOUBLES)))))
        column, column_start, actives, largest = ending[j], used, 0, 1.0
        for i in range(j - 1, -1, -1):
            count, row = 0, starting[i]
            if i == j - 1:
                for token in range(tokens.first[i], tokens.first[j]):
                    found[count] = tokens.symbol[token]
                    cell[found[count]] = tokens.probability[token]
                    count += 1
            # Pairs are gathered, then weighed, then used: each loop then has few branches to guess.
            met = 0
            for left in begun[i, : begun_count[i]]:
                left_row, left_low, left_high = row[left, ROW], row[left, LOW], row[left, HIGH]
                for pair in range(pair_start[left], pair_start[left + 1]):
                    right, free = pair_right[pair], unsigned(met)
                    low = max(left_low, column[right, LOW])
                    high = min(left_high, column[right, HIGH])
                    meeting[free, 0], meeting[free, 1] = pair, high - low
                    meeting[free, 2], meeting[free, 3] = left_row + low, column[right, ROW] + low
                    met += low <= high
            for at in range(met):
                left_at, right_at = meeting[at, 2], meeting[at, 3]
                both = products(left_values, left_at, values, right_at, best)
                for k in range(DOUBLES, meeting[at, 1] + 1, DOUBLES):
                    more = products(left_values, left_at + k, values, right_at + k, best)
                    both = max(both, more) if best else both + more
                together[at] = both
            for at in range(met):
                pair, both = meeting[at, 0], together[at]
                for use in range(pair_first[pair], pair_first[pair + 1]):
                    parent, value = pair_parent[use], both * counts[pair_rule[use]]
                    old = cell[parent]
                    found[unsigned(count)] = parent
                    count += (old == 0) & (value > 0)
                    cell[parent] = (value if value > old else old) if best else old + value
            for place in range(count):
                if i < j - 1:
                    cell[found[place]] /= totals[found[place]]
                below[place] = cell[found[place]]
            direct, again = count, True
            while again:
                again, place = False, 0
                while place < (count if best else direct):
                    child = found[place]
                    inner = cell[child] if best else below[place]
                    for step in range(steps.child_start[child], steps.child_start[child + 1]):
                        parent, value = steps.parent[step], inner * odds[step]
                        old = cell[parent]
                        found[count] = parent
                        count += (old == 0) & (value > 0)
                        cell[parent] = max(old, value) if best else old + value
                        if best and value > old > 0:
                            again |= steps.child_start[parent] < steps.child_start[parent + 1]
                    place += 1
            most = 0.0
            for symbol in found[:count]:
                if column[symbol, HIGH] < 0:
                    column[symbol, ROW], column[symbol, HIGH] = used, i
                    values[used : used + i + DOUBLES] = 0
                    used += i + DOUBLES
                    active[actives] = symbol
                    actives += 1
                column[symbol, LOW] = i
                values[column[symbol, ROW] + i] = cell[symbol]
                most = max(most, cell[symbol])
                cell[symbol] = 0
            largest = most if most > 1e-300 else largest
        values[column_start:used] *= 1 / largest
        shift[j] = shift[j - 1] + np.log(largest)
        for symbol in active[:actives]:
            if pair_start[symbol] == pair_start[symbol + 1]:
                continue
            for i in range(column[symbol, LOW], column[symbol, HIGH] + 1):
                value = values[column[symbol, ROW] + i]
                if value == 0:
                    continue
                if starting[i, symbol, HIGH] < 0:
                    if left_used + size + DOUBLES > len(left_values):
                        left_values = np.concatenate((left_values, np.empty(len(left_values))))
                    starting[i, symbol, ROW], starting[i, symbol, LOW] = left_used - j, j
                    left_values[left_used : left_used + size + DOUBLES - j] = 0
                    left_used += size + DOUBLES - j
                    begun[i, begun_count[i]] = symbol
                    begun_count[i] += 1
                starting[i, symbol, HIGH] = j
                left_values[starting[i, symbol, ROW] + j] = value
    return CkyChart(values[:used], ending, left_values, starting, shift)
