"""Agents that are latent grammars over one shared PCFG. Their committee is their product."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.batch import TREE_WEIGHTS, BatchListener, mixed_tree_weights
from gramarye.grael.agents.species import Species
from gramarye.grael.games import Listener
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.crossover import crossed
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.latent.split_merge import SplitMerge
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.trees import Tree

#: Rounds of EM after a round of games, and for a child.
_AFTER_GAMES, _AFTER_BIRTH = 5, 20


class LatentAgents(Species):
    """An agent's genes are its annotation, and how often it counts each tree."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        bank = Latent.binarised(trees, settings.training())
        self.trainer, self.coarse = SplitMerge(bank), Pcfg.of(bank)

    def _annotation(self, genes: Genes) -> Annotation:
        return Annotation.restored(self.trainer.classes, genes)

    def newborn(self, tree_weights: Array, random: Generator) -> Genes:
        """A grammar from its own seed and its own trees."""
        annotation = self.trainer.trained(tree_weights, self.settings.cycles, random)
        return {TREE_WEIGHTS: tree_weights, **annotation.state()}

    def _after_em(self, annotation: Annotation, tree_weights: Array, rounds: int) -> Genes:
        return {
            TREE_WEIGHTS: tree_weights,
            **self.trainer.em(annotation, tree_weights, rounds).state(),
        }

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """Each symbol has the states of one parent, and each tree the weight that one gives it."""
        tree_weights = mixed_tree_weights(first, second, random)
        from_second = random.random(len(first["states"])) < 0.5
        parents = self._annotation(first), self._annotation(second)
        return self._after_em(
            crossed(self.trainer, parents, from_second, tree_weights), tree_weights, _AFTER_BIRTH
        )

    def listener(self, genes: Genes) -> Listener:
        """It goes on with EM after each round, with more weight on the games that it lost."""
        return BatchListener(
            self,
            genes,
            lambda tree_weights: self._after_em(
                self._annotation(genes), tree_weights, _AFTER_GAMES
            ),
        )

    def parser(self, genes: Genes) -> Parser:
        """Its latent grammar."""
        return self.committee([genes])

    def committee(self, members: Sequence[Genes]) -> Parser:
        """The product of the agents' grammars."""
        return Latent(self.coarse, [self._annotation(genes) for genes in members])

    def size(self, genes: Genes) -> float:
        """Its annotated rules that are in use."""
        return int(np.count_nonzero(genes["counts"] > 0.01))

    def effort(self, genes: Genes) -> float:
        """The multiplications that the treebank's trees take."""
        return float(self.coarse.weights.counts @ genes["states"][self.coarse.table.array].prod(1))
