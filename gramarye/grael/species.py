"""What a society needs to know about the kind of parser that its agents are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from gramarye.grael.games import Listener, Substructure
from gramarye.grael.records import Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Tree
from gramarye.treebank.voting import Vote

#: The fittest agents that sit on a committee.
COMMITTEE = 16


class Species(ABC):
    """A kind of agent over a treebank. Its methods are pure, and run side by side."""

    def __init__(self, trees: Sequence[Tree], settings: Settings) -> None:
        self.trees, self.settings = trees, settings

    def sentence(self, number: int) -> Sentence:
        """A tree's words and tags."""
        return Sentence(self.trees[number].words, self.trees[number].tags)

    @abstractmethod
    def newborn(self, times: Array, random: Generator) -> Genes:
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
        return Vote([self.parser(genes) for genes in members[:COMMITTEE]])

    def baseline(self, random: Generator) -> Parser:
        """The same parser, trained directly."""
        return self.parser(self.newborn(np.ones(len(self.trees)), random))

    def size(self, genes: Genes) -> float:
        """How much an agent holds."""
        return sum(int(np.count_nonzero(v)) for v in genes.values() if isinstance(v, np.ndarray))

    def effort(self, genes: Genes) -> float:
        """The work that its parses take. It is counted, since a clock would not repeat itself."""
        return self.size(genes)


def either(first: Array, second: Array, choice: Array) -> Array:
    """Uniform crossover of counts. What only one parent knows is kept."""
    chosen, other = np.where(choice, second, first), np.where(choice, first, second)
    return np.where(chosen > 0, chosen, other)


def mixed_times(first: Genes, second: Genes, random: Generator) -> Array:
    """How often a child counts each tree: as one parent does, or as the other."""
    one, other = np.asarray(first["times"]), np.asarray(second["times"])
    return np.where(random.random(len(one)) < 0.5, one, other)


class Student(Listener):
    """Notes the trees of the games that it loses, and studies them once the round is over."""

    def __init__(self, species: Species, genes: Genes, study: Callable[[Array], Genes]) -> None:
        self._species, self._parser, self._study = species, species.parser(genes), study
        self._known, self._times = genes["times"], genes["times"].copy()

    def parse(self, number: int) -> Tree:
        """Its tree for a sentence."""
        return self._parser.tree(self._species.sentence(number))

    def learn(self, shared: Substructure) -> int:
        """Count the tree once more, at most once a round. A tree that it never saw is news."""
        unseen = self._times[shared.number] == 0
        self._times[shared.number] = self._known[shared.number] + 1
        return int(unseen)

    def genes(self) -> Genes:
        """What it knows after its studies."""
        return self._study(self._times)


class Retrained(Species):
    """Agents for any function from trees to a parser. Their genes say which trees they hold."""

    def newborn(self, times: Array, random: Any = None) -> Genes:
        """An agent that holds each tree so many times."""
        return {"times": times}

    def cross(self, first: Genes, second: Genes, random: Generator) -> Genes:
        """A mix of the parents' trees."""
        return {"times": mixed_times(first, second, random)}

    def listener(self, genes: Genes) -> Listener:
        """It is trained again after each round."""
        return Student(self, genes, self.newborn)

    def parser(self, genes: Genes) -> Parser:
        """The user's parser for its trees."""
        held = np.repeat(np.arange(len(self.trees)), genes["times"].astype(int))
        parser: Parser = self.settings.model([self.trees[number] for number in held.tolist()])
        return parser
