"""Kernels over unlabelled binary trees, for the inducers.

``classes`` has a sentence's edge at both ends, so the span from i to j has the neighbours i and
j + 1, and the outer words i + 1 and j.
"""

import numpy as np

from gramarye.base.kernels import kernel
from gramarye.treebank.kernels.arrays import Array

#: The log odds that a span loses by reaching over punctuation, and the weight of its counts.
_OVER_PAUSE, _TRUST = 3.0, 0.6
#: Counts for a pair that was never seen: as a constituent, and as another span.
_PRIOR = 2.0, 16.0


@kernel
def count(counts: Array, classes: Array, chances: Array) -> None:
    """Count each span's outer words and neighbours: as a constituent's by its chance, else as not.

    A single word is a constituent and an empty span is none, which is what EM starts from.
    """
    for i in range(len(chances)):
        counts[1, 1, classes[i], classes[i + 1]] += 1
        if i + 1 < len(chances):
            counts[0, 1, classes[i], classes[i + 2]] += 1
        for j in range(i + 2, len(chances)):
            for kind, chance in enumerate((chances[i, j], max(0.0, 1 - chances[i, j]))):
                counts[kind, 0, classes[i + 1], classes[j]] += chance
                counts[kind, 1, classes[i], classes[j + 1]] += chance


@kernel
def scores(counts: Array, classes: Array, pauses: Array, rightward: float) -> Array:
    """The log odds that each span is a constituent. Ending at a pause adds ``rightward``."""
    size = len(classes) - 2
    found = np.zeros((size + 1, size + 1))
    for i in range(size):
        broken = False
        for j in range(i + 2, size + 1):
            broken |= pauses[j - 1]
            score = rightward if pauses[j] else 0.0
            if broken and not (pauses[i] and pauses[j]):
                score -= _OVER_PAUSE / 4 if pauses[j] else _OVER_PAUSE
            pairs = (classes[i + 1], classes[j]), (classes[i], classes[j + 1])
            for feature, (a, b) in enumerate(pairs):
                yes, no = counts[0, feature, a, b], counts[1, feature, a, b]
                score += _TRUST * np.log((yes / _PRIOR[0] + 1) / (no / _PRIOR[1] + 1))
            found[i, j] = score
    return found


@kernel
def posteriors(scores: Array) -> Array:
    """The chance of each span, where a binary tree's weight is the exponential of its scores."""
    size = len(scores) - 1
    inner, chances = np.zeros(scores.shape), np.zeros(scores.shape)
    for length in range(2, size + 1):
        for i in range(size - length + 1):
            j, largest, summed = i + length, -np.inf, 0.0
            for k in range(i + 1, j):
                largest = max(largest, inner[i, k] + inner[k, j])
            for k in range(i + 1, j):
                summed += np.exp(inner[i, k] + inner[k, j] - largest)
            inner[i, j] = scores[i, j] + largest + np.log(summed)
    chances[0, size] = 1
    for length in range(size, 1, -1):
        for i in range(size - length + 1):
            j = i + length
            for k in range(i + 1, j if chances[i, j] > 1e-12 else 0):
                share = chances[i, j] * np.exp(
                    inner[i, k] + inner[k, j] + scores[i, j] - inner[i, j]
                )
                chances[i, k] += share
                chances[k, j] += share
    return chances


@kernel
def _unfolded(splits: Array, kept: Array) -> Array:
    found, waiting = [(0, 0)][:0], [(0, len(splits) - 1)]
    while waiting:
        i, j = waiting.pop()
        if j - i > 1:
            if kept[i, j]:
                found.append((i, j))
            waiting.append((splits[i, j], j))
            waiting.append((i, splits[i, j]))
    return np.array(found)


@kernel
def likeliest(chances: Array, least: float) -> Array:
    """The spans likelier than ``least`` in the tree that has most of them, parents first."""
    size = len(chances) - 1
    best, splits = np.zeros(chances.shape), np.zeros(chances.shape, np.int64)
    for length in range(2, size + 1):
        for i in range(size - length + 1):
            j, largest = i + length, -1.0
            for k in range(i + 1, j):
                if best[i, k] + best[k, j] > largest:
                    largest, splits[i, j] = best[i, k] + best[k, j], k
            best[i, j] = largest + max(0.0, chances[i, j] - least)
    return _unfolded(splits, chances > least)


@kernel
def weakest_first(bigrams: Array, words: Array) -> Array:
    """The spans of the tree that always splits at the lowest pointwise mutual information."""
    size = len(words)
    bonds, splits = np.zeros(size), np.zeros((size + 1, size + 1), np.int64)
    for k in range(1, size):
        a, b = words[k - 1], words[k]
        bonds[k] = (bigrams[a, b] + 0.1) / (bigrams[a].sum() + 1) / (bigrams[:, b].sum() + 1)
    for i in range(size - 1):
        weakest = i + 1
        for j in range(i + 2, size + 1):
            weakest = j - 1 if bonds[j - 1] < bonds[weakest] else weakest
            splits[i, j] = weakest
    return _unfolded(splits, splits > 0)
