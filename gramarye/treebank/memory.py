"""The memory of a pattern-matching grammar: every subtree seen in training, each stored once.

A parse is built by copying from remembered subtrees. At each child the copying either goes on
within the same subtree, or starts afresh from another. A parse that shares large substructures
with the memory can be built in more ways and with fewer fresh starts, so it gains probability.
"""

from typing import NamedTuple

import numpy as np

from gramarye.treebank.archive import State, check, integers
from gramarye.treebank.arrays import SAME, WORD, Array, Forest, kernel, unsigned
from gramarye.treebank.bank import Bank, Grammar

#: The chance that copying goes on into a child, and the share of the plain rules in a fresh start.
_ON, _PLAIN = np.float32(0.55), 0.1


class Patterns(NamedTuple):
    """Subtrees in order of symbol and then of rule. A place is a rank among a symbol's subtrees."""

    first: Array  # For each rule, its first subtree and the one after its last.
    symbol_start: Array
    left: Array  # The place of each subtree's left child.
    right: Array


class Memory:
    """Distinct subtrees. Each is a rule with two earlier subtrees; the first are the words."""

    def __init__(self, grammar: Grammar, subtrees: Array) -> None:
        self.grammar, self.subtrees = grammar, subtrees
        table, words = grammar.table, grammar.lexicon.symbols
        rules = np.append(np.full(len(words), WORD), subtrees[:, 0])
        symbols = np.append(words, table.parent[subtrees[:, 0]])
        self.order = np.lexsort((rules, symbols))
        rank = np.argsort(self.order)
        self.symbols, self.size = symbols[self.order], len(symbols)
        start = np.searchsorted(self.symbols, np.arange(len(table.symbols) + 1))
        self.place = rank - start[symbols]
        keys = self.symbols * (len(table.rules) + 2) + rules[self.order] - WORD
        wanted = table.parent * (len(table.rules) + 2) + np.arange(len(table.rules)) - WORD
        first = np.stack([np.searchsorted(keys, wanted + after) for after in (0, 1)], 1)
        # A unary rule's missing child has the place 0.
        children = np.vstack([np.full((len(words), 2), -1), subtrees[:, 1:]])[self.order]
        left, right = np.append(self.place, 0).astype(np.uint32)[children.T]
        self.patterns = Patterns(first, start, left.copy(), right.copy())

    @classmethod
    def of(cls, bank: Bank) -> tuple["Memory", Array]:
        """A treebank's memory, and the subtree at each of its nodes."""
        subtrees: dict[tuple[int, int, int], int] = {}
        words, found = len(bank.grammar.lexicon.words), []
        for tree in range(len(bank.trees)):
            own: list[int] = []
            for _, rule, left, right in bank.forest(tree, tree + 1).edges.tolist():
                if rule != WORD:
                    key = rule, own[left], own[right] if right >= 0 else -1
                    left = subtrees.setdefault(key, words + len(subtrees))
                own.append(left)
            found += own
        return cls(bank.grammar, np.array(list(subtrees), np.int32)), np.array(found)

    def state(self) -> State:
        """What a model file holds."""
        return {"subtrees": self.subtrees}

    @classmethod
    def restored(cls, grammar: Grammar, state: State) -> "Memory":
        """The memory that a model file holds."""
        table, words = grammar.table, grammar.lexicon.symbols
        subtrees = integers(state["subtrees"], (-1, 3), -1, 2**31 - 1)
        symbols = np.concatenate([words, table.parent[subtrees[:, 0]], [-1]])
        check((subtrees[:, 0] >= 0).all())
        check((symbols[subtrees[:, 1:]] == table.array[subtrees[:, 0], 1:]).all())
        return cls(grammar, subtrees)


@kernel
def posteriors(
    forest: Forest,
    patterns: Patterns,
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
