"""Parsers that choose again among the likely parses of a PCFG, with a finer model.

This is coarse-to-fine parsing (Charniak and Johnson 2005) with max-rule decoding (Petrov and Klein
2007). The PMPG and the latent grammars both parse so.
"""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from gramarye.treebank.kernels.arrays import SAME, Array, ParseForest, TagLattice
from gramarye.treebank.kernels.forest import best_derivation, bracket_gains
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import Trainable
from gramarye.treebank.trees import Tree

#: In decoding: the weight of the expected number of right brackets, and what each bracket costs.
_BRACKET_WEIGHT, _BRACKET_COST = 10.0, 0.4


class ScoredForest(NamedTuple):
    """A sentence's pruned forest, with its edges' posteriors under each of the finer grammars."""

    forest: ParseForest
    posteriors: list[Array]


class Reranker(Trainable):
    """A PCFG's forest, pruned by its posteriors, is scored again by a finer model."""

    pcfg: Pcfg

    @abstractmethod
    def rescored(self, sentence: InputSentence, tokens: TagLattice) -> ScoredForest | None:
        """The forest with its new posteriors, or None if the PCFG has no parse."""

    def derivation(self, sentence: InputSentence, tokens: TagLattice) -> Array:
        """Max-rule decoding: the derivation with the greatest product of its rules' posteriors.

        The score also counts the brackets that are expected to be right.
        """
        scored = self.rescored(sentence, tokens)
        if scored is None:
            return self.pcfg.viterbi(tokens)
        forest, posteriors = scored
        scores = np.log(np.maximum(posteriors, 1e-30)).mean(0)
        scores[forest.edges[:, 1] == SAME] = 0
        labels = self.pcfg.table.label_numbers
        gains = bracket_gains(forest, np.mean(posteriors, 0), labels, _BRACKET_COST)
        return best_derivation(forest, scores + _BRACKET_WEIGHT * gains)

    def tree(self, sentence: InputSentence) -> Tree:
        """The chosen tree."""
        tokens = self.pcfg.grammar.lexicon.tokens(sentence)
        return self.pcfg.tree_of(sentence, self.derivation(sentence, tokens))

    def outer_label(self) -> str | None:
        """The label that the training trees have."""
        return self.pcfg.outer_label()
