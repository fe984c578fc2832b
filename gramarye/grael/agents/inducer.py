"""Agents that parse with the inducer itself: GRAEL-3AB-2 (De Pauw 2003, section 6)."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.species import Species, uniform_crossover
from gramarye.grael.games import Listener, Substructure
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.archive import checked_weights
from gramarye.treebank.induction.inducer import Inducer
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.trees import Tree


class InducerAgents(Species):
    """An agent's genes are the counts that it induced from its own sentences, and has added to."""

    def __init__(self, trees: Sequence[Tree], settings: Settings, inducer: Inducer) -> None:
        super().__init__(trees, settings)
        self.inducer = inducer

    def newborn(self, tree_weights: Array, random: Generator) -> Genes:
        """The inducer's counts for its sentences."""
        own = [self.sentence(number) for number in np.flatnonzero(tree_weights).tolist()]
        return {"counts": self.inducer.fitted(own).counts}

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """The counts for each pair of classes are those of one parent."""
        from_second = random.random(self.inducer.counts.shape[-2:]) < 0.5
        return {"counts": uniform_crossover(first["counts"], second["counts"], from_second)}

    def listener(self, genes: Genes) -> Listener:
        """It learns within the game."""
        return InducerListener(self, self.parser(genes))

    def parser(self, genes: Genes) -> Inducer:
        """The inducer with its counts."""
        counts = checked_weights(genes["counts"], self.inducer.counts.shape)
        return self.inducer.with_counts(counts.astype(float))

    def baseline(self, random: Generator) -> Inducer:
        """The inducer on all the sentences."""
        return self.inducer


class InducerListener(Listener):
    """After a lost game, it adds the counts of the shared substructure's words and spans."""

    def __init__(self, species: Species, inducer: Inducer) -> None:
        self.species, self.inducer = species, inducer

    def parse(self, number: int) -> Tree:
        return self.inducer.tree(self.species.sentence(number))

    def learn(self, shared: Substructure) -> int:
        known = np.count_nonzero(self.inducer.counts)
        self.inducer.observe(shared.whole, *shared.span)
        return int(np.count_nonzero(self.inducer.counts) - known)

    def genes(self) -> Genes:
        return {"counts": self.inducer.counts}
