"""A society's history, and the checkpoint file from which a stopped run goes on."""

import hashlib
import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from gramarye.base.errors import InputError, Note
from gramarye.base.files import PathLike, is_stream
from gramarye.base.outputs import Writes
from gramarye.grael.environment import Environment
from gramarye.grael.noisy_channel import Production
from gramarye.grael.records import Agent, Round
from gramarye.treebank import archive
from gramarye.treebank.archive import Stored


@dataclass
class History:
    """All that a run has done. A stage is GRAEL-2 or GRAEL-1, and ``discover`` has both."""

    agents: list[Agent] = field(default_factory=list)
    #: Every agent that has lived, by number, without its genes.
    lineage: list[Agent] = field(default_factory=list)
    #: For each stage, its rounds and its agents at its best round so far.
    stages: list[list[Round]] = field(default_factory=list)
    peaks: list[list[Agent]] = field(default_factory=list)
    #: The rules that have been misheard, in the order in which they first were.
    mutants: list[Production] = field(default_factory=list)

    def state(self) -> Stored:
        """As plain values and arrays."""
        groups = self.agents, self.lineage, *self.peaks
        return {
            "agents": [[vars(agent) for agent in group] for group in groups],
            "stages": [[vars(each) for each in stage] for stage in self.stages],
            "mutants": self.mutants,
        }

    @classmethod
    def restored(cls, state: Stored) -> "History":
        """What a checkpoint holds."""
        agents, lineage, *peaks = ([Agent(**agent) for agent in group] for group in state["agents"])
        stages = [[Round(**each) for each in stage] for stage in state["stages"]]
        # The checkpoints of 0.2.0 have the fitness of past agents in their rounds only.
        for each in chain.from_iterable(stages):
            for number, fitness in zip(each.agents, each.fitness, strict=True):
                lineage[number] = replace(lineage[number], fitness=fitness)
        mutants = [Production.restored(each) for each in state["mutants"]]
        return cls(agents, lineage, stages, peaks, mutants)


class Checkpoint:
    """The file beside a model that holds its unfinished run. A stream, or no output, has none."""

    #: What is written for the name of a society's model.
    WRITES = Writes(beside=(".checkpoint", ".checkpoint.previous"))

    def __init__(
        self, output: PathLike | None, environment: Environment, mutations: Sequence[float]
    ) -> None:
        self._path: Path | None = None
        if output is not None and not is_stream(output):
            self._path = Path(f"{os.fspath(output)}.checkpoint")
            self._run = _fingerprint(environment, mutations)

    def history(self, resume: bool) -> History:
        """The stopped run to go on from, or an empty history."""
        path = self._path
        if resume and path is None:
            raise InputError("`resume` needs an output file, beside which the checkpoint is kept")
        if path is None or not path.exists():
            return History()
        if not resume:
            aside = path.replace(f"{path}.previous")
            message = "starting afresh without `resume`; the stopped run's checkpoint is now"
            warnings.warn(f"{message} {aside}", Note, stacklevel=5)
            return History()
        run, history = archive.load(path, "checkpoint", lambda s: (s["run"], History.restored(s)))
        if run != self._run:
            cause = "this checkpoint is of a run with other trees or settings; leave out `resume`"
            raise InputError(cause, source=str(path))
        return history

    def save(self, history: History) -> None:
        """Replace the file."""
        if self._path:
            state = {"run": self._run, **history.state()}
            archive.save(self._path, "checkpoint", state, compress=False)

    def remove(self) -> None:
        """Delete the file of a run that is over."""
        if self._path:
            self._path.unlink(missing_ok=True)


def _fingerprint(environment: Environment, mutations: Sequence[float]) -> str:
    """A hash of all that decides a run. Stored checkpoints have it, so its recipe must stay."""
    digest = hashlib.sha256(json.dumps([environment.settings.described(), mutations]).encode())
    digest.update(type(environment.species).__name__.encode())
    for trees in (environment.species.trees, environment.validation):
        digest.update("\n".join(map(str, trees)).encode() + b"\0")
    return digest.hexdigest()
