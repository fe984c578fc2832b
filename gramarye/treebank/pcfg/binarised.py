"""A binarised treebank as numbers: its grammar, and its trees in flat arrays."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gramarye.base.progress import track
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.kernels.arrays import WORD, Array, ParseForest
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.lexicon import WordModel
from gramarye.treebank.pcfg.rules import RuleCounts, RuleTableBuilder
from gramarye.treebank.trees import Tree

#: A node's row holds its item of the forest, its edge, and the bracket that it belongs to.
_ITEM, _EDGE, _BRACKET, _COLUMNS = slice(0, 3), slice(3, 7), 7, 8
_RULE, _LEFT = 4, 5


class BinarisedTreebank:
    """Trees as one forest without ambiguity, so that training runs the kernels of parsing.

    A word's token is its entry in the word model. ``tree_weights``, wherever it is taken, says how
    often each tree counts.
    """

    def __init__(self, trees: Sequence[Tree], binarisation: Binarisation) -> None:
        builder, entries = RuleTableBuilder(), dict[tuple[str, int], int]()
        blocks = [
            _numbered(tree, binarisation, builder, entries)
            for tree in track(trees, "Reading off the rules")
        ]
        self.trees = trees
        #: Where each tree's nodes start.
        self.first = np.cumsum([0, *map(len, blocks)])
        self._nodes = np.concatenate(blocks)
        #: For each node, its rule and the bracket of its tree that it belongs to.
        self.rule, self.bracket = self._nodes[:, _RULE], self._nodes[:, _BRACKET]
        table = builder.table(binarisation)
        counts = np.bincount(self._nodes[self.rule == WORD, _LEFT])
        tags = np.array([tag for _, tag in entries], np.int32)
        lexicon = WordModel(table, [word for word, _ in entries], tags, counts)
        usual_root = Counter(tree.root for tree in trees).most_common(1)[0][0]
        self.grammar = TreebankGrammar(table, lexicon, usual_root)

    def forest(self, start: int, stop: int) -> ParseForest:
        """A run of the trees."""
        first = self.first[start : stop + 1]
        nodes = self._nodes[first[0] : first[-1]]
        # Items are numbered within their tree, and here follow those of the trees before.
        shift = np.repeat(first[:-1] - first[0], np.diff(first)).astype(np.int32)
        edges = nodes[:, _EDGE].copy()
        item, rule, left, right = edges.T
        item += shift
        left += shift * (rule != WORD)
        right += shift * (right >= 0)
        return ParseForest(nodes[:, _ITEM].copy(), edges)

    def by_node(self, tree_weights: Array) -> Array:
        """A number for each tree as a number for each of its nodes."""
        return np.repeat(tree_weights, np.diff(self.first))

    def rule_counts(self, tree_weights: Array | None = None) -> RuleCounts:
        """How often each rule is used. By default each tree counts once."""
        is_rule = self.rule != WORD
        amounts = None if tree_weights is None else self.by_node(tree_weights)[is_rule]
        return RuleCounts(self.grammar.table, np.bincount(self.rule[is_rule], amounts))


def _numbered(
    tree: Tree,
    binarisation: Binarisation,
    builder: RuleTableBuilder,
    entries: dict[tuple[str, int], int],
) -> Array:
    """A row for each node of a tree. New symbols, rules and (word, tag) entries get numbers."""
    symbols, rules = builder.symbols, builder.rules
    rows: list[int] = []
    symbol_of: list[int] = []
    for node, (symbol, left, right, start, end, bracket, via) in enumerate(
        binarisation.apply(tree)
    ):
        parent = symbols.setdefault(symbol, len(symbols))
        symbol_of.append(parent)
        if left < 0:
            rule, left = WORD, entries.setdefault((tree.words[start], parent), len(entries))
        else:
            key = parent, symbol_of[left], symbol_of[right] if right >= 0 else -1, via
            rule = rules.setdefault(key, len(rules))
        rows += parent, start, end, node, rule, left, right, bracket
    return np.array(rows, np.int32).reshape(-1, _COLUMNS)
