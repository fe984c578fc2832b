"""Inside-outside over latent states (Matsuzaki, Miyao and Tsujii 2005).

It runs on the training trees for EM, and on a sentence's forest for parsing. With states a, b and
c, for each edge x -> y z of an item x::

    inside(x, a)  += Σ over b, c of P(a -> b c) inside(y, b) inside(z, c)
    outside(y, b) += Σ over a, c of P(a -> b c) outside(x, a) inside(z, c), and so for z

A unary rule is a binary one whose left child is the *unit*: a spare last item with one state, whose
inside score is 1. The loops over c run in SIMD vectors.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, step, unsigned
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest
from gramarye.treebank.kernels.forest import child_logs, edge_parts
from gramarye.treebank.kernels.simd import LANES, add, broadcast, fma, load, multiply, store, total
from gramarye.treebank.latent.tensors import TensorLayout


class InsideScores(NamedTuple):
    """Scores that are rescaled at each item, so that nothing underflows."""

    states: Array  # For each item, summing to 1.
    factors: Array  # For each edge: the scale of its children, over that of its item.


@kernel
def inside_scores(
    forest: ParseForest, layout: TensorLayout, weights: Array, words: Array
) -> InsideScores:
    """The inside pass. ``words`` has a row for each token."""
    edges, unit = forest.edges, len(forest.items)
    inside, log_scales = np.zeros((unit + 1, layout.width), np.float32), np.zeros(unit + 1)
    inside[unit, 0] = 1
    factors, first = np.zeros(len(edges)), 0
    while first < len(edges):
        stop, largest = child_logs(edges, first, log_scales, factors)
        for edge in range(first, stop):
            item, rule, left, right = edge_parts(edges, edge)
            factors[edge] = 1.0 if factors[edge] == largest else np.exp(factors[edge] - largest)
            factor = np.float32(factors[edge])
            if rule == WORD:
                _add_row(inside, item, words, left, factor)
            elif rule == SAME:
                _add_row(inside, item, inside, left, factor)
            else:
                if right < 0:
                    left, right = unit, left
                _inside_of_rule(layout, weights, inside, (item, rule, left, right), factor)
        whole = _normalise_row(inside, edges[first, 0])
        for edge in range(first, stop):
            factors[edge] /= whole
        log_scales[edges[first, 0]] = largest + np.log(whole)
        first = stop
    return InsideScores(inside, factors)


@step
def _add_row(target: Array, row: int, source: Array, source_row: int, factor: np.float32) -> None:
    width = target.shape[1]
    for c in range(0, width, LANES):
        at, added = row * width + c, load(source, source_row * width + c)
        store(target, at, fma(added, broadcast(factor), load(target, at)))


@step
def _normalise_row(scores: Array, row: int) -> float:
    """Make a row sum to 1. Gives its sum before."""
    width, whole = scores.shape[1], 1e-37
    for at in range(row * width, (row + 1) * width, LANES):
        whole += total(load(scores, at))
    for at in range(row * width, (row + 1) * width, LANES):
        store(scores, at, multiply(load(scores, at), broadcast(1 / whole)))
    return whole


@step
def _inside_of_rule(
    layout: TensorLayout,
    weights: Array,
    inside: Array,
    edge: tuple[int, int, int, int],
    factor: np.float32,
) -> None:
    item, rule, left, right = edge
    size_a, size_b, padded = layout.shape[rule, 0], layout.shape[rule, 1], layout.shape[rule, 3]
    for c in range(0, padded, LANES):
        rights = multiply(load(inside, right * layout.width + c), broadcast(factor))
        at = layout.offset[rule] + c
        for a in range(size_a):
            over_b = broadcast(0)
            for b in range(size_b):
                over_b = fma(broadcast(inside[unsigned(left), b]), load(weights, at), over_b)
                at += padded
            inside[unsigned(item), a] += total(multiply(over_b, rights))


@kernel
def outside_scores(
    forest: ParseForest,
    layout: TensorLayout,
    weights: Array,
    scores: InsideScores,
    roots: Array,
    rule_counts: Array,
    word_counts: Array,
) -> tuple[Array, Array]:
    """Each item's outside scores, and each edge's posterior. ``roots`` weighs each item as a root.

    Inside times outside is a state's posterior. Unless they are empty, the expected counts of the
    rules and the tokens are added to ``rule_counts`` and ``word_counts``: the E-step.
    """
    edges, inside, unit = forest.edges, scores.states, len(forest.items)
    outside, posteriors = np.zeros(inside.shape, np.float32), np.zeros(len(edges))
    outside[:unit, 0] = roots
    for edge in range(len(edges) - 1, -1, -1):
        item, rule, left, right = edge_parts(edges, edge)
        factor = np.float32(min(scores.factors[edge], 1e30))
        if rule == WORD:
            posteriors[edge] = _outside_of_word(inside, outside, item, left, word_counts)
        elif rule == SAME:
            posteriors[edge] = _outside_of_same(inside, outside, item, left, factor)
        else:
            if right < 0:
                left, right = unit, left
            posteriors[edge] = _outside_of_rule(
                layout, weights, inside, outside, (item, rule, left, right), factor, rule_counts
            )
    return outside, posteriors


@step
def _outside_of_word(
    inside: Array, outside: Array, item: int, token: int, counts: Array
) -> np.float32:
    """Count a token's states. Like the two steps below, it gives the edge's posterior."""
    width, posterior = inside.shape[1], np.float32(0)
    for c in range(0, width, LANES):
        states = multiply(load(outside, item * width + c), load(inside, item * width + c))
        posterior += total(states)
        if len(counts):
            store(counts, token * width + c, add(states, load(counts, token * width + c)))
    return posterior


@step
def _outside_of_same(
    inside: Array, outside: Array, item: int, child: int, factor: np.float32
) -> np.float32:
    width, posterior = inside.shape[1], np.float32(0)
    for c in range(0, width, LANES):
        passed, at = multiply(load(outside, item * width + c), broadcast(factor)), child * width + c
        store(outside, at, add(passed, load(outside, at)))
        posterior += total(multiply(passed, load(inside, at)))
    return posterior


@step
def _outside_of_rule(
    layout: TensorLayout,
    weights: Array,
    inside: Array,
    outside: Array,
    edge: tuple[int, int, int, int],
    factor: np.float32,
    counts: Array,
) -> np.float32:
    item, rule, left, right = edge
    size_a, size_b, padded = layout.shape[rule, 0], layout.shape[rule, 1], layout.shape[rule, 3]
    counting, posterior = len(counts) > 0, np.float32(0)
    for c in range(0, padded, LANES):
        right_at = right * layout.width + c
        rights, over_a_b = multiply(load(inside, right_at), broadcast(factor)), broadcast(0)
        for b in range(size_b):
            at, over_a = layout.offset[rule] + b * padded + c, broadcast(0)
            left_score = broadcast(inside[unsigned(left), b])
            children = multiply(left_score, rights)
            for a in range(size_a):
                above, weight = broadcast(outside[unsigned(item), a]), load(weights, at)
                over_a = fma(above, weight, over_a)
                if counting:
                    store(counts, at, fma(multiply(above, children), weight, load(counts, at)))
                at += size_b * padded
            outside[unsigned(left), b] += total(multiply(over_a, rights))
            over_a_b = fma(left_score, over_a, over_a_b)
        posterior += total(multiply(over_a_b, rights))
        store(outside, right_at, fma(over_a_b, broadcast(factor), load(outside, right_at)))
    return posterior
