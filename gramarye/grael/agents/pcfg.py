"""Agents that are PCFGs. All weigh one shared table of rules, each by its own counts."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from gramarye.grael.agents.species import Species, uniform_crossover
from gramarye.grael.games import Listener, Substructure
from gramarye.grael.noisy_channel import NoisyChannel, Production
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.archive import checked_weights
from gramarye.treebank.kernels.arrays import WORD, Array, TagLattice
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg.consensus import Consensus
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.pcfg.rules import RuleCounts, RuleTableBuilder
from gramarye.treebank.training import Trainable
from gramarye.treebank.trees import Tree


class PcfgAgents(Species):
    """An agent's genes are its count of each rule, so learning is a few additions."""

    parser_class: ClassVar[type[Trainable]] = Pcfg

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        self.bank = self.parser_class.binarised(trees, settings.training())
        self.grammar = self.bank.grammar
        #: The rules that the noisy channel has made, each with its binary rules.
        self.mutants: dict[Production, list[int]] = {}
        self._tokens: dict[int, TagLattice] = {}

    def tokens(self, number: int) -> TagLattice:
        """A sentence of the treebank as the chart takes it."""
        if number not in self._tokens:
            self._tokens[number] = self.grammar.lexicon.tokens(self.sentence(number))
        return self._tokens[number]

    def newborn(self, tree_weights: Array, random: Generator) -> Genes:
        """The counts of the rules in its trees."""
        return {"counts": self.bank.rule_counts(tree_weights).counts}

    def rule_counts(self, genes: Genes) -> RuleCounts:
        """An agent's own copy of its counts. The table may have grown since it was born."""
        return RuleCounts(self.grammar.table, checked_weights(genes["counts"], (-1,)))

    def pcfg(self, genes: Genes) -> Pcfg:
        """An agent's PCFG. Of the misheard rules in the table, it has heard only a few."""
        weights = self.rule_counts(genes)
        used = weights.counts > 0
        used[: len(self.bank.grammar.table.rules)] = True
        return Pcfg(self.grammar, weights, None if used.all() else used)

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """Each symbol's rules are weighed as one parent or the other weighs them."""
        table = self.grammar.table
        from_second = random.random(len(table.symbols)) < 0.5
        return self._crossed(first, second, from_second)

    def _crossed(self, first: Genes, second: Genes, from_second: Array) -> Genes:
        one, other = self.rule_counts(first).counts, self.rule_counts(second).counts
        return {"counts": uniform_crossover(one, other, from_second[self.grammar.table.parent])}

    def listener(self, genes: Genes) -> Listener:
        """It learns within the game."""
        return PcfgListener(self, genes)

    def parser(self, genes: Genes) -> Parser:
        """Its PCFG."""
        return self.pcfg(genes)

    def committee(self, members: Sequence[Genes]) -> Parser:
        """One grammar with the agents' mean counts, whose parses vote on each bracket."""
        return Consensus(self.grammar, self.rule_counts(self._pooled(members)))

    def _pooled(self, members: Sequence[Genes]) -> Genes:
        return {"counts": sum(self.rule_counts(genes).counts for genes in members) / len(members)}

    def effort(self, genes: Genes) -> float:
        """The size of its charts for a few sentences."""
        pcfg = self.pcfg(genes)
        short = [n for n, tree in enumerate(self.trees[:200]) if len(tree.words) <= 40]
        return sum(pcfg.chart_size(self.tokens(number)) for number in short[:20])

    def channel(self) -> NoisyChannel:
        """The channel for its treebank's rules."""
        return NoisyChannel(self.trees, self.grammar.table.binarisation)

    def mutants_held(self, genes: Genes) -> list[Production]:
        """The misheard rules of which it has every binary part."""
        counts = self.rule_counts(genes).counts
        return [mutant for mutant, rules in self.mutants.items() if counts[rules].all()]

    def with_mutants(self, mutants: Sequence[Production]) -> Self:
        """The species with more rules in its table."""
        species, table = copy(self), self.grammar.table
        builder, species.mutants = RuleTableBuilder(table), dict(self.mutants)
        for production in mutants:
            if production not in species.mutants:
                species.mutants[production] = production.rules(table.binarisation, builder)
        species.grammar = replace(self.grammar, table=builder.table(table.binarisation))
        return species

    def mutated(self, genes: Genes, heard: Sequence[Production]) -> Genes:
        """An agent that has taken in the rules that it misheard.

        A new rule counts each time. One of the treebank's is only learned, to keep their balance.
        """
        counts = self.rule_counts(genes).counts
        rules = np.array([rule for each in heard for rule in self.mutants[each]], int)
        np.add.at(counts, rules[rules >= len(self.bank.grammar.table.rules)], 1)
        counts[rules] = np.maximum(counts[rules], 1)
        return {**genes, "counts": counts}


class PcfgListener(Listener):
    """After a lost game, it adds the rules of the shared substructure to its counts at once."""

    def __init__(self, species: PcfgAgents, genes: Genes) -> None:
        self.species, self.pcfg = species, species.pcfg(genes)

    def _derivation(self, number: int) -> Array:
        return self.pcfg.viterbi(self.species.tokens(number))

    def parse(self, number: int) -> Tree:
        """Its tree for a sentence."""
        return self.pcfg.tree_of(self.species.sentence(number), self._derivation(number))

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
        """A new rule counts once, and a known one by the settings' ``emphasis``."""
        weights, rules = self.pcfg.weights, self.species.bank.rule[self._heard(shared)]
        rules = rules[rules != WORD]
        new = weights.counts[rules] == 0
        weights.add(rules, np.where(new, 1, self.species.settings.emphasis))
        return len(set(rules[new].tolist()))

    def genes(self) -> Genes:
        """Its counts."""
        return {"counts": self.pcfg.weights.counts}
