"""The contract of a kind of agent: how one is born, crossed, plays and parses."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.random import Generator

from gramarye.base.errors import InputError
from gramarye.grael.games import Listener
from gramarye.grael.noisy_channel import NoisyChannel, Production
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree
from gramarye.treebank.voting import Vote

#: The fittest agents that sit on a committee.
_COMMITTEE = 16


class Species(ABC):
    """A kind of agent over a treebank. Its methods are pure, and run side by side."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        self.trees, self.settings = trees, settings

    def sentence(self, number: int) -> InputSentence:
        """A tree's words and tags."""
        return InputSentence.of(self.trees[number])

    @abstractmethod
    def newborn(self, tree_weights: Array, random: Generator) -> Genes:
        """An agent that has seen each tree so many times."""

    @abstractmethod
    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """A child of two agents."""

    @abstractmethod
    def listener(self, genes: Genes) -> Listener:
        """An agent that can play. It must leave ``genes`` as they are."""

    @abstractmethod
    def parser(self, genes: Genes) -> Parser:
        """An agent as a parser."""

    def committee(self, members: Sequence[Genes]) -> Parser:
        """Agents, the fittest first, as one parser."""
        return Vote([self.parser(genes) for genes in members[:_COMMITTEE]])

    def baseline(self, random: Generator) -> Parser:
        """The same parser, trained directly."""
        return self.parser(self.newborn(np.ones(len(self.trees)), random))

    def size(self, genes: Genes) -> float:
        """How much an agent holds."""
        return sum(int(np.count_nonzero(v)) for v in genes.values() if isinstance(v, np.ndarray))

    def effort(self, genes: Genes) -> float:
        """The work that its parses take. It is counted, since a clock would not repeat itself."""
        return self.size(genes)

    # A kind of agent takes part in GRAEL-2 by replacing the four methods of mutation below.

    def channel(self) -> NoisyChannel:
        """The channel through which its agents mishear rules."""
        raise InputError("discover takes agents that hold flat rules, such as pcfg or pmpg")

    def with_mutants(self, mutants: Sequence[Production]) -> Self:
        """The species whose agents can also hold some misheard rules."""
        return self

    def mutated(self, genes: Genes, heard: Sequence[Production]) -> Genes:
        """An agent that has taken in the rules that it misheard in a round."""
        return genes

    def mutants_held(self, genes: Genes) -> list[Production]:
        """The misheard rules that an agent holds."""
        return []


def uniform_crossover(first: Array, second: Array, from_second: Array) -> Array:
    """Each count from the parent that is chosen for it. What only one parent knows is kept."""
    chosen, other = np.where(from_second, second, first), np.where(from_second, first, second)
    return np.where(chosen > 0, chosen, other)
