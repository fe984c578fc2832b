"""Learning a latent annotation by split, EM and merge (Petrov and others 2006)."""

from bisect import bisect
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.inside_outside import inside_scores, outside_scores
from gramarye.treebank.latent.smoothing import Smoothing
from gramarye.treebank.latent.word_classes import WordClasses
from gramarye.treebank.pcfg.binarised import BinarisedTreebank

#: Trees in one pass, so that their scores stay in the processor's cache.
_CHUNK = 64
#: Rounds of EM after a split, after a merge and at the end; and the noise that a split adds.
_AFTER_SPLIT, _AFTER_MERGE, _AT_END, _NOISE = 25, 10, 10, 0.3
#: Full smoothing would pull the halves of a split together again before they could differ.
_LOOSE = Smoothing(rule_prior=1.0, word_share=0.02)
#: A treebank can feed two cycles, and one more from each of these numbers of words on.
_WORDS_FOR_A_CYCLE = (2_000, 20_000, 400_000)


class SplitMerge:
    """Fits annotations to a treebank. ``tree_weights`` says how often each tree counts."""

    def __init__(self, bank: BinarisedTreebank) -> None:
        self.bank, self.classes = bank, WordClasses(bank.grammar)
        size = len(bank.trees)
        self._chunks = [
            (at, bank.forest(at, min(size, at + _CHUNK))) for at in range(0, size, _CHUNK)
        ]

    def trained(self, tree_weights: Array, cycles: int | None, random: Generator) -> Annotation:
        """From one state a symbol, through cycles of split and merge."""
        if cycles is None:
            cycles = 2 + bisect(_WORDS_FOR_A_CYCLE, self.bank.grammar.lexicon.counts.sum())
        annotation = self.unsplit(tree_weights)
        for _ in track(range(cycles), "Splitting and merging"):
            annotation = self.em(
                split_states(annotation, random), tree_weights, _AFTER_SPLIT, _LOOSE
            )
            annotation = self.em(self.merged(annotation, tree_weights), tree_weights, _AFTER_MERGE)
        return self.em(annotation, tree_weights, _AT_END)

    def unsplit(self, tree_weights: Array) -> Annotation:
        """One state for each symbol."""
        symbols = len(self.bank.grammar.table.symbols)
        annotation = Annotation.empty(self.classes, np.ones(symbols, int))
        annotation.counts[annotation.layout.offset[:-1]] = 1
        return self.em(annotation, tree_weights, 1)

    def em(
        self,
        annotation: Annotation,
        tree_weights: Array,
        rounds: int,
        smoothing: Smoothing | None = None,
    ) -> Annotation:
        """After some rounds of EM, perhaps under another smoothing than it parses with."""
        for _ in range(rounds):
            old, annotation = annotation, Annotation(self.classes, annotation.layout)
            if smoothing:
                old.smoothing = smoothing
            for _ in self.node_scores(old, tree_weights, count_into=annotation):
                pass
        return annotation

    def node_scores(
        self, annotation: Annotation, tree_weights: Array, count_into: Annotation | None = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """The symbols, inside scores and outside scores of the treebank's nodes, chunk by chunk.

        On the way, the expected counts are added to ``count_into``.
        """
        layout, weights, first = annotation.layout, annotation.weights, self.bank.first
        words = annotation.affinities[self.classes.of_entry]
        target = count_into or Annotation(self.classes, layout)
        for at, forest in self._chunks:
            time_left()
            roots = np.zeros(len(forest.items))
            last_nodes = first[at + 1 : at + 1 + _CHUNK] - first[at] - 1
            roots[last_nodes] = tree_weights[at : at + _CHUNK]
            inside = inside_scores(forest, layout, weights, words)
            outside, _ = outside_scores(
                forest, layout, weights, inside, roots, target.counts, target.words.reshape(-1)
            )
            yield forest.items[:, 0], inside.states[:-1], outside[:-1]

    def merge_losses(self, annotation: Annotation, tree_weights: Array) -> Array:
        """For each symbol's pairs of states 2p and 2p + 1, the log likelihood that a merge loses.

        It is estimated one node at a time, where a merged state has::

            inside  = the mean of the two inside scores, weighed by the states' frequencies
            outside = the sum of the two outside scores
        """
        frequency = annotation.frequencies() + 1e-30
        even, odd = np.s_[..., 0::2], np.s_[..., 1::2]
        even_share = (frequency[even] / (frequency[even] + frequency[odd])).astype(np.float32)
        losses = np.zeros((len(frequency), frequency.shape[1] // 2))
        for symbols, inside, outside in self.node_scores(annotation, tree_weights):
            posterior, share = inside * outside, even_share[symbols]
            weight = posterior.sum(1, keepdims=True) + 1e-30
            merged_inside = share * inside[even] + (1 - share) * inside[odd]
            change = (
                merged_inside * (outside[even] + outside[odd]) - posterior[even] - posterior[odd]
            )
            lost = -weight * np.log1p(np.maximum(change / weight, -1 + 1e-6))
            for pair in range(losses.shape[1]):
                losses[:, pair] += np.bincount(symbols, lost[:, pair], len(losses))
        return losses

    def merged(self, annotation: Annotation, tree_weights: Array) -> Annotation:
        """Undo the half of the last splits whose loss costs the trees least likelihood."""
        states, losses = annotation.layout.states, self.merge_losses(annotation, tree_weights)
        is_pair = np.arange(losses.shape[1]) < states[:, None] // 2
        stay_apart = is_pair & (losses > np.median(losses[is_pair]))
        maps = []
        for count, apart in zip(states, stay_apart, strict=True):
            starts_new_state = [state % 2 == 0 or apart[state // 2] for state in range(count)]
            new_state = np.cumsum(starts_new_state) - 1
            maps.append(np.eye(new_state[-1] + 1, dtype=np.float32)[new_state])
        return annotation.regrouped(maps)


def split_states(annotation: Annotation, random: Generator) -> Annotation:
    """Each state as two halves, with a little noise to tell them apart. The root stays whole."""
    maps = [np.eye(n, dtype=np.float32).repeat(2, axis=1) / 2 for n in annotation.layout.states]
    maps[0] = np.ones((1, 1), np.float32)
    halves = annotation.regrouped(maps)
    for counts in (halves.counts, halves.words):
        counts *= 1 + _NOISE * (2 * random.random(counts.shape, np.float32) - 1)
    return halves
