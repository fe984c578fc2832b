"""Agents that are latent grammars over one shared coarse grammar."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from gramarye.grael.games import Listener
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.grael.species import Species, Student, mixed_times
from gramarye.treebank.arrays import Array
from gramarye.treebank.bank import Bank
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.reranking import Latent
from gramarye.treebank.splitting import Trainer, cycles_for
from gramarye.treebank.states import Annotation
from gramarye.treebank.training import binarisation
from gramarye.treebank.trees import Tree

#: Rounds of EM after a round of games, and for a child.
_STUDY, _CHILDHOOD = 5, 20


class LatentAgents(Species):
    """An agent's genes are its annotation, and how often it counts each tree."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        super().__init__(trees, settings)
        bank = Bank(trees, binarisation("latent", trees, settings.vertical, settings.horizontal))
        self.trainer, self.coarse = Trainer(bank), Pcfg(bank.grammar, bank.weights())
        self.cycles = cycles_for(bank) if settings.cycles is None else settings.cycles

    def _annotation(self, genes: Genes) -> Annotation:
        return Annotation.restored(self.trainer.classes, genes)

    def newborn(self, times: Array, random: Generator) -> Genes:
        """A grammar from its own seed and its own trees."""
        return {"times": times, **self.trainer.trained(times, self.cycles, random).state()}

    def _studied(self, annotation: Annotation, times: Array, rounds: int) -> Genes:
        return {"times": times, **self.trainer.improved(annotation, times, rounds).state()}

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """Each symbol has the states of one parent, and each tree the weight that one gives it."""
        times = mixed_times(first, second, random)
        choice = random.random(len(first["states"])) < 0.5
        parents = self._annotation(first), self._annotation(second)
        return self._studied(self.trainer.crossed(parents, choice, times), times, _CHILDHOOD)

    def listener(self, genes: Genes) -> Listener:
        """It goes on with EM after each round, with more weight on the games that it lost."""
        return Student(
            self, genes, lambda times: self._studied(self._annotation(genes), times, _STUDY)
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
