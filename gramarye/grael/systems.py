"""GRAEL-1 and GRAEL-2, and a single language game."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from gramarye.base import limits
from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, choose
from gramarye.base.files import PathLike
from gramarye.grael.channel import Channel, plain_rules
from gramarye.grael.games import Game, play
from gramarye.grael.latent_agents import LatentAgents
from gramarye.grael.outcome import Outcome
from gramarye.grael.rule_agents import PcfgAgents, PmpgAgents
from gramarye.grael.running import Run, evolve
from gramarye.grael.settings import Preset, Settings, resolved, share
from gramarye.grael.species import Retrained, Species
from gramarye.grael.world import World
from gramarye.treebank import penn
from gramarye.treebank.penn import Trees, examples
from gramarye.treebank.training import check_cycles, generator
from gramarye.treebank.trees import Tree

_SPECIES: dict[str, type[Species]] = {
    "pcfg": PcfgAgents,
    "pmpg": PmpgAgents,
    "latent": LatentAgents,
}
_MUTATION = 0.6


def species_of(trees: Sequence[Tree], settings: Settings) -> Species:
    """The kind of agent that the settings name."""
    model = settings.model
    if isinstance(model, type) and issubclass(model, Species):
        return model(trees, settings)
    if callable(model):
        return Retrained(trees, settings)
    choose("model", model, *_SPECIES)
    check_cycles(model, settings.cycles)
    return _SPECIES[model](trees, settings)


def run_of(output: PathLike | None, options: dict[str, Any]) -> Run:
    """Take out of the options those that say how to run."""
    run = Run(output, **{f.name: options.pop(f.name) for f in fields(Run) if f.name in options})
    if run.output is not None and not isinstance(options.get("model") or "", str | type):
        raise InputError("a society of your own parsers has no model file; leave out output")
    return run


def held_out(trees: Trees) -> list[Tree]:
    """Trees to validate on: those short enough to parse."""
    if not (found := [t for t in examples(trees) if len(t.words) <= limits.PARSED_WORDS]):
        raise InputError(f"every validation tree is past the limit of {limits.PARSED_WORDS} words")
    return found


@with_timeout
def optimize(
    train: Trees,
    validation: Trees,
    output: PathLike | None = None,
    *,
    preset: Preset = "default",
    **options: Any,
) -> Outcome:
    """GRAEL-1: agents that share a treebank play language games, and the fitter ones breed.

    Args:
        train: The trees that are dealt over the agents.
        validation: Held-out trees, for fitness, halting and the choice of the output.
        output: Where the model goes. A checkpoint is kept beside it while the run lasts.
        preset: ``paper`` runs the system as published.
        options: Any field of :class:`Settings`; ``report``, ``resume``, ``jobs``,
            ``scheduler`` and ``timeout``.
    """
    run, trees, gold = run_of(output, options), examples(train), held_out(validation)
    settings = resolved(preset, "latent", len(trees), options)
    return evolve("GRAEL-1", World(species_of(trees, settings), gold), run)


@with_timeout
def discover(
    train: Trees,
    validation: Trees,
    output: PathLike | None = None,
    *,
    preset: Preset = "default",
    mutation: float | None = None,
    alone: bool = False,
    **options: Any,
) -> Outcome:
    """GRAEL-2, in which listeners mishear rules, and then GRAEL-1 on the same society.

    ``mutation`` is the chance that a shared constituent's rule is changed, and ``alone`` stops
    after GRAEL-2. The rest is as for :func:`optimize`, except that by default the agents' rules
    are the treebank's own, with no horizontal markovisation.
    """
    share("mutation", mutation := _MUTATION if mutation is None else mutation)
    run, trees, gold = run_of(output, options), examples(train), held_out(validation)
    if options.get("horizontal") is None:
        options["horizontal"] = "all"
    if options.get("vertical") is None and preset == "paper":
        options["vertical"] = 1
    settings = resolved(preset, "pcfg", len(trees), options)
    if settings.model == "latent" or not isinstance(
        species := species_of(trees, settings), PcfgAgents
    ):
        raise InputError("discover takes pcfg or pmpg agents; a latent grammar has no flat rules")
    world = World(species, gold, channel=Channel(trees, species.grammar.table.binarisation))
    return evolve("GRAEL-2" if alone else "GRAEL-2+1", world, run, [mutation, 0.0][: 2 - alone])


def worst_case(train: Trees, test: Trees) -> list[Tree]:
    """The paper's hardest test set: the trees that need a rule that training lacks."""
    known = plain_rules(examples(train))
    return [tree for tree in examples(test) if not plain_rules([tree]) <= known]


def language_game(
    speaker: Trees, listener: Trees, *, preset: Preset = "paper", **options: Any
) -> Game:
    """One game: a speaker with one tree puts its sentence to a listener who knows some others."""
    trees = [*examples(listener), *held_out([penn.tree(speaker)])]
    settings = resolved(preset, "pcfg", len(trees), options)
    species, known = species_of(trees, settings), np.append(np.ones(len(trees) - 1), 0)
    hearer = species.listener(species.newborn(known, generator(settings.seed)))
    return play(trees[-1], len(trees) - 1, hearer, settings.attempts)
