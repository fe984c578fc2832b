"""A whole run: a society evolves, its best parser is chosen, and the outputs are written."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from gramarye.base.errors import InputError, Note
from gramarye.base.files import PathLike
from gramarye.base.outputs import Output, check_outputs
from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.grael import selection
from gramarye.grael.checkpoint import Checkpoint
from gramarye.grael.environment import Environment
from gramarye.grael.noisy_channel import plain_rules, productions
from gramarye.grael.outcome import FIRST_STAGE, Outcome
from gramarye.grael.records import Agent, Discovery
from gramarye.grael.society import Society
from gramarye.treebank.evaluation.parseval import Score
from gramarye.treebank.evaluation.scoring import right_branching
from gramarye.treebank.parser import Parser
from gramarye.treebank.training import seeded_generator


@dataclass(frozen=True)
class RunOptions:
    """Where a society runs and what it writes. None of it changes the result."""

    output: PathLike | None = None
    report: PathLike | None = None
    resume: bool = False
    jobs: int = 1
    scheduler: str | None = None

    @classmethod
    def taken(cls, options: dict[str, Any], output: PathLike | None, *inputs: Any) -> "RunOptions":
        """Take these out of a call's options, and refuse outputs that would harm its inputs."""
        run = cls(output, **{f.name: options.pop(f.name) for f in fields(cls) if f.name in options})
        if output is not None and not isinstance(options.get("model") or "", str | type):
            raise InputError("a society of your own parsers has no model file; leave out `output`")
        check_outputs([Output(output, Checkpoint.WRITES), run.report], inputs)
        return run


def evolve(
    system: str,
    environment: Environment,
    run: RunOptions,
    mutations: Sequence[float] = (0.0,),
    gold: bool = True,
) -> Outcome:
    """Run a stage for each rate of mutation. ``gold`` says if the validation trees are right."""
    checkpoint = Checkpoint(run.output, environment, mutations)
    history = checkpoint.history(run.resume)
    with Workers(run.jobs, run.scheduler, threads=True) as workers:
        society = Society(environment, history, workers, checkpoint)
        society.run(mutations)
        outcome = _outcome(system, society, gold)
    if outcome.beats_baseline is False:
        ours, theirs = outcome.scores[outcome.chosen].f1, outcome.scores["baseline"].f1
        message = "the society does not beat the baseline on validation"
        warnings.warn(f"{message}: F1 {ours:.2f} to {theirs:.2f}", Note, stacklevel=4)
    if run.output is not None:
        outcome.parser.save(run.output)
    if run.report is not None:
        outcome.save_report(run.report)
    checkpoint.remove()
    return outcome


def _candidates(
    society: Society, agents: Sequence[Agent]
) -> tuple[dict[str, Parser], dict[str, Score], str]:
    """The parsers that some agents give, their validation scores, and which one to take."""
    environment, choice = society.environment, society.settings.choice
    parsers = {"fittest": environment.species.parser(selection.ranked(agents)[0].genes)}
    if choice != "fittest":
        parsers["committee"] = society.committee(agents)
    scores = {name: society.score(each, environment.validation) for name, each in parsers.items()}
    if choice == "best":
        choice = "committee" if scores["committee"].f1 >= scores["fittest"].f1 else "fittest"
    return parsers, scores, choice


def _outcome(system: str, society: Society, gold: bool) -> Outcome:
    environment, history = society.environment, society.history
    validation, agents = environment.validation, history.peaks[-1]
    parsers, scores, final = _candidates(society, agents)
    with task("Training the baseline"):
        parsers["baseline"] = environment.species.baseline(seeded_generator(society.settings.seed))
    if gold:
        scores["baseline"] = society.score(parsers["baseline"], validation)
    if gold and environment.spans:
        scores["right-branching"] = environment.score(validation, map(right_branching, validation))
    chosen = final
    if len(history.peaks) > 1:
        # GRAEL-1 may undo what GRAEL-2 gained, so the first stage's parser competes too.
        earlier, earlier_scores, best = _candidates(society, history.peaks[0])
        parsers[FIRST_STAGE], scores[FIRST_STAGE] = earlier[best], earlier_scores[best]
        if scores[FIRST_STAGE].f1 > scores[final].f1:
            chosen, agents = FIRST_STAGE, history.peaks[0]
    return Outcome(
        system,
        society.settings,
        parsers,
        scores,
        chosen=chosen,
        final=final,
        gold=gold,
        stages=history.stages,
        lineage=history.lineage,
        discovered=_discoveries(environment, agents) if history.mutants else [],
    )


def _discoveries(environment: Environment, agents: Sequence[Agent]) -> list[Discovery]:
    """The misheard rules that training lacks and some agent holds, the best attested first."""
    species = environment.species
    known = plain_rules(species.trees)
    holders: dict[str, set[int]] = defaultdict(set)
    for agent in agents:
        for mutant in species.mutants_held(agent.genes):
            if mutant._replace(ancestors=()) not in known:
                holders[str(mutant)].add(agent.number)
    uses = Counter(str(each) for tree in environment.validation for each in productions(tree))
    found = [Discovery(rule, len(numbers), uses[rule]) for rule, numbers in holders.items()]
    return sorted(found, key=lambda each: (-each.validation, -each.agents, each.rule))
