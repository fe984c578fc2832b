"""GRAEL-1 and GRAEL-2 (De Pauw 2003, sections 4 and 5), and a single language game."""

import warnings
from typing import Any

import numpy as np

from gramarye.base import limits
from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, Note
from gramarye.base.files import PathLike
from gramarye.grael.agents.registry import species_for
from gramarye.grael.environment import Environment
from gramarye.grael.evolution import RunOptions, evolve
from gramarye.grael.games import Game, play
from gramarye.grael.noisy_channel import plain_rules
from gramarye.grael.outcome import Outcome
from gramarye.grael.settings import Preset, check_share, settings_for
from gramarye.render.text import counted
from gramarye.treebank import files
from gramarye.treebank.files import Trees, examples
from gramarye.treebank.sentences import too_long
from gramarye.treebank.training import seeded_generator
from gramarye.treebank.trees import Tree

#: The chance that a shared constituent is misheard.
_MUTATION = 0.6


def held_out(trees: Trees) -> list[Tree]:
    """Trees to validate or test on: those short enough to parse."""
    given = examples(trees)
    found = [tree for tree in given if not too_long(tree)]
    limit = f"past the limit for parsing, {limits.PARSED_WORDS} words"
    if not found:
        raise InputError(f"every held-out tree is {limit}")
    if len(found) < len(given):
        left_out = counted(len(given) - len(found), "held-out tree")
        warnings.warn(f"the scores leave out {left_out} {limit}", Note, stacklevel=2)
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
    run = RunOptions.taken(options, output, train, validation)
    trees, gold = examples(train), held_out(validation)
    settings = settings_for(preset, "latent", len(trees), options)
    return evolve("GRAEL-1", Environment(species_for(trees, settings), gold), run)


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
    are the treebank's own, with no horizontal markovisation. The output is the parser of
    whichever stage does better on validation.
    """
    if mutation is None:
        mutation = _MUTATION
    check_share("mutation", mutation)
    run = RunOptions.taken(options, output, train, validation)
    trees, gold = examples(train), held_out(validation)
    if options.get("horizontal") is None:
        options["horizontal"] = "all"
    if options.get("vertical") is None and preset == "paper":
        options["vertical"] = 1
    settings = settings_for(preset, "pcfg", len(trees), options)
    species = species_for(trees, settings)
    environment = Environment(species, gold, channel=species.channel())
    if alone:
        return evolve("GRAEL-2", environment, run, mutations=[mutation])
    return evolve("GRAEL-2+1", environment, run, mutations=[mutation, 0.0])


def worst_case(train: Trees, test: Trees) -> list[Tree]:
    """The paper's hardest test set: the trees that need a rule that training lacks."""
    known = plain_rules(examples(train))
    return [tree for tree in examples(test) if not plain_rules([tree]) <= known]


def language_game(
    speaker: Trees, listener: Trees, *, preset: Preset = "paper", **options: Any
) -> Game:
    """One game: a speaker with one tree puts its sentence to a listener who knows some others."""
    trees = [*examples(listener), *held_out([files.tree(speaker)])]
    settings = settings_for(preset, "pcfg", len(trees), options)
    species, known = species_for(trees, settings), np.append(np.ones(len(trees) - 1), 0)
    hearer = species.listener(species.newborn(known, seeded_generator(settings.seed)))
    return play(trees[-1], len(trees) - 1, hearer, settings.attempts)
