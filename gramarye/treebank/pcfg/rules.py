"""The rules of a treebank grammar, and their counts. Many sets of counts can share one table."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from gramarye.treebank.archive import Stored, check_fit, checked_integers, checked_weights
from gramarye.treebank.binarisation import (
    PART,
    PHRASE,
    ROOT,
    START,
    TAG,
    Binarisation,
    Symbol,
    bracket_labels,
)
from gramarye.treebank.kernels.arrays import Array, grouped
from gramarye.treebank.pcfg.chart import BinaryRules, UnaryRules
from gramarye.treebank.trees import escaped

#: Parent, left child, right child or -1, and the labels inside a collapsed unary chain.
Rule = tuple[int, int, int, tuple[str, ...]]


class RuleTable:
    """Numbered symbols and rules. Symbol 0 is the root. An extension keeps every number."""

    def __init__(
        self, binarisation: Binarisation, symbols: Sequence[Symbol], rules: Sequence[Rule]
    ) -> None:
        self.binarisation, self.symbols, self.rules = binarisation, symbols, rules
        self.array = np.array([rule[:3] for rule in rules], np.int32).reshape(-1, 3)
        self.parent = self.array[:, 0].astype(np.int64)

    def name(self, rule: int) -> str:
        """A rule as text."""
        parent, left, right, via = self.rules[rule]
        children = " ".join(str(self.symbols[child]) for child in (left, right) if child >= 0)
        return " -> ".join([str(self.symbols[parent]), *via, children])

    @cached_property
    def labels(self) -> list[tuple[str, ...]]:
        """The brackets that each rule stands for."""
        return [bracket_labels(self.symbols[rule[0]], rule[3]) for rule in self.rules]

    @cached_property
    def label_numbers(self) -> Array:
        """The same as a matrix of numbers, filled up with -1."""
        numbers: dict[tuple[str, int], int] = {}
        matrix = np.full((len(self.rules), max(map(len, self.labels), default=0)), -1, np.int64)
        for rule, labels in enumerate(self.labels):
            _, left, right, _ = self.rules[rule]
            only_child = bracket_labels(self.symbols[left]) if right < 0 else ()
            for place, label in enumerate(labels):
                # A label that a unary chain repeats is another bracket each time.
                repeats_below = (*labels[place + 1 :], *only_child).count(label)
                matrix[rule, place] = numbers.setdefault((label, repeats_below), len(numbers))
        return matrix

    @cached_property
    def binary(self) -> BinaryRules:
        """The binary rules, indexed for the chart."""
        return self.binary_among(np.ones(len(self.rules), bool))

    def binary_among(self, used: Array) -> BinaryRules:
        """The same for some of the rules."""
        size, (parent, left, right) = len(self.symbols), self.array.T.astype(np.int64)
        binary = np.flatnonzero((right >= 0) & used)
        keys = left[binary] * size + right[binary]
        by_pair = np.argsort(keys, kind="stable")
        pairs, pair_first = np.unique(keys[by_pair], return_index=True)
        by_parent, parent_start = grouped(parent[binary], size)
        columns = {
            "pair_start": np.searchsorted(pairs // size, np.arange(size + 1)),
            "pair_right": pairs % size,
            "pair_first": np.append(pair_first, len(binary)),
            "pair_rule": binary[by_pair],
            "pair_parent": parent[binary[by_pair]],
            "parent_start": parent_start,
            "parent_rule": binary[by_parent],
        }
        # Unsigned indices spare numba the test for a negative one.
        return BinaryRules(self.array, **{k: v.astype(np.uint32) for k, v in columns.items()})

    @cached_property
    def unary(self) -> UnaryRules:
        """The unary rules."""
        rules = np.flatnonzero(self.array[:, 2] < 0)
        rules = rules[np.argsort(self.array[rules, 1], kind="stable")]
        return UnaryRules.of(self.array[rules, 0], self.array[rules, 1], rules, len(self.symbols))

    def state(self) -> Stored:
        """What a model file holds."""
        fields = ("vertical", "horizontal", "collapse", "leftward")
        return {
            "binarisation": {name: getattr(self.binarisation, name) for name in fields},
            "symbols": self.symbols,
            "rules": self.array,
            "chains": [(number, rule[3]) for number, rule in enumerate(self.rules) if rule[3]],
        }

    @classmethod
    def restored(cls, state: Stored) -> "RuleTable":
        """The table that a model file holds."""
        symbols = [
            Symbol(kind, label, tuple(ancestors), tuple(siblings))
            for kind, label, ancestors, siblings in state["symbols"]
        ]
        array = checked_integers(state["rules"], (-1, 3), -1, len(symbols))
        chains = {number: tuple(via) for number, via in state["chains"]}
        names = {s.label for s in symbols}.union(*chains.values())
        check_fit(all(escaped(name).split() == [name] for name in names))
        check_fit(all(symbol.kind in (ROOT, TAG, PHRASE, PART) for symbol in symbols))
        kinds = np.array([symbol.kind for symbol in symbols])
        check_fit(symbols[0] == START and (array[:, 1] > 0).all() and (array[:, 0] >= 0).all())
        check_fit((kinds[array[:, 0]] != TAG).all())
        rules = [(a, b, c, chains.get(n, ())) for n, (a, b, c) in enumerate(array.tolist())]
        return cls(Binarisation(**state["binarisation"]), symbols, rules)


class RuleTableBuilder:
    """A table in the making."""

    def __init__(self, table: RuleTable | None = None) -> None:
        self.symbols = {s: n for n, s in enumerate(table.symbols if table else [START])}
        self.rules = {rule: n for n, rule in enumerate(table.rules if table else [])}

    def symbol(self, symbol: Symbol) -> int:
        """A symbol's number."""
        return self.symbols.setdefault(symbol, len(self.symbols))

    def rule(self, rule: Rule) -> int:
        """A rule's number."""
        return self.rules.setdefault(rule, len(self.rules))

    def table(self, binarisation: Binarisation) -> RuleTable:
        """All that has been numbered."""
        return RuleTable(binarisation, list(self.symbols), list(self.rules))


class RuleCounts:
    """A count for each rule. Its probability is its share of its parent's total.

    A change costs time in proportion to the rules that it touches.
    """

    def __init__(self, table: RuleTable, counts: Any) -> None:
        self.table = table
        self.counts = np.zeros(len(table.rules))
        self.counts[: len(counts)] = counts
        self.totals = np.bincount(table.parent, self.counts, len(table.symbols))
        self.changes = 0

    @classmethod
    def restored(cls, table: RuleTable, counts: Any) -> "RuleCounts":
        """The weights that a model file holds."""
        return cls(table, checked_weights(counts, (len(table.rules),)))

    def add(self, rules: Array, amounts: Array | float) -> None:
        """Add to the counts of rules, which may be repeated."""
        np.add.at(self.counts, rules, amounts)
        np.add.at(self.totals, self.table.parent[rules], amounts)
        self.changes += 1

    def probabilities(self, rules: Array | slice = slice(None)) -> Array:
        """The probabilities of some rules, or of all."""
        shares: Array = self.counts[rules] / np.maximum(
            self.totals[self.table.parent[rules]], 1e-300
        )
        return shares
