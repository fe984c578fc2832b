"""What one agent does in one round. Each task is pure, and has its own random numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.grael.channel import Channel, Production
from gramarye.grael.games import play
from gramarye.grael.records import Agent, Genes
from gramarye.grael.settings import Settings
from gramarye.grael.species import Species
from gramarye.treebank.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.scores import Counts, Score
from gramarye.treebank.scoring import measure
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.training import generator
from gramarye.treebank.trees import Tree

_DEAL, _BIRTH, _GAMES, _CHILD, _SAMPLE = range(5)
#: The agents share this many validation parses in a round, but each has at least a few.
_VALIDATIONS, _FEW = 8000, 100


@dataclass(frozen=True)
class Report:
    """An agent after its games, with what it misheard and how it did."""

    agent: Agent
    heard: list[Production]
    games: int
    game_f1: float | None
    parses: list[int]
    size: float
    effort: float


@dataclass(frozen=True)
class World:
    """All that stays the same while a round lasts."""

    species: Species
    validation: Sequence[Tree]
    #: Whether trees are scored as unlabelled spans.
    spans: bool = False
    channel: Channel | None = None

    @property
    def settings(self) -> Settings:
        """The society's settings."""
        return self.species.settings

    def sample(self) -> Sequence[Tree]:
        """The validation trees that measure fitness."""
        size = max(_FEW, _VALIDATIONS // self.settings.agents)
        order = generator(self.settings.seed, _SAMPLE).permutation(len(self.validation))
        return [self.validation[at] for at in sorted(order[:size])]

    def score(self, gold: Sequence[Tree], parses: Sequence[Tree]) -> Score:
        """Parses against trees."""
        return Score([measure(*pair, spans=self.spans) for pair in zip(gold, parses, strict=True)])

    def born(self, slot: int) -> Agent:
        """A founder, who knows the trees that were dealt to it and some of the others."""
        random = generator(self.settings.seed, _BIRTH, slot)
        owners = deal(len(self.species.trees), self.settings)
        known = (owners == slot) | (random.random(len(owners)) < self.settings.overlap)
        return Agent(slot, slot, 0, [], self.species.newborn(known.astype(float), random))

    def child(self, task: tuple[int, Genes, Genes]) -> Genes:
        """The genes of the child with a given number."""
        cross = self.settings.crossover or self.species.cross
        return cross(task[1], task[2], generator(self.settings.seed, _CHILD, task[0]))

    def _said(self, number: int, slot: int) -> list[int]:
        """The sentences that other agents put to a listener in a round."""
        trees, settings = self.species.trees, self.settings
        random = generator(settings.seed, _GAMES, number, slot)
        longest = min(settings.longest, limits.PARSED_WORDS)
        short = np.array([len(tree.words) <= longest for tree in trees])
        others = np.flatnonzero((deal(len(trees), settings) != slot) & short)
        return [
            *map(int, np.resize(random.permutation(others), settings.games if len(others) else 0))
        ]

    def live(self, number: int, mutation: float, agent: Agent) -> Report:
        """An agent's games in a round, and then its test on the validation trees."""
        species, settings = self.species, self.settings
        said, heard, totals = self._said(number, agent.slot) if number else [], [], Counts(0, 0, 0)
        if said:
            noise = Random(f"{settings.seed} {number} {agent.slot}")
            channel = (
                partial(self.channel.heard, mutation, noise) if self.channel and mutation else None
            )
            listener, idle = species.listener(agent.genes), agent.idle
            for sentence in said:
                time_left()
                game = play(species.trees[sentence], sentence, listener, settings.attempts, channel)
                idle = 0 if game.new_rules else idle + 1
                heard += [rule for part in game.shared for rule in part.misheard.values()]
                right, first = set(game.correct.brackets), set(game.parses[0].brackets)
                totals.matched += len(right & first)
                totals.gold += len(right)
                totals.test += len(first)
            agent = replace(agent, genes=listener.genes(), idle=idle)
        gold = self.sample()
        parses = parsed(species.parser(agent.genes), gold)
        agent = replace(agent, validation_f1=self.score(gold, parses).f1)
        shapes = [hash(tuple(bracket[1:] for bracket in tree.brackets)) for tree in parses]
        effort = species.effort(agent.genes) if settings.speed_weight or settings.fitness else 1
        game_f1 = totals.f1 if said else None
        return Report(agent, heard, len(said), game_f1, shapes, species.size(agent.genes), effort)


def deal(trees: int, settings: Settings) -> Array:
    """The slot that each tree is dealt to."""
    return generator(settings.seed, _DEAL).permutation(trees) % settings.agents


def parsed(parser: Parser, trees: Sequence[Tree]) -> list[Tree]:
    """A parser's trees for the words and tags of others."""
    return [parser.tree(Sentence(tree.words, tree.tags)) for tree in trees if time_left()]
