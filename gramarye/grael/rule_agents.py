"""Agents that weigh one shared table of rules: PCFGs, and PMPGs with a memory besides."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.random import Generator

from gramarye.grael.channel import Production
from gramarye.grael.games import Listener, Substructure
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.grael.species import Species, either
from gramarye.treebank import archive
from gramarye.treebank.arrays import WORD, Array, Tokens
from gramarye.treebank.bank import Bank
from gramarye.treebank.consensus import Consensus
from gramarye.treebank.memory import Memory
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.reranking import Pmpg
from gramarye.treebank.rules import Numbering, Weights
from gramarye.treebank.training import binarisation
from gramarye.treebank.trees import Tree


class PcfgAgents(Species):
    """An agent's genes are its count of each rule, so learning is a few additions."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        self.bank = Bank(
            trees, binarisation(settings.model, trees, settings.vertical, settings.horizontal)
        )
        self.grammar = self.bank.grammar
        #: The rules that the noisy channel has made, each with its binary rules.
        self.mutants: dict[Production, list[int]] = {}
        self._tokens: dict[int, Tokens] = {}

    def tokens(self, number: int) -> Tokens:
        """A sentence of the treebank as the chart takes it."""
        if number not in self._tokens:
            self._tokens[number] = self.grammar.lexicon.tokens(self.sentence(number))
        return self._tokens[number]

    def newborn(self, times: Array, random: Generator) -> Genes:
        """The counts of the rules in its trees."""
        return {"counts": self.bank.weights(times).counts}

    def weights(self, genes: Genes) -> Weights:
        """An agent's own copy of its weights. The table may have grown since it was born."""
        return Weights(self.grammar.table, archive.weights(genes["counts"], (-1,)))

    def pcfg(self, genes: Genes) -> Pcfg:
        """An agent's PCFG. Of the misheard rules in the table, it has heard only a few."""
        weights = self.weights(genes)
        used = weights.counts > 0
        used[: len(self.bank.grammar.table.rules)] = True
        return Pcfg(self.grammar, weights, None if used.all() else used)

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """Each symbol's rules are weighed as one parent or the other weighs them."""
        table = self.grammar.table
        choice = random.random(len(table.symbols)) < 0.5
        return self._crossed(first, second, choice)

    def _crossed(self, first: Genes, second: Genes, choice: Array) -> Genes:
        one, other = self.weights(first).counts, self.weights(second).counts
        return {"counts": either(one, other, choice[self.grammar.table.parent])}

    def listener(self, genes: Genes) -> Listener:
        """It learns within the game."""
        return _PcfgListener(self, genes)

    def parser(self, genes: Genes) -> Parser:
        """Its PCFG."""
        return self.pcfg(genes)

    def committee(self, members: Sequence[Genes]) -> Parser:
        """One grammar with the agents' mean counts, whose parses vote on each bracket."""
        return Consensus(self.grammar, self.weights(self._pooled(members)))

    def _pooled(self, members: Sequence[Genes]) -> Genes:
        return {"counts": sum(self.weights(genes).counts for genes in members) / len(members)}

    def effort(self, genes: Genes) -> float:
        """The size of its charts for a few sentences."""
        pcfg = self.pcfg(genes)
        short = [n for n, tree in enumerate(self.trees[:200]) if len(tree.words) <= 40][:20]
        return sum(pcfg.effort(self.tokens(number)) for number in short)

    def extended(self, heard: Sequence[Production]) -> Self:
        """The species with more rules in its table."""
        species, table = copy(self), self.grammar.table
        numbering, species.mutants = Numbering(table), dict(self.mutants)
        for production in heard:
            if production not in species.mutants:
                species.mutants[production] = production.rules(table.binarisation, numbering)
        species.grammar = replace(self.grammar, table=numbering.table(table.binarisation))
        return species

    def told(self, genes: Genes, heard: Sequence[Production]) -> Genes:
        """An agent that has taken in the rules that it misheard.

        A new rule counts each time. One of the treebank's is only learned, to keep their balance.
        """
        counts = self.weights(genes).counts
        rules = np.array([rule for each in heard for rule in self.mutants[each]], int)
        np.add.at(counts, rules[rules >= len(self.bank.grammar.table.rules)], 1)
        counts[rules] = np.maximum(counts[rules], 1)
        return {**genes, "counts": counts}


class _PcfgListener(Listener):
    def __init__(self, species: PcfgAgents, genes: Genes) -> None:
        self.species, self.pcfg = species, species.pcfg(genes)

    def _nodes(self, number: int) -> Array:
        return self.pcfg.viterbi(self.species.tokens(number))

    def parse(self, number: int) -> Tree:
        return self.pcfg.built(self.species.sentence(number), self._nodes(number))

    def _heard(self, shared: Substructure) -> Array:
        """The treebank's nodes that came through as they were said."""
        bank, inside = self.species.bank, shared.brackets
        first, last = bank.first[shared.number : shared.number + 2]
        owners = bank.bracket[first:last]
        heard = (inside.start <= owners) & (owners < inside.stop)
        for bracket in shared.misheard:
            heard &= owners != bracket
        nodes: Array = first + np.flatnonzero(heard)
        return nodes

    def learn(self, shared: Substructure) -> int:
        weights, rules = self.pcfg.weights, self.species.bank.rule[self._heard(shared)]
        rules = rules[rules != WORD]
        new = weights.counts[rules] == 0
        weights.add(rules, np.where(new, 1, self.species.settings.emphasis))
        return len(set(rules[new].tolist()))

    def genes(self) -> Genes:
        return {"counts": self.pcfg.weights.counts}


class PmpgAgents(PcfgAgents):
    """An agent also has its count of each subtree of the treebank."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        self.memory, subtrees = Memory.of(self.bank)
        #: The place in the memory of each node's subtree.
        self.places = np.argsort(self.memory.order)[subtrees]

    def newborn(self, times: Array, random: Generator) -> Genes:
        """The counts of the rules and the subtrees in its trees."""
        seen = np.bincount(self.places, self.bank.by_node(times)).astype(np.float32)
        return {**super().newborn(times, random), "seen": seen}

    def _crossed(self, first: Genes, second: Genes, choice: Array) -> Genes:
        seen = either(first["seen"], second["seen"], choice[self.memory.symbols])
        return {**super()._crossed(first, second, choice), "seen": seen}

    def listener(self, genes: Genes) -> Listener:
        """It learns within the game."""
        return _PmpgListener(self, genes)

    def parser(self, genes: Genes) -> Pmpg:
        """Its PMPG."""
        seen = archive.weights(genes["seen"], (self.memory.size,))
        return Pmpg(self.pcfg(genes), self.memory, seen)

    def committee(self, members: Sequence[Genes]) -> Parser:
        """One PMPG with the agents' mean counts."""
        seen = sum(genes["seen"] for genes in members) / len(members)
        return self.parser({**self._pooled(members), "seen": seen})

    def extended(self, heard: Sequence[Production]) -> Self:
        """The species with more rules, of which the memory holds no example."""
        species = super().extended(heard)
        species.memory = Memory(species.grammar, self.memory.subtrees)
        return species


class _PmpgListener(_PcfgListener):
    def __init__(self, species: PmpgAgents, genes: Genes) -> None:
        super().__init__(species, genes)
        self.places, self.pmpg = species.places, species.parser(genes)
        self.pcfg = self.pmpg.pcfg

    def _nodes(self, number: int) -> Array:
        return self.pmpg.nodes(self.species.sentence(number), self.species.tokens(number))

    def learn(self, shared: Substructure) -> int:
        self.pmpg.remember(self.places[self._heard(shared)], self.species.settings.emphasis)
        return super().learn(shared)

    def genes(self) -> Genes:
        return {**super().genes(), "seen": self.pmpg.seen}
