"""Parsers straight from trees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose, require
from gramarye.treebank.bank import Bank
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.memory import Memory
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.penn import Trees, examples
from gramarye.treebank.reranking import Latent, Pmpg
from gramarye.treebank.splitting import MOST_CYCLES, Trainer, cycles_for
from gramarye.treebank.trees import Tree

Model = Literal["pcfg", "pmpg", "latent"]
#: A number of siblings, or "all". None leaves the choice to the model.
Horizontal = int | Literal["all"] | None

_DEFAULTS = {
    "pcfg": Binarisation(2, 2),
    "pmpg": Binarisation(2, 1, collapse=True),
    "latent": Binarisation(1, 0, collapse=True, leftward=True),
}
#: Below so many training words, finer labels leave too many sentences without a parse.
_SMALL = {"pcfg": 10_000, "pmpg": 50_000}


def binarisation(
    model: str, trees: Sequence[Tree], vertical: int | None, horizontal: Horizontal
) -> Binarisation:
    """A model's binarisation for a treebank, with what the user asks in place of its defaults."""
    choose("model", model, *_DEFAULTS)
    chosen = _DEFAULTS[model]
    if sum(len(tree.words) for tree in trees) < _SMALL.get(model, 0):
        chosen = replace(chosen, vertical=1, horizontal=1)
    if isinstance(horizontal, str) and horizontal != "all":
        raise InputError(f"horizontal must be a number or all, not {horizontal!r}")
    if horizontal is not None:
        chosen = replace(chosen, horizontal=None if horizontal == "all" else horizontal)
    return chosen if vertical is None else replace(chosen, vertical=vertical)


def check_cycles(model: str, cycles: int | None) -> None:
    """Refuse a number of split-merge cycles that the model cannot take."""
    require("cycles", cycles, 0)
    if cycles is not None and (model != "latent" or cycles > MOST_CYCLES):
        raise InputError(f"cycles is for the latent model, and at most {MOST_CYCLES}")


def generator(seed: int, *purpose: int) -> np.random.Generator:
    """Random numbers that depend on a seed and on what they are for, and on nothing else."""
    return np.random.default_rng([seed % 2**64, len(purpose), *purpose])


def train(
    trees: Trees,
    model: Model = "pcfg",
    *,
    vertical: int | None = None,
    horizontal: Horizontal = None,
    cycles: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Pcfg | Pmpg | Latent:
    """A parser from a treebank.

    Args:
        trees: A path, a text, or a collection of those, of trees or of NLTK's trees.
        model: ``pcfg`` is the fastest, ``latent`` the most accurate, ``pmpg`` the paper's.
        vertical: A label carries this many labels from itself upwards.
        horizontal: A part of a phrase remembers this many children, or ``"all"``.
        cycles: Rounds of split and merge for ``latent``. By default, these three suit the model
            and the treebank's size.
        seed: For ``latent``.
        timeout: Seconds, after which :class:`gramarye.Unknown` is raised.

    >>> parser = train("(S (NP (N rain)) (VP (V falls))) (S (NP (N snow)) (VP (V melts)))")
    >>> print(parser.parse("snow falls"))
    (S (NP (N snow)) (VP (V falls)))
    """
    check_cycles(model, cycles)
    with time_limit(timeout):
        given = examples(trees)
        bank = Bank(given, binarisation(model, given, vertical, horizontal))
        return _trained(bank, model, cycles, seed)


def _trained(bank: Bank, model: str, cycles: int | None, seed: int) -> Pcfg | Pmpg | Latent:
    pcfg = Pcfg(bank.grammar, bank.weights())
    if model == "pcfg":
        return pcfg
    if model == "pmpg":
        memory, subtrees = Memory.of(bank)
        return Pmpg(pcfg, memory, np.bincount(subtrees)[memory.order])
    cycles = cycles_for(bank) if cycles is None else cycles
    return Latent(pcfg, [Trainer(bank).trained(np.ones(len(bank.trees)), cycles, generator(seed))])
