"""A society's run from start to outcome, with its checkpoint."""

import hashlib
import json
import os
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gramarye.base.errors import InputError, Note
from gramarye.base.files import PathLike
from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.grael import selection
from gramarye.grael.channel import plain_rules, productions
from gramarye.grael.outcome import Outcome
from gramarye.grael.records import Agent, Discovery
from gramarye.grael.rule_agents import PcfgAgents
from gramarye.grael.society import Past, Society
from gramarye.grael.world import World
from gramarye.treebank import archive
from gramarye.treebank.parser import Parser
from gramarye.treebank.scoring import right_branching
from gramarye.treebank.training import generator


@dataclass(frozen=True)
class Run:
    """Where a society runs and what it writes. None of it changes the result."""

    output: PathLike | None = None
    report: PathLike | None = None
    resume: bool = False
    jobs: int = 1
    scheduler: str | None = None

    @property
    def checkpoint(self) -> Path | None:
        """The file beside the model that holds an unfinished run."""
        if self.output is None or str(self.output) == "-":
            return None
        special = os.path.exists(self.output) and not os.path.isfile(self.output)
        return None if special else Path(f"{os.fspath(self.output)}.checkpoint")


def _fingerprint(world: World, mutations: Sequence[float]) -> str:
    digest = hashlib.sha256(json.dumps([world.settings.described(), mutations]).encode())
    digest.update(type(world.species).__name__.encode())
    for trees in (world.species.trees, world.validation):
        digest.update("\n".join(map(str, trees)).encode() + b"\0")
    return digest.hexdigest()


def _past(run: Run, fingerprint: str) -> Past:
    if run.resume and run.checkpoint is None:
        raise InputError("resume needs an output file, beside which the checkpoint is kept")
    if run.checkpoint is None or not run.checkpoint.exists():
        return Past()
    if not run.resume:
        aside = run.checkpoint.replace(f"{run.checkpoint}.previous")
        message = f"starting afresh without --resume; the stopped run's checkpoint is now {aside}"
        warnings.warn(message, Note, stacklevel=5)
        return Past()
    stored, past = archive.load(
        run.checkpoint, "checkpoint", lambda s: (s["run"], Past.restored(s))
    )
    if stored != fingerprint:
        cause = "this checkpoint is of a run with other trees or settings; leave out --resume"
        raise InputError(cause, source=str(run.checkpoint))
    return past


def _discovered(world: World, agents: Sequence[Agent]) -> list[Discovery]:
    species = world.species
    if not isinstance(species, PcfgAgents) or not species.mutants:
        return []
    known, weights = plain_rules(species.trees), [species.weights(a.genes).counts for a in agents]
    holders: dict[str, set[int]] = {}
    for production, rules in species.mutants.items():
        own = {at for at, counts in enumerate(weights) if counts[rules].all()}
        if own and production._replace(ancestors=()) not in known:
            holders.setdefault(str(production), set()).update(own)
    used = Counter(str(each) for tree in world.validation for each in productions(tree))
    found = [Discovery(rule, len(own), used[rule]) for rule, own in holders.items()]
    return sorted(found, key=lambda each: (-each.validation, -each.agents, each.rule))


def _outcome(system: str, society: Society, gold: bool) -> Outcome:
    world, past, settings = society.world, society.past, society.settings

    def candidates(agents: Sequence[Agent]) -> dict[str, Parser]:
        found = {"fittest": world.species.parser(selection.ranked(agents)[0].genes)}
        if settings.choice != "fittest":
            found["committee"] = society.committee(agents)
        return found

    parsers = candidates(past.peaks[-1])
    with task("Training the baseline"):
        parsers["baseline"] = world.species.baseline(generator(settings.seed))
    scored = [name for name in parsers if gold or name != "baseline"]
    scores = {name: society.score(parsers[name], world.validation) for name in scored}
    if gold and world.spans:
        scores["right-branching"] = world.score(
            world.validation, [*map(right_branching, world.validation)]
        )
    chosen = settings.choice
    if chosen == "best":
        chosen = "committee" if scores["committee"].f1 >= scores["fittest"].f1 else "fittest"
    if len(past.peaks) > 1:
        parsers["GRAEL-2"] = candidates(past.peaks[0])[chosen]
        scores["GRAEL-2"] = society.score(parsers["GRAEL-2"], world.validation)
    discovered = _discovered(world, past.peaks[-1])
    return Outcome(
        system, settings, parsers, scores, chosen, gold, past.stages, past.lineage, discovered
    )


def evolve(
    system: str, world: World, run: Run, mutations: Sequence[float] = (0.0,), gold: bool = True
) -> Outcome:
    """Run a society to its halt, and write what the run asks for."""
    fingerprint = _fingerprint(world, mutations) if run.checkpoint else ""
    past = _past(run, fingerprint)

    def save() -> None:
        if run.checkpoint:
            state = {"run": fingerprint, **past.state()}
            archive.save(run.checkpoint, "checkpoint", state, compress=False)

    with Workers(run.jobs, run.scheduler, threads=True) as workers:
        society = Society(world, past, workers, save)
        society.run(mutations)
        outcome = _outcome(system, society, gold)
    if outcome.beats_baseline is False:
        ours, theirs = (outcome.scores[name].f1 for name in (outcome.chosen, "baseline"))
        message = (
            f"the society does not beat the baseline on validation: F1 {ours:.2f} to {theirs:.2f}"
        )
        warnings.warn(message, Note, stacklevel=4)
    if run.output is not None:
        outcome.parser.save(run.output)
    if run.report is not None:
        outcome.save_report(run.report)
    if run.checkpoint:
        run.checkpoint.unlink(missing_ok=True)
    return outcome
