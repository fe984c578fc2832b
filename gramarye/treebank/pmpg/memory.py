"""The memory of a pattern-matching grammar: every subtree of the training trees, stored once."""

import numpy as np

from gramarye.base.progress import track
from gramarye.treebank.archive import Stored, check_fit, checked_integers
from gramarye.treebank.kernels.arrays import WORD, Array
from gramarye.treebank.pcfg.binarised import BinarisedTreebank
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.rules import RuleTable
from gramarye.treebank.pmpg.copying import SubtreeIndex


class Memory:
    """Distinct subtrees: first the tagged words, then each as a rule with earlier subtrees.

    Kernels and counts take them in another order, by symbol and then by rule. A subtree's *rank*
    is its position in that order, and its *place* is its position among its symbol's subtrees.
    """

    def __init__(self, grammar: TreebankGrammar, subtrees: Array) -> None:
        """A row of ``subtrees`` has a rule, a left subtree, and a right subtree or -1."""
        self.grammar, self.subtrees = grammar, subtrees
        table, word_tags = grammar.table, grammar.lexicon.symbols
        rules = np.append(np.full(len(word_tags), WORD), subtrees[:, 0])
        symbols = np.append(word_tags, table.parent[subtrees[:, 0]])
        order = np.lexsort((rules, symbols))
        self.size, self.rank = len(order), np.argsort(order)
        #: By rank.
        self.symbols = symbols[order]
        symbol_start = np.searchsorted(self.symbols, np.arange(len(table.symbols) + 1))
        self.place = self.rank - symbol_start[symbols]
        children = np.vstack([np.full((len(word_tags), 2), -1), subtrees[:, 1:]])[order]
        # A missing child, -1, gets the place 0.
        left, right = np.append(self.place, 0).astype(np.uint32)[children.T]
        rule_range = _ranges(table, self.symbols, rules[order])
        self.index = SubtreeIndex(rule_range, symbol_start, left.copy(), right.copy())

    @classmethod
    def of(cls, bank: BinarisedTreebank) -> tuple["Memory", Array]:
        """A treebank's memory, and the rank of the subtree at each of its nodes."""
        numbers: dict[tuple[int, int, int], int] = {}
        words, at_nodes = len(bank.grammar.lexicon.words), []
        for tree in track(range(len(bank.trees)), "Storing the subtrees"):
            own: list[int] = []
            for _, rule, left, right in bank.forest(tree, tree + 1).edges.tolist():
                if rule == WORD:
                    own.append(left)
                else:
                    key = rule, own[left], own[right] if right >= 0 else -1
                    own.append(numbers.setdefault(key, words + len(numbers)))
            at_nodes += own
        memory = cls(bank.grammar, np.array(list(numbers), np.int32))
        return memory, memory.rank[at_nodes]

    def state(self) -> Stored:
        """What a model file holds."""
        return {"subtrees": self.subtrees}

    @classmethod
    def restored(cls, grammar: TreebankGrammar, state: Stored) -> "Memory":
        """The memory that a model file holds."""
        table, words = grammar.table, grammar.lexicon.symbols
        subtrees = checked_integers(state["subtrees"], (-1, 3), -1, 2**31 - 1)
        symbols = np.concatenate([words, table.parent[subtrees[:, 0]], [-1]])
        check_fit((subtrees[:, 0] >= 0).all())
        check_fit((symbols[subtrees[:, 1:]] == table.array[subtrees[:, 0], 1:]).all())
        return cls(grammar, subtrees)


def _ranges(table: RuleTable, symbols: Array, rules: Array) -> Array:
    """For each rule, the rank of its first subtree and the one after its last."""
    # One number sorts as a symbol and a rule do, since rules count from WORD upwards.
    stride = len(table.rules) - WORD
    keys, wanted = symbols * stride + rules, table.parent * stride + np.arange(len(table.rules))
    return np.stack([keys.searchsorted(wanted, "left"), keys.searchsorted(wanted, "right")], 1)
