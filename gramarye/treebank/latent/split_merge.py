"""Learning latent annotations by split, EM and merge (Petrov and others, 2006)."""

from bisect import bisect
from collections.abc import Iterator

import numpy as np

from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.treebank.kernels.arrays import Array, ParseForest, grouped
from gramarye.treebank.latent import inside_outside
from gramarye.treebank.latent.annotation import Annotation, Smoothing, WordClasses
from gramarye.treebank.latent.inside_outside import TensorLayout
from gramarye.treebank.pcfg.binarised import BinarisedTreebank

#: Trees in one pass, so that their scores stay in the processor's cache.
_CHUNK = 64
#: Rounds of EM after a split, after a merge and at the end; and the noise that a split adds.
_SPLIT, _MERGE, _FINAL, _NOISE = 25, 10, 10, 0.3
#: Full smoothing would pull the halves of a split together again before they could differ.
_LOOSE = Smoothing(rules=1.0, word_share=0.02)


def cycles_for(bank: BinarisedTreebank) -> int:
    """The cycles that a treebank's number of words can feed."""
    return 2 + bisect((2_000, 20_000, 400_000), bank.grammar.lexicon.counts.sum())


class SplitMerge:
    """Fits annotations to a treebank. ``tree_weights`` says how often each tree counts."""

    def __init__(self, bank: BinarisedTreebank) -> None:
        self.bank, self.classes = bank, WordClasses(bank.grammar)
        size = len(bank.trees)
        self._chunks = [
            (at, bank.forest(at, min(size, at + _CHUNK))) for at in range(0, size, _CHUNK)
        ]

    def _empty(self, layout: TensorLayout) -> Annotation:
        words = np.zeros((len(self.classes.of_entry), layout.width), np.float32)
        return Annotation(self.classes, layout, inside_outside.zeros(layout.offset[-1]), words)

    def _passes(
        self, old: Annotation, tree_weights: Array, new: Annotation
    ) -> Iterator[tuple[ParseForest, Array, Array]]:
        """Add the expected counts to ``new``, giving each chunk's inside and outside scores."""
        words = old.affinities[self.classes.of_entry]
        for at, forest in self._chunks:
            time_left()
            ends = self.bank.first[at + 1 : at + 1 + _CHUNK] - self.bank.first[at] - 1
            roots = np.zeros(len(forest.items))
            roots[ends] = tree_weights[at : at + _CHUNK]
            arguments = forest, old.layout, old.weights
            inner, _, factors = inside_outside.inside(*arguments, words)
            outer, _ = inside_outside.outside(
                *arguments, inner, factors, roots, new.counts, new.words.reshape(-1)
            )
            yield forest, inner[:-1], outer[:-1]

    def improved(
        self,
        annotation: Annotation,
        tree_weights: Array,
        rounds: int,
        smoothing: Smoothing | None = None,
    ) -> Annotation:
        """After some rounds of EM, perhaps under another smoothing than it parses with."""
        for _ in range(rounds):
            old, annotation = annotation, self._empty(annotation.layout)
            if smoothing:
                old.smoothing = smoothing
            for _ in self._passes(old, tree_weights, annotation):
                pass
        return annotation

    def plain(self, tree_weights: Array) -> Annotation:
        """One state for each symbol."""
        table = self.bank.grammar.table
        layout = TensorLayout.of(table.array, np.ones(len(table.symbols), int))
        annotation = self._empty(layout)
        annotation.counts[layout.offset[:-1]] = 1
        return self.improved(annotation, tree_weights, 1)

    def split(self, annotation: Annotation, random: np.random.Generator) -> Annotation:
        """Each state as two, with a little noise to tell them apart. The root stays whole."""
        maps = [np.eye(n, dtype="f").repeat(2, 1) / 2 for n in annotation.layout.states]
        halves = annotation.mapped([np.ones((1, 1), "f"), *maps[1:]])
        for counts in (halves.counts, halves.words):
            counts *= 1 + _NOISE * (2 * random.random(counts.shape, np.float32) - 1)
        return halves

    def merged(self, annotation: Annotation, tree_weights: Array) -> Annotation:
        """Undo the half of the last splits whose loss costs the trees least likelihood."""
        states, often = annotation.layout.states, annotation.frequencies() + 1e-30
        first = (often[:, ::2] / (often[:, ::2] + often[:, 1::2])).astype(np.float32)
        loss: Array = np.zeros(first.shape)
        for forest, inner, outer in self._passes(
            annotation, tree_weights, self._empty(annotation.layout)
        ):
            symbols, both = forest.items[:, 0], inner * outer
            share, weight = first[symbols], both.sum(1, keepdims=True) + 1e-30
            mixed = share * inner[:, ::2] + (1 - share) * inner[:, 1::2]
            change = mixed * (outer[:, ::2] + outer[:, 1::2]) - both[:, ::2] - both[:, 1::2]
            lost = -weight * np.log1p(np.maximum(change / weight, -1 + 1e-6))
            for pair in range(loss.shape[1]):
                loss[:, pair] += np.bincount(symbols, lost[:, pair], len(loss))
        pairs = np.arange(loss.shape[1]) < states[:, None] // 2
        apart = pairs & (loss > np.median(loss[pairs]))
        maps = []
        for count, kept in zip(states, apart, strict=True):
            new = np.cumsum([s % 2 == 0 or kept[s // 2] for s in range(count)]) - 1
            maps.append(np.eye(new[-1] + 1, dtype="f")[new])
        return annotation.mapped(maps)

    def trained(
        self, tree_weights: Array, cycles: int | None, random: np.random.Generator
    ) -> Annotation:
        """From one state a symbol, through cycles of split and merge."""
        if cycles is None:
            cycles = cycles_for(self.bank)
        annotation = self.plain(tree_weights)
        for _ in track(range(cycles), "Splitting and merging"):
            annotation = self.improved(self.split(annotation, random), tree_weights, _SPLIT, _LOOSE)
            annotation = self.improved(self.merged(annotation, tree_weights), tree_weights, _MERGE)
        return self.improved(annotation, tree_weights, _FINAL)

    def crossed(
        self, parents: tuple[Annotation, Annotation], second: Array, tree_weights: Array
    ) -> Annotation:
        """A grammar whose symbols take their states from one parent, or if marked the second.

        Each node of the treebank gets the states that its symbol's parent gives it, and the rules
        between them are counted afresh.
        """
        table = self.bank.grammar.table
        states = np.where(second, parents[1].layout.states, parents[0].layout.states)
        child = self._empty(layout := TensorLayout.of(table.array, states))
        forest, once = self.bank.forest(0, len(tree_weights)), np.ones(len(tree_weights))
        chances = np.zeros((len(forest.items) + 1, layout.width), np.float32)
        chances[-1, 0] = 1
        for parent, taken in zip(parents, (~second, second), strict=True):
            at, width = 0, min(layout.width, parent.layout.width)
            for part, inner, outer in self._passes(parent, once, self._empty(parent.layout)):
                own = np.flatnonzero(taken[part.items[:, 0]])
                chances[at + own, :width] = (inner[own] * outer[own])[:, :width]
                at += len(inner)
        _, rules, left, right = forest.edges.T
        weighted = chances[:-1] * self.bank.by_node(tree_weights)[:, None].astype(np.float32)
        order, start = grouped(rules, len(table.rules))
        np.add.at(child.words, left[order[: start[0]]], weighted[order[: start[0]]])
        left, right = np.where(right < 0, -1, left), np.where(right < 0, left, right)
        for rule, (a, b, c, _) in enumerate(layout.shape.tolist()):
            nodes = order[start[rule] : start[rule + 1]]
            pairs = chances[left[nodes], :b, None] * chances[right[nodes], None, :c]
            summed = np.einsum("na,nbc->abc", weighted[nodes, :a], pairs)
            layout.tensor(child.counts, rule)[:] = summed
        return child
