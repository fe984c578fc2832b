"""The M-step of a latent grammar: smoothed probabilities from expected counts.

Each state is drawn towards its symbol's other states (Petrov and others 2006, section 2.4), and
each word towards its classes.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.kernels.simd import LANES, add, broadcast, fma, load, store, total
from gramarye.treebank.latent.tensors import TensorLayout

#: No rule's probability falls below this, so no tree is impossible and no float is denormal.
_FLOOR = 1e-10


class Smoothing(NamedTuple):
    """A share is a fixed part of each probability. A prior is a number of imagined sightings."""

    rule_share: float = 0.01
    rule_prior: float = 20.0
    word_prior: float = 2.0
    class_prior: float = 3.0
    word_share: float = 0.2


@kernel
def state_totals(layout: TensorLayout, counts: Array) -> Array:
    """How often each state of each symbol is a parent."""
    totals = np.zeros((len(layout.states), layout.width))
    for rule in range(len(layout.parent)):
        block = layout.shape[rule, 1] * layout.shape[rule, 3]
        for a in range(layout.shape[rule, 0]):
            summed, start = broadcast(0), layout.offset[rule] + a * block
            for at in range(start, start + block, LANES):
                summed = add(load(counts, at), summed)
            totals[layout.parent[rule], a] += total(summed)
    return totals


@kernel
def estimate_rules(layout: TensorLayout, counts: Array, smoothing: Smoothing, out: Array) -> None:
    """Put in ``out`` the probability of each annotated rule."""
    # P(Aa -> Bb Cc) = own[A, a] count(Aa -> Bb Cc) + pooled[A, a] Σ over x of count(Ax -> Bb Cc)
    own, pooled = _mixture(state_totals(layout, counts), smoothing)
    # Read from the right place, this gives the floor in real lanes and 0 in padding.
    floor = np.zeros(2 * layout.width, np.float32)
    floor[: layout.width] = _FLOOR
    for rule in range(len(layout.parent)):
        size_a, size_b, size_c, padded = layout.shape[rule]
        parent, block = layout.parent[rule], size_b * padded
        for b in range(size_b):
            for c in range(0, padded, LANES):
                start, summed = layout.offset[rule] + b * padded + c, broadcast(0)
                least = load(floor, layout.width - size_c + c)
                for a in range(size_a):
                    summed = add(load(counts, start + a * block), summed)
                for a in range(size_a):
                    smooth = fma(summed, broadcast(pooled[parent, a]), least)
                    at = start + a * block
                    store(out, at, fma(load(counts, at), broadcast(own[parent, a]), smooth))


@kernel
def _mixture(totals: Array, smoothing: Smoothing) -> tuple[Array, Array]:
    """For each state, the weights of its own counts and of its symbol's, so that all sums to 1."""
    own, pooled = np.empty(totals.shape, np.float32), np.empty(totals.shape, np.float32)
    for symbol in range(len(totals)):
        whole = max(totals[symbol].sum(), 1e-10)
        for a in range(totals.shape[1]):
            own[symbol, a] = (1 - smoothing.rule_share) / (totals[symbol, a] + smoothing.rule_prior)
            pooled[symbol, a] = (1 - own[symbol, a] * totals[symbol, a]) / whole
    return own, pooled


@kernel
def word_affinities(
    counts: Array, of_entry: Array, parent: Array, states: Array, smoothing: Smoothing
) -> Array:
    """For each class, how much likelier its words are under each state than under the bare tag.

    The classes are a tree, in which ``parent`` comes before child: tags, shapes, endings, words.
    ``counts`` has a row for each entry of the word model, and ``of_entry`` gives its class.
    """
    tag, is_word = np.arange(len(parent)), np.zeros(len(parent), np.bool_)
    for row in range(len(parent)):
        if parent[row] >= 0:
            tag[row] = tag[parent[row]]
    for row in of_entry:
        is_word[row] = True
    table = _class_counts(counts, of_entry, parent, tag, is_word)
    # P(state | class) = (count(class, state) + prior P(state | parent)) / (count(class) + prior)
    for row in range(len(parent)):
        is_tag = parent[row] < 0
        prior = smoothing.word_prior if is_word[row] else smoothing.class_prior
        if is_tag:
            prior = 1e-3
        scale = 1 / (table[row].sum() + prior)
        for s in range(states[row]):
            backoff = 1 / states[row] if is_tag else table[parent[row], s]
            table[row, s] = (table[row, s] + prior * backoff) * scale
    # By Bayes's rule, P(word | state) / P(word | tag) = P(state | word) / P(state | tag).
    share = smoothing.word_share
    for row in range(len(parent) - 1, -1, -1):
        for s in range(states[row]):
            table[row, s] = (1 - share) * table[row, s] / table[tag[row], s] + share
    return table


@kernel
def _class_counts(
    counts: Array, of_entry: Array, parent: Array, tag: Array, is_word: Array
) -> Array:
    """A word and a tag count every sighting. The classes between them count each word once.

    So rare words speak for the unknown ones.
    """
    width = counts.shape[1]
    seen = np.zeros((len(parent), width), np.float32)
    for entry, row in enumerate(of_entry):
        for s in range(width):
            seen[row, s] += counts[entry, s]
            seen[tag[row], s] += counts[entry, s]
    for row in np.flatnonzero(is_word):
        scale, above = 1 / max(seen[row].sum(), 1.0), parent[row]
        while parent[above] >= 0:
            for s in range(width):
                seen[above, s] += scale * seen[row, s]
            above = parent[above]
    return seen
