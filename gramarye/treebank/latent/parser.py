"""Parsing with latent annotations (Petrov and others 2006), or with their product (Petrov 2010)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from gramarye.base.errors import InputError
from gramarye.treebank.archive import Stored, check_fit
from gramarye.treebank.binarisation import Binarisation
from gramarye.treebank.kernels.arrays import Array, TagLattice
from gramarye.treebank.kernels.forest import pruned
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.split_merge import SplitMerge
from gramarye.treebank.latent.word_classes import WordClasses
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.reranker import Reranker, ScoredForest
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import TrainingOptions, seeded_generator
from gramarye.treebank.trees import Tree

#: The least posterior of an edge: under the PCFG, and under a product's first members.
_LEAST, _LEAST_FOR_LATER = 1e-5, 1e-4
#: How many members of a product prune the forest for the others.
_PRUNING_MEMBERS = 2
_MOST_CYCLES = 7


class Latent(Reranker):
    """A PCFG with latent annotations. With several, it parses as their product."""

    kind = "latent"
    usual_binarisation = Binarisation(vertical=1, horizontal=0, collapse=True, leftward=True)

    def __init__(self, pcfg: Pcfg, annotations: Sequence[Annotation]) -> None:
        self.pcfg, self.annotations = pcfg, annotations

    @classmethod
    def check(cls, options: TrainingOptions) -> None:
        """Refuse more cycles than memory would hold."""
        if (options.cycles or 0) > _MOST_CYCLES:
            raise InputError(f"`cycles` is at most {_MOST_CYCLES}, not {options.cycles}")

    @classmethod
    def trained(cls, trees: Sequence[Tree], options: TrainingOptions) -> Self:
        """One grammar, by cycles of split and merge."""
        bank = cls.binarised(trees, options)
        once, random = np.ones(len(trees)), seeded_generator(options.seed)
        return cls(Pcfg.of(bank), [SplitMerge(bank).trained(once, options.cycles, random)])

    def rescored(self, sentence: InputSentence, tokens: TagLattice) -> ScoredForest | None:
        """The forest, with each annotation's posteriors. The first two prune it for the rest."""
        forest = self.pcfg.forest(tokens, _LEAST)
        if forest is None:
            return None
        classes = self.annotations[0].classes.of(sentence, tokens)
        posteriors: list[Array] = []
        for annotation in self.annotations:
            if len(posteriors) == _PRUNING_MEMBERS:
                smaller, kept = pruned(forest, np.maximum(*posteriors) > _LEAST_FOR_LATER)
                if len(kept):
                    forest, posteriors = smaller, [each[kept] for each in posteriors]
            posteriors.append(annotation.posteriors(forest, tokens, classes))
        return ScoredForest(forest, posteriors)

    def state(self) -> Stored:
        """What a model file holds."""
        return {**self.pcfg.state(), "annotations": [each.state() for each in self.annotations]}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The parser that a model file holds."""
        pcfg = Pcfg.restored(state)
        check_fit(state["annotations"])
        classes = WordClasses(pcfg.grammar)
        return cls(pcfg, [Annotation.restored(classes, each) for each in state["annotations"]])
