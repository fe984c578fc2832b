"""The pattern-matching probabilistic grammar (De Pauw 2003, section 4.1).

A PCFG proposes the likely parses, and a memory of the training trees chooses among them.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from gramarye.treebank.archive import Stored, checked_weights
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.kernels.arrays import Array, TagLattice
from gramarye.treebank.pcfg.lexicon import token_words
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.pmpg.copying import copying_posteriors
from gramarye.treebank.pmpg.memory import Memory
from gramarye.treebank.reranker import Reranker, ScoredForest
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import TrainingOptions
from gramarye.treebank.trees import Tree

#: The least posterior of an edge that the memory is asked about.
_LEAST = 1e-3


class Pmpg(Reranker):
    """De Pauw's pattern-matching probabilistic grammar: it favours large remembered structures."""

    kind = "pmpg"
    usual_binarisation = Binarisation(vertical=2, horizontal=1, collapse=True)
    small_treebank = 50_000

    def __init__(self, pcfg: Pcfg, memory: Memory, seen: Array) -> None:
        """``seen`` has a count for each subtree of the memory."""
        self.pcfg, self.memory = pcfg, memory
        self.seen = np.array(seen, np.float32)
        self.totals = np.bincount(memory.symbols, self.seen, len(pcfg.table.symbols))

    @classmethod
    def trained(cls, trees: Sequence[Tree], options: TrainingOptions) -> Self:
        """The parser that remembers each subtree as often as the trees have it."""
        bank = cls.binarised(trees, options)
        memory, subtree_of_node = Memory.of(bank)
        return cls(Pcfg.of(bank), memory, np.bincount(subtree_of_node))

    def remember(self, subtrees: Array, again: float) -> None:
        """Count some subtrees of the memory: once if they are new, else by ``again``."""
        amounts = np.where(self.seen[subtrees] == 0, 1, again).astype(np.float32)
        np.add.at(self.seen, subtrees, amounts)
        np.add.at(self.totals, self.memory.symbols[subtrees], amounts)

    def rescored(self, sentence: InputSentence, tokens: TagLattice) -> ScoredForest | None:
        """The forest, with the posteriors that the memory gives."""
        forest = self.pcfg.forest(tokens, _LEAST)
        if forest is None:
            return None
        known = self.pcfg.grammar.lexicon.entries
        entries = np.array([known.get(pair, -1) for pair in token_words(sentence, tokens)])
        places = np.where(entries < 0, -1, self.memory.place[entries])
        rule_odds = self.pcfg.weights.probabilities(np.maximum(forest.edges[:, 1], 0))
        posteriors = copying_posteriors(
            forest, self.memory.index, self.seen, self.totals, rule_odds, tokens.probability, places
        )
        return ScoredForest(forest, [posteriors])

    def state(self) -> Stored:
        """What a model file holds."""
        return {**self.pcfg.state(), **self.memory.state(), "seen": self.seen}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The parser that a model file holds."""
        pcfg = Pcfg.restored(state)
        held = Memory.restored(pcfg.grammar, state)
        return cls(pcfg, held, checked_weights(state["seen"], (held.size,)))
