"""The paper's inducer (De Pauw 2003, section 6), after Magerman and Marcus (1990).

A phrase breaks where the pointwise mutual information of two neighbours is least.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from gramarye.base.deadline import time_left
from gramarye.base.kernels import kernel
from gramarye.treebank.induction.inducer import ClassSequence, Inducer
from gramarye.treebank.induction.spans import spans_of_splits
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree


class MutualInformation(Inducer):
    """Its counts are those of each pair of neighbouring classes."""

    kind = "mi"

    def no_counts(self) -> Array:
        """By first and second class."""
        return np.zeros((self.class_count, self.class_count))

    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer with the bigrams of these sentences."""
        counts = self.no_counts()
        for sentence in sentences:
            time_left()
            classes = self.encoded(sentence).classes
            np.add.at(counts, (classes[:-1], classes[1:]), 1)
        return self.with_counts(counts)

    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the bigrams between two positions."""
        places, classes, _ = self.encoded(tree)
        first, last = np.searchsorted(places, (start, end))
        inside = classes[first + 1 : last + 1]
        np.add.at(self.counts, (inside[:-1], inside[1:]), 1)

    def constituents(self, sequence: ClassSequence) -> Array:
        """The spans of the tree that always splits at the weakest bond."""
        return weakest_first(self.counts, sequence.classes[1:-1])


@kernel
def weakest_first(bigrams: Array, words: Array) -> Array:
    """The spans of the tree that splits each at its first point of least mutual information."""
    size = len(words)
    # bonds[k] = count(a b) / (count(a _) count(_ b)), a little smoothed, for a and b around k
    bonds, splits = np.zeros(size), np.zeros((size + 1, size + 1), np.int64)
    for k in range(1, size):
        a, b = words[k - 1], words[k]
        bonds[k] = (bigrams[a, b] + 0.1) / (bigrams[a].sum() + 1) / (bigrams[:, b].sum() + 1)
    for i in range(size - 1):
        weakest = i + 1
        for j in range(i + 2, size + 1):
            if bonds[j - 1] < bonds[weakest]:
                weakest = j - 1
            splits[i, j] = weakest
    return spans_of_splits(splits, splits > 0)
