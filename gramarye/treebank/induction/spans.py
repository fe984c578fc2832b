"""Kernels over all the unlabelled binary trees of a sentence. Matrices are by start and end."""

import numpy as np

from gramarye.base.kernels import kernel
from gramarye.treebank.kernels.arrays import Array


@kernel
def span_posteriors(scores: Array) -> Array:
    """The chance of each span, where a binary tree's weight is the exponential of its scores.

    This is inside-outside (Baker 1979) with one symbol, in logarithms.
    """
    size = len(scores) - 1
    inside, chances = np.zeros(scores.shape), np.zeros(scores.shape)
    # inside[i, j] = scores[i, j] + log Σ over k of exp(inside[i, k] + inside[k, j])
    for length in range(2, size + 1):
        for i in range(size - length + 1):
            j, largest, summed = i + length, -np.inf, 0.0
            for k in range(i + 1, j):
                largest = max(largest, inside[i, k] + inside[k, j])
            for k in range(i + 1, j):
                summed += np.exp(inside[i, k] + inside[k, j] - largest)
            inside[i, j] = scores[i, j] + largest + np.log(summed)
    # A span passes its chance on to the two halves of each split, by that split's share of it.
    chances[0, size] = 1
    for length in range(size, 1, -1):
        for i in range(size - length + 1):
            j = i + length
            if chances[i, j] <= 1e-12:
                continue
            for k in range(i + 1, j):
                share = np.exp(inside[i, k] + inside[k, j] + scores[i, j] - inside[i, j])
                chances[i, k] += chances[i, j] * share
                chances[k, j] += chances[i, j] * share
    return chances


@kernel
def likeliest_spans(chances: Array, least: float) -> Array:
    """The spans likelier than ``least`` that fit in one tree and exceed it most, parents first.

    This is minimum-risk decoding (Goodman 1996).
    """
    size = len(chances) - 1
    best, splits = np.zeros(chances.shape), np.zeros(chances.shape, np.int64)
    # best[i, j] = max(0, chances[i, j] - least) + max over k of best[i, k] + best[k, j]
    for length in range(2, size + 1):
        for i in range(size - length + 1):
            j, largest = i + length, -1.0
            for k in range(i + 1, j):
                if best[i, k] + best[k, j] > largest:
                    largest, splits[i, j] = best[i, k] + best[k, j], k
            best[i, j] = largest + max(0.0, chances[i, j] - least)
    return spans_of_splits(splits, chances > least)


@kernel
def spans_of_splits(splits: Array, kept: Array) -> Array:
    """The kept spans of the tree that splits each span at a given point, parents first."""
    found, waiting = [], [(0, len(splits) - 1)]
    while waiting:
        i, j = waiting.pop()
        if j - i > 1:
            if kept[i, j]:
                found.append((i, j))
            waiting.append((splits[i, j], j))
            waiting.append((i, splits[i, j]))
    return np.array(found)
