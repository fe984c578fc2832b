"""Agents for any function from trees to a parser, which is trained afresh after each round."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.batch import TREE_WEIGHTS, BatchListener, mixed_tree_weights
from gramarye.grael.agents.species import Species
from gramarye.grael.games import Listener
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.trees import Tree


class RetrainedAgents(Species):
    """An agent's genes say only which trees it holds, and how often."""

    def __init__(
        self, trees: Sequence[Tree], settings: Settings, train: Callable[[list[Tree]], Parser]
    ) -> None:
        super().__init__(trees, settings)
        self._train = train

    def newborn(self, tree_weights: Array, random: Generator | None = None) -> Genes:
        """An agent that holds each tree so many times."""
        return {TREE_WEIGHTS: tree_weights}

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """A mix of the parents' trees."""
        return self.newborn(mixed_tree_weights(first, second, random))

    def listener(self, genes: Genes) -> Listener:
        """It holds the trees of the games that it lost once more."""
        return BatchListener(self, genes, self.newborn)

    def parser(self, genes: Genes) -> Parser:
        """The parser of its trees."""
        held = np.repeat(np.arange(len(self.trees)), genes[TREE_WEIGHTS].astype(int))
        return self._train([self.trees[number] for number in held.tolist()])
