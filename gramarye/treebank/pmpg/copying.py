"""Doc."""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, unsigned
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest

_ON, _PLAIN = np.float32(0.55), 0.1


class SubtreeIndex(NamedTuple):
    """Subtrees in order of symbol and then of rule. A place is a rank among a symbol's subtrees."""

    first: Array  # For each rule, its first subtree and the one after its last.
    symbol_start: Array
    left: Array  # The place of each subtree's left child.
    right: Array


@kernel
def copying_posteriors(
    forest: ParseForest,
    patterns: SubtreeIndex,
    seen: Array,
    totals: Array,
    odds: Array,
    probabilities: Array,
    places: Array,
) -> Array:
    """The posterior of each edge.

    ``seen`` counts the subtrees and ``totals`` sums those counts for each symbol. ``odds`` is each
    edge's probability in the plain grammar. Each token has its probability, and its place or -1.

    For an item, ``copied`` holds the chance that copying each subtree of its symbol gives its
    words, as a multiple of the chance that a fresh start does, whose logarithm is in ``logs``.
    """
    items, edges = forest
    first, symbol_start, lefts, rights = patterns
    unit = len(items)
    base = np.zeros(unit + 1, np.int64)
    for item in range(unit):
        base[item + 1] = (
            base[item] + symbol_start[items[item, 0] + 1] - symbol_start[items[item, 0]]
        )
    copied, logs = np.zeros(base[-1] + 1, np.float32), np.zeros(unit + 1)
    on = np.append(np.full(unit, _ON), np.float32(0))
    factors, fresh = np.zeros(len(edges)), np.zeros(len(edges))
    start = 0
    while start < len(edges):
        item, stop, largest = edges[start, 0], start, -np.inf
        symbol, own = items[item, 0], copied[base[item] : base[item + 1]]
        while stop < len(edges) and edges[stop, 0] == item:
            if edges[stop, 1] != WORD:
                factors[stop] = logs[edges[stop, 2]] + logs[edges[stop, 3]]
            largest = max(largest, factors[stop])
            stop += 1
        share = (1 - _PLAIN) / max(totals[symbol], 1e-30)
        for e in range(start, stop):
            rule, left, right = edges[e, 1], edges[e, 2], edges[e, 3]
            factors[e] = np.exp(factors[e] - largest)
            if rule == WORD:
                fresh[e] = probabilities[left]
            elif rule == SAME:
                fresh[e] = factors[e]
            else:
                a, b, summed = copied[base[left] :], copied[base[right] :], 0.0
                a_on, b_on = on[left], on[right]
                a_off, b_off = np.float32(1) - a_on, np.float32(1) - b_on
                for t in range(unsigned(first[rule, 0]), unsigned(first[rule, 1])):
                    summed += seen[t] * (a_off + a_on * a[lefts[t]]) * (b_off + b_on * b[rights[t]])
                fresh[e] = factors[e] * (share * summed + _PLAIN * odds[e])
        whole = fresh[start:stop].sum() + 1e-300
        logs[item] = largest + np.log(whole)
        for e in range(start, stop):
            rule, left, right = edges[e, 1], edges[e, 2], edges[e, 3]
            factors[e] = min(factors[e] / whole, 1e15)
            factor = np.float32(factors[e])
            if rule == WORD:
                if places[left] >= 0 and seen[symbol_start[symbol] + places[left]] > 0:
                    own[places[left]] = factor
            elif rule == SAME:
                for place in range(len(own)):
                    own[place] += factor * copied[unsigned(base[left] + place)]
            else:
                a, b, origin = (
                    copied[base[left] :],
                    copied[base[right] :],
                    unsigned(symbol_start[symbol]),
                )
                a_on, b_on = factor * on[left], on[right]
                a_off, b_off = factor - a_on, np.float32(1) - b_on
                for t in range(unsigned(first[rule, 0]), unsigned(first[rule, 1])):
                    own[t - origin] += (a_off + a_on * a[lefts[t]]) * (b_off + b_on * b[rights[t]])
        start = stop
    around, outer = np.zeros(len(copied), np.float32), np.zeros(unit + 1)
    outer[unit - 1], found = 1, np.zeros(len(edges))
    for e in range(len(edges) - 1, -1, -1):
        item, rule, left, right = edges[e]
        symbol, factor, own = (
            items[item, 0],
            np.float32(factors[e]),
            around[base[item] : base[item + 1]],
        )
        if rule == WORD:
            found[e] = outer[item]
            if places[left] >= 0:
                found[e] += own[places[left]] * copied[base[item] + places[left]]
        elif rule == SAME:
            outer[left] += factor * outer[item]
            summed = outer[item]
            for place in range(len(own)):
                at = unsigned(base[left] + place)
                around[at] += factor * own[place]
                summed += own[place] * copied[at]
            found[e] = factor * summed
        else:
            a, b, origin = (
                copied[base[left] :],
                copied[base[right] :],
                unsigned(symbol_start[symbol]),
            )
            a_around, b_around = around[base[left] :], around[base[right] :]
            a_on, b_on = on[left], on[right]
            a_off, b_off = np.float32(1) - a_on, np.float32(1) - b_on
            share = outer[item] * (1 - _PLAIN) / max(totals[symbol], 1e-30)
            a_outer = b_outer = summed = 0.0
            for t in range(unsigned(first[rule, 0]), unsigned(first[rule, 1])):
                above = factor * (own[t - origin] + np.float32(share) * seen[t])
                a_value, b_value = a_off + a_on * a[lefts[t]], b_off + b_on * b[rights[t]]
                a_around[lefts[t]] += above * b_value * a_on
                b_around[rights[t]] += above * a_value * b_on
                a_outer += above * b_value
                b_outer += above * a_value
                summed += above * a_value * b_value
            by_rule = factor * outer[item] * _PLAIN * odds[e]
            outer[left] += a_outer * a_off + by_rule
            outer[right] += b_outer * b_off + by_rule
            found[e] = summed + by_rule
    return found
