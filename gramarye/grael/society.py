"""A society from its founding to its halt (De Pauw 2003, sections 3 and 4.1).

In each round the agents breed, play their games, take in what they misheard, and get a fitness.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from statistics import fmean

from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.grael import selection
from gramarye.grael.checkpoint import Checkpoint, History
from gramarye.grael.environment import Environment, RoundResult
from gramarye.grael.noisy_channel import Production
from gramarye.grael.records import Agent, Performance, Round
from gramarye.treebank.evaluation.parseval import Score
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree

#: Seconds between checkpoints while the founders are trained. No result depends on it.
_FOUNDING_CHECKPOINTS = 10


class Society:
    """Runs the agents of an environment, and keeps what they do in ``history``."""

    def __init__(
        self, environment: Environment, history: History, workers: Workers, checkpoint: Checkpoint
    ) -> None:
        self.environment, self.settings = environment, environment.settings
        self.history, self.workers, self._checkpoint = history, workers, checkpoint
        self._admit(history.mutants)

    def score(self, parser: Parser, gold: Sequence[Tree]) -> Score:
        """A parser on some trees."""
        sentences = [InputSentence.of(tree) for tree in gold]
        return self.environment.score(gold, parser.parse_on(self.workers, sentences))

    def committee(self, agents: Sequence[Agent]) -> Parser:
        """Agents as one parser."""
        members = [agent.genes for agent in selection.ranked(agents)]
        return self.environment.species.committee(members)

    def run(self, mutations: Sequence[float]) -> None:
        """A stage for each rate of mutation. Each goes on from the halting point of the last."""
        history = self.history
        self._found()
        for stage, mutation in enumerate(mutations):
            if stage < len(history.stages) - 1:
                continue  # It was over before the checkpoint.
            if stage == len(history.stages):
                if stage > 0:
                    history.agents = history.peaks[-1]
                history.stages.append([])
                history.peaks.append([])
            while not selection.stage_is_over(history.stages[stage], self.settings):
                self._round(mutation)
                self._checkpoint.save(history)

    def _found(self) -> None:
        history, saved = self.history, time.monotonic()
        slots = range(len(history.agents), self.settings.agents)
        with task("Founding the society", self.settings.agents) as progress:
            progress.done = slots.start
            for agent in self.workers.map(self.environment.founder, slots):
                history.agents.append(agent)
                history.lineage.append(replace(agent, genes={}))
                progress.done += 1
                if time.monotonic() > saved + _FOUNDING_CHECKPOINTS:
                    self._checkpoint.save(history)
                    saved = time.monotonic()

    def _round(self, mutation: float) -> None:
        history = self.history
        before = list(chain.from_iterable(history.stages))
        if before:
            number = before[-1].number + 1
            title = f"Round {number}, best F1 {selection.peak(before).output_f1:.1f}"
        else:
            # Round 0 tests the founders. GRAEL-2 has nothing to show before its first games.
            number = 1 if mutation else 0
            title = f"Round {number}"
        with task(title, len(history.agents)) as progress:
            if number > 1:
                self._breed(number)
            results = []
            play_round = partial(self.environment.play_round, number, mutation)
            for result in self.workers.map(play_round, history.agents):
                results.append(result)
                progress.done += 1
            history.agents = self._with_fitness(self._mutated(results))
            record = self._record(number, mutation, results)
        for agent in history.agents:
            history.lineage[agent.number] = replace(agent, genes={})
        history.stages[-1].append(record)
        if selection.peak(history.stages[-1]) is record:
            history.peaks[-1] = history.agents

    def _breed(self, number: int) -> None:
        """Put children in the slots of each family."""
        history, children, births = self.history, [], []
        for family in selection.families(history.agents, self.settings.life):
            first, second, _ = family
            for replaced in family:
                parents = [first.number, second.number]
                child = Agent(len(history.lineage), replaced.slot, number, parents, genes={})
                history.lineage.append(child)
                children.append(child)
                births.append((child.number, first.genes, second.genes))
        history.agents = list(history.agents)  # The old list may be a stage's peak.
        born = self.workers.map(self.environment.child, births)
        for child, genes in zip(children, born, strict=True):
            history.agents[child.slot] = replace(child, genes=genes)

    def _admit(self, mutants: Sequence[Production]) -> None:
        """Make room for misheard rules. What the agents share grows only between rounds."""
        if mutants:
            species = self.environment.species.with_mutants(mutants)
            self.environment = replace(self.environment, species=species)
            self.history.mutants = list(dict.fromkeys([*self.history.mutants, *mutants]))

    def _mutated(self, results: list[RoundResult]) -> list[RoundResult]:
        """The results once each agent has taken in the rules that it misheard."""
        heard = [rule for result in results for rule in result.heard]
        if not heard:
            return results
        self._admit(heard)
        changed = []
        for result in results:
            genes = self.environment.species.mutated(result.agent.genes, result.heard)
            changed.append(replace(result, agent=replace(result.agent, genes=genes)))
        return changed

    def _with_fitness(self, results: list[RoundResult]) -> list[Agent]:
        mean_size = fmean(result.size for result in results) or 1
        mean_effort = fmean(result.effort for result in results) or 1
        agents = []
        for result in results:
            validation = result.agent.validation_f1
            performance = Performance(
                game_f1=validation if result.game_f1 is None else result.game_f1,
                validation_f1=validation,
                size=result.size / mean_size,
                effort=result.effort / mean_effort,
            )
            fitness = selection.fitness(performance, self.settings)
            agents.append(replace(result.agent, fitness=fitness))
        return agents

    def _record(self, number: int, mutation: float, results: list[RoundResult]) -> Round:
        agents, choice = self.history.agents, self.settings.choice
        fittest = selection.ranked(agents)[0]
        committee_f1, output_f1 = None, fittest.validation_f1
        if choice != "fittest":
            committee_f1 = self.score(self.committee(agents), self.environment.fitness_trees()).f1
            output_f1 = committee_f1 if choice == "committee" else max(output_f1, committee_f1)
        game_f1s = [result.game_f1 for result in results if result.game_f1 is not None]
        return Round(
            number,
            mutation,
            agents=[agent.number for agent in agents],
            fitness=[agent.fitness for agent in agents],
            games=sum(result.games for result in results),
            game_f1=fmean(game_f1s) if game_f1s else None,
            mean_f1=fmean(agent.validation_f1 for agent in agents),
            fittest_f1=fittest.validation_f1,
            committee_f1=committee_f1,
            output_f1=output_f1,
            agreement=_agreement(results, fittest.slot),
        )


def _agreement(results: Sequence[RoundResult], slot: int) -> float:
    """The share of the others' validation parses that equal one agent's, labels and all."""
    others = [result for result in results if result.agent.slot != slot]
    leading = results[slot].parses
    return 100 * fmean(a == b for each in others for a, b in zip(each.parses, leading, strict=True))
