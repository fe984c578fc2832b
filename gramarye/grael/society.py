"""A society from its founding to its halt: rounds of games, generations and checkpoints."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.grael import selection
from gramarye.grael.channel import Production
from gramarye.grael.records import Agent, Performance, Round
from gramarye.grael.rule_agents import PcfgAgents
from gramarye.grael.world import Report, World
from gramarye.treebank.archive import State
from gramarye.treebank.parser import Parser
from gramarye.treebank.scores import Score
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Tree

#: Seconds between checkpoints while the founders are trained.
_FOUNDING_CHECKPOINTS = 10


@dataclass
class Past:
    """All that a run has done, which is what a checkpoint holds."""

    agents: list[Agent] = field(default_factory=list)
    #: Every agent that has lived, without its genes.
    lineage: list[Agent] = field(default_factory=list)
    #: For each stage, its rounds and its agents at its best round so far.
    stages: list[list[Round]] = field(default_factory=list)
    peaks: list[list[Agent]] = field(default_factory=list)
    mutants: list[Production] = field(default_factory=list)

    def state(self) -> State:
        """As plain values and arrays."""
        groups = self.agents, self.lineage, *self.peaks
        return {
            "agents": [[vars(agent) for agent in group] for group in groups],
            "stages": [[vars(each) for each in stage] for stage in self.stages],
            "mutants": self.mutants,
        }

    @classmethod
    def restored(cls, state: State) -> "Past":
        """What a checkpoint holds."""
        agents, lineage, *peaks = ([Agent(**agent) for agent in group] for group in state["agents"])
        stages = [[Round(**each) for each in stage] for stage in state["stages"]]
        return cls(
            agents, lineage, stages, peaks, [Production.restored(m) for m in state["mutants"]]
        )


class Society:
    """Runs a world's agents. ``save`` is called whenever the past is worth keeping."""

    def __init__(
        self, world: World, past: Past, workers: Workers, save: Callable[[], None]
    ) -> None:
        self.world, self.past, self.workers, self._save = world, past, workers, save
        self.settings = world.settings
        self._extend(past.mutants)

    def _extend(self, mutants: Sequence[Production]) -> None:
        if mutants:
            assert isinstance(self.world.species, PcfgAgents)
            self.world = replace(self.world, species=self.world.species.extended(mutants))

    def score(self, parser: Parser, gold: Sequence[Tree]) -> Score:
        """A parser on some trees."""
        sentences = [Sentence(tree.words, tree.tags) for tree in gold]
        return self.world.score(gold, list(parser.parse_on(self.workers, sentences)))

    def committee(self, agents: Sequence[Agent]) -> Parser:
        """Agents as one parser."""
        return self.world.species.committee([agent.genes for agent in selection.ranked(agents)])

    def run(self, mutations: Sequence[float]) -> None:
        """A stage for each rate of mutation. Each goes on from the halting point of the last."""
        past = self.past
        self._found()
        for stage, mutation in enumerate(mutations):
            if stage == len(past.stages):
                past.agents = past.peaks[-1] if stage else past.agents
                past.stages.append([])
                past.peaks.append([])
            while stage == len(past.stages) - 1 and not self._over(past.stages[stage]):
                self._round(mutation)
                self._save()

    def _over(self, rounds: Sequence[Round]) -> bool:
        return bool(rounds) and (
            selection.out_of_rounds(rounds, self.settings) or selection.halts(rounds, self.settings)
        )

    def _found(self) -> None:
        past, saved = self.past, time.monotonic()
        with task("Founding the society", self.settings.agents) as progress:
            progress.done = len(past.agents)
            for agent in self.workers.map(
                self.world.born, range(progress.done, self.settings.agents)
            ):
                past.agents.append(agent)
                past.lineage.append(replace(agent, genes={}))
                progress.done += 1
                if time.monotonic() > saved + _FOUNDING_CHECKPOINTS:
                    self._save()
                    saved = time.monotonic()

    def _round(self, mutation: float) -> None:
        past = self.past
        before = [each for stage in past.stages for each in stage]
        # GRAEL-2 has nothing to show before its first games.
        number = before[-1].number + 1 if before else int(mutation > 0)
        status = f", best F1 {selection.peak(before).output_f1:.1f}" if before else ""
        with task(f"Round {number}{status}", len(past.agents)) as progress:
            if before and before[-1].number:
                self._breed(number)
            reports = []
            for report in self.workers.map(partial(self.world.live, number, mutation), past.agents):
                reports.append(report)
                progress.done += 1
            past.agents = self._judged(self._spread(reports))
            record = self._record(number, mutation, reports)
        past.stages[-1].append(record)
        if selection.peak(past.stages[-1]) is record:
            past.peaks[-1] = past.agents

    def _breed(self, number: int) -> None:
        past, children, tasks = self.past, [], []
        for family in selection.families(past.agents, self.settings.life):
            first, second, _ = family
            for replaced in family:
                child = Agent(
                    len(past.lineage), replaced.slot, number, [first.number, second.number], {}
                )
                past.lineage.append(child)
                children.append(child)
                tasks.append((child.number, first.genes, second.genes))
        past.agents = list(past.agents)
        for child, genes in zip(children, self.workers.map(self.world.child, tasks), strict=True):
            past.agents[child.slot] = replace(child, genes=genes)

    def _spread(self, reports: list[Report]) -> list[Report]:
        """Give misheard rules to their hearers. The shared table grows only between rounds."""
        if not (heard := [rule for report in reports for rule in report.heard]):
            return reports
        self._extend(heard)
        species = self.world.species
        assert isinstance(species, PcfgAgents)
        self.past.mutants = list(species.mutants)
        told = (replace(r.agent, genes=species.told(r.agent.genes, r.heard)) for r in reports)
        return [replace(report, agent=agent) for report, agent in zip(reports, told, strict=True)]

    def _judged(self, reports: list[Report]) -> list[Agent]:
        size, effort = (
            fmean(getattr(r, name) for r in reports) or 1 for name in ("size", "effort")
        )
        agents = []
        for report in reports:
            validation = report.agent.validation_f1
            game = validation if report.game_f1 is None else report.game_f1
            performance = Performance(game, validation, report.size / size, report.effort / effort)
            agents.append(
                replace(report.agent, fitness=selection.fitness(performance, self.settings))
            )
        return agents

    def _record(self, number: int, mutation: float, reports: list[Report]) -> Round:
        agents, choice = self.past.agents, self.settings.choice
        fittest, committee = selection.ranked(agents)[0], None
        candidates = [] if choice == "committee" else [fittest.validation_f1]
        if choice != "fittest":
            candidates.append(
                committee := self.score(self.committee(agents), self.world.sample()).f1
            )
        leading = reports[fittest.slot].parses
        others = (r.parses for r in reports if r.agent.slot != fittest.slot)
        games = [report.game_f1 for report in reports if report.game_f1 is not None]
        return Round(
            number,
            mutation,
            agents=[agent.number for agent in agents],
            fitness=[agent.fitness for agent in agents],
            games=sum(report.games for report in reports),
            game_f1=fmean(games) if games else None,
            mean_f1=fmean(agent.validation_f1 for agent in agents),
            fittest_f1=fittest.validation_f1,
            committee_f1=committee,
            output_f1=max(candidates),
            agreement=100
            * fmean(a == b for own in others for a, b in zip(own, leading, strict=True)),
        )
