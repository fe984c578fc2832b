"""A latent annotation of a grammar: each symbol has hidden states, with their own rules and words.

See Matsuzaki, Miyao and Tsujii (2005). It is held as expected counts, from which the probabilities
are derived.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gramarye.treebank.archive import Stored, check_fit, checked_integers, checked_weights
from gramarye.treebank.kernels.arrays import Array, ParseForest, TagLattice
from gramarye.treebank.latent.inside_outside import inside_scores, outside_scores
from gramarye.treebank.latent.smoothing import (
    Smoothing,
    estimate_rules,
    state_totals,
    word_affinities,
)
from gramarye.treebank.latent.tensors import TensorLayout, aligned_zeros
from gramarye.treebank.latent.word_classes import WordClasses

_MOST_STATES = 256
_NO_COUNTS = np.empty(0, np.float32)


class Annotation:
    """The expected counts of each rule's and each word's states, and the grammar that they give."""

    def __init__(self, classes: WordClasses, layout: TensorLayout) -> None:
        """An annotation whose counts are all 0. They must be filled in before it is used."""
        self.classes, self.layout, self.smoothing = classes, layout, Smoothing()
        #: A tensor for each rule, and a row for each entry of the word model.
        self.counts = aligned_zeros(layout.offset[-1])
        self.words = np.zeros((len(classes.grammar.lexicon.words), layout.width), np.float32)

    @classmethod
    def empty(cls, classes: WordClasses, states: Array) -> "Annotation":
        """The same, for so many states of each symbol."""
        return cls(classes, TensorLayout.of(classes.grammar.table.array, states))

    @cached_property
    def weights(self) -> Array:
        """The probabilities of the annotated rules."""
        weights = aligned_zeros(len(self.counts))
        estimate_rules(self.layout, self.counts, self.smoothing, weights)
        return weights

    @cached_property
    def affinities(self) -> Array:
        """For each class of words, a factor on their probability under each state of their tag."""
        classes = self.classes
        states = self.layout.states[classes.tag]
        return word_affinities(self.words, classes.of_entry, classes.parent, states, self.smoothing)

    def frequencies(self) -> Array:
        """The expected count of each state of each symbol."""
        totals = state_totals(self.layout, self.counts)
        np.add.at(totals, self.classes.grammar.lexicon.symbols, self.words)
        return totals

    def posteriors(self, forest: ParseForest, tokens: TagLattice, classes: Array) -> Array:
        """The posterior of each edge of a sentence's forest, whose tokens have some classes."""
        words = self.affinities[classes] * tokens.probability[:, None].astype(np.float32)
        inside = inside_scores(forest, self.layout, self.weights, words)
        roots = np.zeros(len(forest.items))
        roots[-1] = 1
        _, posteriors = outside_scores(
            forest, self.layout, self.weights, inside, roots, _NO_COUNTS, _NO_COUNTS
        )
        return posteriors

    def regrouped(self, maps: Sequence[Array]) -> "Annotation":
        """The counts over new states, after a split or a merge.

        Each symbol has a matrix, whose rows say how each old state is shared among the new.
        """
        table, lexicon = self.classes.grammar.table, self.classes.grammar.lexicon
        new = Annotation.empty(self.classes, np.array([each.shape[1] for each in maps]))
        for rule, (parent, left, right, _) in enumerate(table.rules):
            last_child = left if right < 0 else right
            tensor = self.layout.tensor(self.counts, rule) @ maps[last_child]
            if right >= 0:
                tensor = maps[left].T @ tensor
            by_parent = maps[parent].T @ tensor.reshape(len(tensor), -1)
            new.layout.tensor(new.counts, rule)[:] = by_parent.reshape(-1, *tensor.shape[1:])
        for tag in lexicon.tags.values():
            entries, (before, after) = lexicon.symbols == tag, maps[tag].shape
            new.words[entries, :after] = self.words[entries, :before] @ maps[tag]
        return new

    def _real_words(self) -> Array:
        """Which places of ``words`` are no padding."""
        states = self.layout.states[self.classes.grammar.lexicon.symbols]
        real: Array = np.arange(self.layout.width) < states[:, None]
        return real

    def state(self) -> Stored:
        """What a model file holds."""
        counts, words = self.counts[self.layout.real()], self.words[self._real_words()]
        return {"states": self.layout.states, "counts": counts, "words": words}

    @classmethod
    def restored(cls, classes: WordClasses, state: Stored) -> "Annotation":
        """The annotation that a model file holds."""
        table, lexicon = classes.grammar.table, classes.grammar.lexicon
        states = checked_integers(state["states"], (len(table.symbols),), 1, _MOST_STATES + 1)
        check_fit(states[0] == 1)
        layout = TensorLayout.of(table.array, states)
        counts = checked_weights(state["counts"], (int(layout.shape[:, :3].prod(1).sum()),))
        words = checked_weights(state["words"], (states[lexicon.symbols].sum(),))
        annotation = cls(classes, layout)
        annotation.counts[layout.real()] = counts
        annotation.words[annotation._real_words()] = words
        return annotation

    def __reduce__(self) -> tuple[object, ...]:
        """Cross the network without padding or derived arrays."""
        return Annotation.restored, (self.classes, self.state())
