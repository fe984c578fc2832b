"""What one agent does in a society: be born, play a round of games, and be tested.

Each of these tasks is pure and has its own random numbers, so it may run anywhere, in any order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.grael.agents.species import Species
from gramarye.grael.games import Game, play
from gramarye.grael.noisy_channel import NoisyChannel, Production
from gramarye.grael.records import Agent, Genes
from gramarye.grael.settings import Settings
from gramarye.treebank.evaluation.parseval import BracketCounts, Score
from gramarye.treebank.evaluation.scoring import score_sentence
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import seeded_generator
from gramarye.treebank.trees import Bracket, Tree

#: What random numbers are drawn for.
_DEAL, _BIRTH, _GAMES, _CHILD, _SAMPLE = range(5)
#: The agents share this many validation parses in a round, but each has at least a few.
_VALIDATIONS, _FEW = 8000, 100


@dataclass(frozen=True)
class RoundResult:
    """An agent after a round, with what it misheard and how it did."""

    agent: Agent
    heard: list[Production]
    games: int
    game_f1: float | None
    #: The labelled brackets of each of its validation parses.
    parses: list[tuple[Bracket, ...]]
    size: float
    effort: float


@dataclass(frozen=True)
class Environment:
    """All that stays the same while a round lasts."""

    species: Species
    validation: Sequence[Tree]
    #: Whether trees are scored as unlabelled spans.
    spans: bool = False
    channel: NoisyChannel | None = None

    @property
    def settings(self) -> Settings:
        """The society's settings."""
        return self.species.settings

    def fitness_trees(self) -> Sequence[Tree]:
        """The sample of the validation trees that measures fitness."""
        size = max(_FEW, _VALIDATIONS // self.settings.agents)
        order = seeded_generator(self.settings.seed, _SAMPLE).permutation(len(self.validation))
        return [self.validation[at] for at in sorted(order[:size])]

    def score(self, gold: Sequence[Tree], parses: Iterable[Tree]) -> Score:
        """Parses against trees."""
        pairs = zip(gold, parses, strict=True)
        return Score([score_sentence(right, parse, spans=self.spans) for right, parse in pairs])

    def founder(self, slot: int) -> Agent:
        """An agent that knows the trees that were dealt to its slot, and some of the others."""
        random = seeded_generator(self.settings.seed, _BIRTH, slot)
        owners = deal(len(self.species.trees), self.settings)
        known = (owners == slot) | (random.random(len(owners)) < self.settings.overlap)
        genes = self.species.newborn(known.astype(float), random)
        return Agent(number=slot, slot=slot, born=0, parents=[], genes=genes)

    def child(self, birth: tuple[int, Genes, Genes]) -> Genes:
        """The genes of a child, from its number and its parents' genes."""
        number, first, second = birth
        cross = self.settings.crossover or self.species.cross
        return cross(first, second, seeded_generator(self.settings.seed, _CHILD, number))

    def play_round(self, number: int, mutation: float, agent: Agent) -> RoundResult:
        """An agent's games in a round, and then its test on the validation trees."""
        species, settings = self.species, self.settings
        agent, games = self._listen(number, mutation, agent)
        gold, parser = self.fitness_trees(), species.parser(agent.genes)
        parses = []
        for tree in gold:
            time_left()
            parses.append(parser.tree(InputSentence.of(tree)))
        effort_counts = settings.speed_weight or settings.fitness
        return RoundResult(
            replace(agent, validation_f1=self.score(gold, parses).f1),
            heard=[rule for g in games for part in g.shared for rule in part.misheard.values()],
            games=len(games),
            game_f1=_first_attempts(games).f1 if games else None,
            parses=[parse.brackets for parse in parses],
            size=species.size(agent.genes),
            effort=species.effort(agent.genes) if effort_counts else 1,
        )

    def _listen(self, number: int, mutation: float, agent: Agent) -> tuple[Agent, list[Game]]:
        """An agent after the games of a round, and those games."""
        said = self._sentences_for(number, agent.slot)
        if not said:
            return agent, []
        mishear = None
        if self.channel and mutation:
            noise = Random(f"{self.settings.seed} {number} {agent.slot}")
            mishear = partial(self.channel.heard, mutation, noise)
        listener, idle, games = self.species.listener(agent.genes), agent.idle, []
        for at in said:
            time_left()
            game = play(self.species.trees[at], at, listener, self.settings.attempts, mishear)
            idle = 0 if game.new_rules else idle + 1
            games.append(game)
        return replace(agent, genes=listener.genes(), idle=idle), games

    def _sentences_for(self, number: int, slot: int) -> list[int]:
        """The sentences that other agents put to a listener in a round. Round 0 has none."""
        trees, settings = self.species.trees, self.settings
        longest = min(settings.longest, limits.PARSED_WORDS)
        short = np.array([len(tree.words) <= longest for tree in trees])
        others = np.flatnonzero((deal(len(trees), settings) != slot) & short)
        if number == 0 or not len(others):
            return []
        shuffled = seeded_generator(settings.seed, _GAMES, number, slot).permutation(others)
        return [int(at) for at in np.resize(shuffled, settings.games)]


def _first_attempts(games: Sequence[Game]) -> BracketCounts:
    """The brackets of a listener's parses before any correction."""
    totals = BracketCounts(matched=0, gold=0, test=0)
    for game in games:
        right, first = set(game.correct.brackets), set(game.parses[0].brackets)
        totals.matched += len(right & first)
        totals.gold += len(right)
        totals.test += len(first)
    return totals


def deal(trees: int, settings: Settings) -> Array:
    """The slot that each tree is dealt to (De Pauw 2003, section 3)."""
    return seeded_generator(settings.seed, _DEAL).permutation(trees) % settings.agents
