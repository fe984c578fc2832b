"""The CKY algorithm (Kasami 1965; Younger 1967), for best parses and for sums over all parses.

Both are one recurrence, in which ⊕ is the maximum (Viterbi) or the sum (inside)::

    value(A, i, i+1) = P(word i | A)
    value(A, i, j)   = ⊕ over A -> B C and i < k < j of P(A -> B C) value(B, i, k) value(C, k, j)
    value(A, i, j)  ⊕= P(A -> B) value(B, i, j)

The chart is filled in columns, one for each end j, and a column from its shortest span up.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, signed, step, unsigned
from gramarye.treebank.kernels.arrays import Array, TagLattice
from gramarye.treebank.kernels.simd import DOUBLES, dot
from gramarye.treebank.pcfg.chart import HIGH, LOW, ROW, BinaryRules, ChartGrammar, CkyChart

#: The most values that a chart has room for at first.
_FIRST_ROOM = 1 << 20
#: The columns of ``_Workspace.pairs``. The last two are where the children's rows first overlap.
_PAIR, _LAST_SPLIT, _LEFT_AT, _RIGHT_AT = range(4)


class _Workspace(NamedTuple):
    """The arrays that are used again for each span."""

    cell: Array  # Each symbol's value over the span.
    in_cell: Array  # The symbols whose value is not 0.
    before_unary: Array  # Their values before any unary rule.
    pairs: Array  # The pairs of children that meet inside the span,
    pair_values: Array  # and the ⊕ of their products over the split points.
    in_column: Array  # The symbols that have a row for this end.
    lefts: Array  # For each start, the symbols that have a row for it,
    left_counts: Array  # and their number.


@kernel
def fill_chart(grammar: ChartGrammar, tokens: TagLattice, viterbi: bool) -> CkyChart:
    """The chart of a sentence.

    With ``viterbi``, values are those of best parses, and unary rules follow each other freely.
    Without, they are sums over all parses, and a span takes at most one of ``grammar.unary``.
    """
    pair_start = grammar.binary.pair_start
    size, symbols = len(tokens.first) - 1, len(grammar.totals)
    lefts = signed(np.count_nonzero(pair_start[1:] > pair_start[:-1]))
    end_rows = _no_rows(size, symbols)
    start_rows = _no_rows(size, np.searchsorted(pair_start, pair_start[-1]))  # To the last left.
    by_end = np.empty(min(symbols * size * (size + DOUBLES), _FIRST_ROOM))
    by_start = np.empty(min(lefts * size * (size + DOUBLES), _FIRST_ROOM))
    log_scale = np.zeros(size + 1)
    work = _workspace(size, symbols, lefts, len(grammar.binary.pair_right))
    end_used = start_used = signed(0)
    for j in range(1, size + 1):
        room = symbols * (j + DOUBLES)
        if end_used + room > len(by_end):
            by_end = np.concatenate((by_end, np.empty(max(len(by_end), room))))
        chart, first = CkyChart(by_end, end_rows, by_start, start_rows, log_scale), end_used
        end_used, in_column, largest = _fill_column(chart, grammar, tokens, j, first, work, viterbi)
        by_end[first:end_used] *= 1 / largest
        log_scale[j] = log_scale[j - 1] + np.log(largest)
        by_start, start_used = _copy_by_start(chart, pair_start, j, in_column, start_used, work)
    return CkyChart(by_end[:end_used], end_rows, by_start, start_rows, log_scale)


@kernel
def _no_rows(size: int, symbols: int) -> Array:
    rows = np.empty((size + 1, symbols, 3), np.int32)
    rows.fill(-1)
    return rows


@kernel
def _workspace(size: int, symbols: int, lefts: int, pairs: int) -> _Workspace:
    # Two of the lists have a spare place, since an entry is written before it is known to count.
    return _Workspace(
        cell=np.zeros(symbols),
        in_cell=np.empty(symbols + 1, np.uint32),
        before_unary=np.empty(symbols),
        pairs=np.empty((pairs + 1, 4), np.int32),
        pair_values=np.empty(pairs),
        in_column=np.empty(symbols, np.uint32),
        lefts=np.empty((size, lefts), np.uint32),
        left_counts=np.zeros(size, np.int64),
    )


@step
def _fill_column(
    chart: CkyChart,
    grammar: ChartGrammar,
    tokens: TagLattice,
    j: int,
    used: int,
    work: _Workspace,
    viterbi: bool,
) -> tuple[int, int, float]:
    """The spans that end at j. Gives the room used, the number of symbols, and the scale."""
    in_column, scale = 0, 1.0
    for i in range(j - 1, -1, -1):
        if i == j - 1:
            count = _read_word(tokens, i, work)
        else:
            # Three loops in place of one nest leave the processor few branches to guess.
            pairs = _find_pairs(chart, grammar.binary, i, j, work)
            _combine_splits(chart, pairs, work, viterbi)
            count = _apply_binary_rules(grammar, pairs, work, viterbi)
        if viterbi:
            count = _apply_best_unary_chains(grammar, count, work)
        else:
            count = _apply_one_unary_rule(grammar, count, work)
        used, in_column, largest = _store_cell(chart, i, j, count, used, in_column, work)
        if largest > 1e-300:
            scale = largest
    return used, in_column, scale


@step
def _read_word(tokens: TagLattice, i: int, work: _Workspace) -> int:
    """Put a word's tags in the cell. Like the steps below, it gives the number of symbols there."""
    count = 0
    for token in range(tokens.first[i], tokens.first[i + 1]):
        work.in_cell[count] = tokens.symbol[token]
        work.cell[tokens.symbol[token]] = tokens.probability[token]
        count += 1
    return count


@step
def _find_pairs(chart: CkyChart, binary: BinaryRules, i: int, j: int, work: _Workspace) -> int:
    """List the pairs B C where a B from i may end at the start of a C to j. Gives their number."""
    starting, ending, pairs, count = chart.start_rows[i], chart.end_rows[j], work.pairs, 0
    for left in work.lefts[i, : work.left_counts[i]]:
        left_row, left_low, left_high = (
            starting[left, ROW],
            starting[left, LOW],
            starting[left, HIGH],
        )
        for pair in range(binary.pair_start[left], binary.pair_start[left + 1]):
            right, at = binary.pair_right[pair], unsigned(count)
            low, high = max(left_low, ending[right, LOW]), min(left_high, ending[right, HIGH])
            pairs[at, _PAIR], pairs[at, _LAST_SPLIT] = pair, high - low
            pairs[at, _LEFT_AT], pairs[at, _RIGHT_AT] = left_row + low, ending[right, ROW] + low
            count += low <= high
    return count


@step
def _combine_splits(chart: CkyChart, pairs: int, work: _Workspace, viterbi: bool) -> None:
    """For each pair B C, the ⊕ over k of value(B, i, k) value(C, k, j)."""
    for at in range(pairs):
        left, right = work.pairs[at, _LEFT_AT], work.pairs[at, _RIGHT_AT]
        value = dot(chart.by_start, left, chart.by_end, right, viterbi)
        for k in range(DOUBLES, work.pairs[at, _LAST_SPLIT] + 1, DOUBLES):
            more = dot(chart.by_start, left + k, chart.by_end, right + k, viterbi)
            value = max(value, more) if viterbi else value + more
        work.pair_values[at] = value


@step
def _apply_binary_rules(grammar: ChartGrammar, pairs: int, work: _Workspace, viterbi: bool) -> int:
    binary, cell, count = grammar.binary, work.cell, 0
    for at in range(pairs):
        pair, children = work.pairs[at, _PAIR], work.pair_values[at]
        for use in range(binary.pair_first[pair], binary.pair_first[pair + 1]):
            parent, value = (
                binary.pair_parent[use],
                children * grammar.counts[binary.pair_rule[use]],
            )
            old = cell[parent]
            count = _listed(work.in_cell, count, parent, (old == 0) & (value > 0))
            better = value if value > old else old
            cell[parent] = better if viterbi else old + value
    for symbol in work.in_cell[:count]:
        cell[symbol] /= grammar.totals[symbol]
    return count


@step
def _apply_one_unary_rule(grammar: ChartGrammar, count: int, work: _Workspace) -> int:
    unary, cell, children = grammar.unary, work.cell, count
    for at in range(children):
        work.before_unary[at] = cell[work.in_cell[at]]
    for at in range(children):
        child = work.in_cell[at]
        for rule in range(unary.child_start[child], unary.child_start[child + 1]):
            parent = unary.parent[rule]
            value = work.before_unary[at] * grammar.unary_probabilities[rule]
            count = _listed(work.in_cell, count, parent, (cell[parent] == 0) & (value > 0))
            cell[parent] += value
    return count


@step
def _apply_best_unary_chains(grammar: ChartGrammar, count: int, work: _Workspace) -> int:
    """Apply the unary rules again and again, until no child of one improves."""
    unary, cell, improved = grammar.unary, work.cell, True
    while improved:
        improved, at = False, 0
        while at < count:
            child = work.in_cell[at]
            below = cell[child]
            for rule in range(unary.child_start[child], unary.child_start[child + 1]):
                parent, value = unary.parent[rule], below * grammar.unary_probabilities[rule]
                old = cell[parent]
                count = _listed(work.in_cell, count, parent, (old == 0) & (value > 0))
                cell[parent] = max(old, value)
                if value > old > 0:
                    improved |= unary.child_start[parent] < unary.child_start[parent + 1]
            at += 1
    return count


@step
def _listed(symbols: Array, count: int, symbol: int, is_new: bool) -> int:
    """Add a symbol to a list if it is new, without a branch. Gives the list's length."""
    symbols[unsigned(count)] = symbol
    return count + is_new


@step
def _store_cell(
    chart: CkyChart, i: int, j: int, count: int, used: int, in_column: int, work: _Workspace
) -> tuple[int, int, float]:
    """Empty the cell into the chart. Gives ``used``, ``in_column`` and its top value."""
    rows, largest = chart.end_rows[j], 0.0
    for symbol in work.in_cell[:count]:
        if rows[symbol, HIGH] < 0:
            rows[symbol, ROW], rows[symbol, HIGH] = used, i
            chart.by_end[used : used + i + DOUBLES] = 0
            used += i + DOUBLES
            work.in_column[in_column] = symbol
            in_column += 1
        rows[symbol, LOW] = i
        chart.by_end[rows[symbol, ROW] + i] = work.cell[symbol]
        largest = max(largest, work.cell[symbol])
        work.cell[symbol] = 0
    return used, in_column, largest


@kernel
def _copy_by_start(
    chart: CkyChart, pair_start: Array, j: int, in_column: int, used: int, work: _Workspace
) -> tuple[Array, int]:
    """Copy a column's left children into their rows. Gives ``by_start``, and the room used."""
    by_end, end_rows, by_start, start_rows, log_scale = chart
    lefts, left_counts = work.lefts, work.left_counts
    length = len(log_scale) - 1 - j + DOUBLES
    for symbol in work.in_column[:in_column]:
        if pair_start[symbol] == pair_start[symbol + 1]:
            continue
        if used + j * length > len(by_start):
            by_start = np.concatenate((by_start, np.empty(max(len(by_start), j * length))))
        for i in range(end_rows[j, symbol, LOW], end_rows[j, symbol, HIGH] + 1):
            value = by_end[end_rows[j, symbol, ROW] + i]
            if value == 0:
                continue
            if start_rows[i, symbol, HIGH] < 0:
                start_rows[i, symbol, ROW], start_rows[i, symbol, LOW] = used - j, j
                by_start[used : used + length] = 0
                used += length
                lefts[i, left_counts[i]] = symbol
                left_counts[i] += 1
            start_rows[i, symbol, HIGH] = j
            by_start[start_rows[i, symbol, ROW] + j] = value
    return by_start, used
