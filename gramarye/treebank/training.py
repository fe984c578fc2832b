"""The contract of a parser that is trained straight from trees, and the options of training."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from gramarye.base.errors import InputError, require
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg.binarised import BinarisedTreebank
from gramarye.treebank.trees import Tree

#: A number of siblings, or "all". None leaves the choice to the model.
Horizontal = int | Literal["all"] | None


@dataclass(frozen=True)
class TrainingOptions:
    """What a user may ask of training. None leaves the choice to the parser."""

    vertical: int | None = None
    horizontal: Horizontal = None
    cycles: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require("cycles", self.cycles, 0)
        if isinstance(self.horizontal, str) and self.horizontal != "all":
            raise InputError(f"`horizontal` must be a number or all, not {self.horizontal!r}")


class Trainable(Parser):
    """A parser that ``train`` can make from a treebank."""

    #: How it turns trees into rules, unless the user says otherwise.
    usual_binarisation: ClassVar[Binarisation] = Binarisation()
    #: Below so many training words, those labels leave too many sentences without a parse.
    small_treebank: ClassVar[int] = 0

    @classmethod
    @abstractmethod
    def trained(cls, trees: Sequence[Tree], options: TrainingOptions) -> Self:
        """The parser of some cleaned trees."""

    @classmethod
    def check(cls, options: TrainingOptions) -> None:
        """Refuse options that it cannot take."""
        if options.cycles is not None:
            raise InputError("`cycles` is for the latent model")

    @classmethod
    def binarised(cls, trees: Sequence[Tree], options: TrainingOptions) -> BinarisedTreebank:
        """A treebank as the rules that it learns from."""
        cls.check(options)
        return BinarisedTreebank(trees, cls.binarisation(trees, options))

    @classmethod
    def binarisation(cls, trees: Sequence[Tree], options: TrainingOptions) -> Binarisation:
        """Its binarisation for a treebank, with what the user asks in place of its defaults."""
        chosen = cls.usual_binarisation
        if sum(len(tree.words) for tree in trees) < cls.small_treebank:
            chosen = replace(chosen, vertical=1, horizontal=1)
        if options.vertical is not None:
            chosen = replace(chosen, vertical=options.vertical)
        if options.horizontal == "all":
            return replace(chosen, horizontal=None)
        if options.horizontal is not None:
            return replace(chosen, horizontal=options.horizontal)
        return chosen


def seeded_generator(seed: int, *purpose: int) -> np.random.Generator:
    """Random numbers that depend on a seed and on what they are for, and on nothing else."""
    return np.random.default_rng([seed % 2**64, len(purpose), *purpose])
