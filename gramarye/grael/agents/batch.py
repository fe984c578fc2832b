"""Agents that learn from whole trees once a round is over, and not within a game.

Their genes say how often they count each tree, and a lost game adds one to its tree's count.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.species import Species
from gramarye.grael.games import Listener, Substructure
from gramarye.grael.records import Genes
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.trees import Tree

#: The key of those counts in an agent's genes.
TREE_WEIGHTS = "times"


def mixed_tree_weights(first: Genes, second: Genes, random: Generator) -> Array:
    """How often a child counts each tree: as one parent does, or as the other."""
    one, other = np.asarray(first[TREE_WEIGHTS]), np.asarray(second[TREE_WEIGHTS])
    return np.where(random.random(len(one)) < 0.5, one, other)


class BatchListener(Listener):
    """Notes the trees of the games that it loses, and trains on them after the round."""

    def __init__(self, species: Species, genes: Genes, train: Callable[[Array], Genes]) -> None:
        self._species, self._parser, self._train = species, species.parser(genes), train
        self._before, self._tree_weights = genes[TREE_WEIGHTS], genes[TREE_WEIGHTS].copy()

    def parse(self, number: int) -> Tree:
        """Its tree for a sentence."""
        return self._parser.tree(self._species.sentence(number))

    def learn(self, shared: Substructure) -> int:
        """Count the tree once more, at most once a round. A tree that it never saw is news."""
        unseen = self._tree_weights[shared.number] == 0
        self._tree_weights[shared.number] = self._before[shared.number] + 1
        return int(unseen)

    def genes(self) -> Genes:
        """What it knows after training."""
        return self._train(self._tree_weights)
