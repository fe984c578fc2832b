"""A treebank as numbers: its grammar, and its binarised trees in flat arrays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gramarye.base.progress import track
from gramarye.treebank.archive import State, check
from gramarye.treebank.arrays import WORD, Array, Forest
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.rules import Numbering, Table, Weights
from gramarye.treebank.trees import ROOTS, Tree
from gramarye.treebank.words import Lexicon


@dataclass(frozen=True, eq=False)
class Grammar:
    """Rules and words, with the label that the treebank gives its outer bracket."""

    table: Table
    lexicon: Lexicon
    root: str | None

    def state(self) -> State:
        """What a model file holds."""
        return {"table": self.table.state(), "lexicon": self.lexicon.state(), "root": self.root}

    @classmethod
    def restored(cls, state: State) -> "Grammar":
        """The grammar that a model file holds."""
        table, root = Table.restored(state["table"]), state["root"]
        check(root is None or root.upper() in ROOTS)
        return cls(table, Lexicon.restored(table, state["lexicon"]), root)


class Bank:
    """Trees as one forest without ambiguity. A word's token is its entry in the lexicon."""

    def __init__(self, trees: Sequence[Tree], binarisation: Binarisation) -> None:
        numbering, entries = Numbering(), dict[tuple[str, int], int]()
        symbols, rules, blocks = numbering.symbols, numbering.rules, []
        for tree in track(trees, "Reading off the rules"):
            rows: list[int] = []
            own: list[int] = []
            for symbol, left, right, start, end, bracket, via in binarisation.apply(tree):
                own.append(parent := symbols.setdefault(symbol, len(symbols)))
                if left < 0:
                    rule, left = WORD, entries.setdefault((tree.words[start], parent), len(entries))
                else:
                    key = parent, own[left], own[right] if right >= 0 else -1, via
                    rule = rules.setdefault(key, len(rules))
                rows += parent, start, end, len(own) - 1, rule, left, right, bracket
            blocks.append(np.array(rows, np.int32))
        self.trees = trees
        #: Where each tree's nodes start.
        self.first = np.cumsum([0, *(len(block) // 8 for block in blocks)])
        self._nodes = np.concatenate(blocks).reshape(-1, 8)
        #: For each node, its rule and the bracket of its tree that it belongs to.
        self.rule, self.bracket = self._nodes[:, 4], self._nodes[:, 7]
        table = numbering.table(binarisation)
        counts = np.bincount(self._nodes[self.rule == WORD, 5])
        tags = np.array([tag for _, tag in entries], np.int32)
        lexicon = Lexicon(table, [word for word, _ in entries], tags, counts)
        self.grammar = Grammar(table, lexicon, Counter(t.root for t in trees).most_common(1)[0][0])

    def forest(self, start: int, stop: int) -> Forest:
        """A run of the trees."""
        first = self.first[start : stop + 1]
        nodes = self._nodes[first[0] : first[-1]]
        shift = np.repeat(first[:-1] - first[0], np.diff(first)).astype(np.int32)
        edges = nodes[:, 3:7].copy()
        edges[:, 0] += shift
        edges[:, 2] += shift * (edges[:, 1] != WORD)
        edges[:, 3] += shift * (edges[:, 3] >= 0)
        return Forest(nodes[:, :3].copy(), edges)

    def by_node(self, times: Array) -> Array:
        """A number for each tree as a number for each of its nodes."""
        return np.repeat(times, np.diff(self.first))

    def weights(self, times: Array | None = None) -> Weights:
        """The counts of the rules, with each tree taken once or the given number of times."""
        by_node = None if times is None else self.by_node(times)
        return Weights.counted(self.grammar.table, self.rule, by_node)
