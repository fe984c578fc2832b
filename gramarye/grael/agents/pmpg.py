"""Agents that are PMPGs, as in the paper: a PCFG agent with a memory of subtrees besides."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.pcfg import PcfgAgents, PcfgListener
from gramarye.grael.agents.species import uniform_crossover
from gramarye.grael.games import Listener, Substructure
from gramarye.grael.noisy_channel import Production
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.archive import checked_weights
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.pmpg.memory import Memory
from gramarye.treebank.pmpg.parser import Pmpg
from gramarye.treebank.trees import Tree


class PmpgAgents(PcfgAgents):
    """An agent also has its count of each subtree of the treebank."""

    parser_class = Pmpg

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        self.memory, self.subtree_of_node = Memory.of(self.bank)

    def newborn(self, tree_weights: Array, random: Generator) -> Genes:
        """The counts of the rules and the subtrees in its trees."""
        seen = np.bincount(self.subtree_of_node, self.bank.by_node(tree_weights)).astype(np.float32)
        return {**super().newborn(tree_weights, random), "seen": seen}

    def _crossed(self, first: Genes, second: Genes, from_second: Array) -> Genes:
        seen = uniform_crossover(first["seen"], second["seen"], from_second[self.memory.symbols])
        return {**super()._crossed(first, second, from_second), "seen": seen}

    def listener(self, genes: Genes) -> Listener:
        """It learns within the game."""
        return PmpgListener(self, genes)

    def parser(self, genes: Genes) -> Pmpg:
        """Its PMPG."""
        seen = checked_weights(genes["seen"], (self.memory.size,))
        return Pmpg(self.pcfg(genes), self.memory, seen)

    def committee(self, members: Sequence[Genes]) -> Parser:
        """One PMPG with the agents' mean counts."""
        seen = sum(genes["seen"] for genes in members) / len(members)
        return self.parser({**self._pooled(members), "seen": seen})

    def with_mutants(self, mutants: Sequence[Production]) -> Self:
        """The species with more rules, of which the memory holds no example."""
        species = super().with_mutants(mutants)
        species.memory = Memory(species.grammar, self.memory.subtrees)
        return species


class PmpgListener(PcfgListener):
    """After a lost game, it also remembers every subtree of the shared substructure."""

    def __init__(self, species: PmpgAgents, genes: Genes) -> None:
        super().__init__(species, genes)
        self.subtree_of_node, self.pmpg = species.subtree_of_node, species.parser(genes)
        self.pcfg = self.pmpg.pcfg

    def _derivation(self, number: int) -> Array:
        return self.pmpg.derivation(self.species.sentence(number), self.species.tokens(number))

    def learn(self, shared: Substructure) -> int:
        """Count the subtrees, and then the rules."""
        subtrees = self.subtree_of_node[self._heard(shared)]
        self.pmpg.remember(subtrees, self.species.settings.emphasis)
        return super().learn(shared)

    def genes(self) -> Genes:
        """Its counts of rules and of subtrees."""
        return {**super().genes(), "seen": self.pmpg.seen}
