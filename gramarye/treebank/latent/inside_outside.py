"""Inside and outside over latent states: on training trees for EM, and on forests for parsing."""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, signed, unsigned
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest
from gramarye.treebank.kernels.simd import LANES, fma, load, spread, store, times, total

#: No weight falls below this, so no tree is impossible and no float is denormal.
_FLOOR = 1e-10


class TensorLayout(NamedTuple):
    """Where each rule's tensor lies in one flat array.

    Its axes are the states of the parent, the left child and the right child. A unary rule has a
    left axis of one. The last axis is padded with zeros to whole lanes.
    """

    offset: Array
    shape: Array  # The three sizes, and the last with its padding.
    parent: Array
    states: Array  # Of each symbol.
    width: int  # The most states, in whole lanes.

    @classmethod
    def of(cls, rules: Array, states: Array) -> "TensorLayout":
        """The layout of a table's rules, for so many states of each symbol."""
        states, (parent, left, right) = states.astype(np.int64), rules.T.astype(np.int64)
        a, b = states[parent], np.where(right < 0, 1, states[left])
        c = states[np.where(right < 0, left, right)]
        padded = -(-c // LANES) * LANES
        offset, width = np.append(0, np.cumsum(a * b * padded)), -(-states.max() // LANES) * LANES
        return cls(offset, np.stack([a, b, c, padded], 1), parent.copy(), states, int(width))

    def tensor(self, flat: Array, rule: int) -> Array:
        """A view of one rule's tensor."""
        a, b, c, padded = self.shape[rule].tolist()
        return flat[self.offset[rule] : self.offset[rule + 1]].reshape(a, b, padded)[:, :, :c]

    def real(self) -> Array:
        """Which places of the flat array are no padding."""
        rows = self.shape[:, 0] * self.shape[:, 1]
        runs = np.repeat(
            np.stack([self.shape[:, 2], self.shape[:, 3] - self.shape[:, 2]], 1), rows, 0
        )
        return np.repeat(np.tile([True, False], len(runs)), runs.ravel())


def zeros(size: int) -> Array:
    """A flat array whose lanes do not straddle cache lines."""
    room = np.zeros(size + LANES, np.float32)
    return room[-room.ctypes.data // 4 % LANES :][:size]


@kernel
def state_totals(layout: TensorLayout, counts: Array) -> Array:
    """How often each state of each symbol is a parent."""
    totals = np.zeros((len(layout.states), layout.width))
    for rule in range(len(layout.parent)):
        block = layout.shape[rule, 1] * layout.shape[rule, 3]
        for a in range(layout.shape[rule, 0]):
            summed, start = spread(0), layout.offset[rule] + a * block
            for at in range(start, start + block, LANES):
                summed = fma(load(counts, at), spread(1), summed)
            totals[layout.parent[rule], a] += total(summed)
    return totals


@kernel
def estimate(layout: TensorLayout, counts: Array, share: float, prior: float, out: Array) -> None:
    """Rule probabilities from counts, smoothed towards those of the parent's other states.

    The others get a fixed ``share``, and count for ``prior`` more sightings.
    """
    totals, floor = state_totals(layout, counts), np.zeros(2 * layout.width, np.float32)
    floor[: layout.width] = _FLOOR
    own, others = np.empty(totals.shape, np.float32), np.empty(totals.shape, np.float32)
    for symbol in range(len(totals)):
        whole = max(totals[symbol].sum(), 1e-10)
        for a in range(layout.width):
            own[symbol, a] = (1 - share) / (totals[symbol, a] + prior)
            others[symbol, a] = (1 - own[symbol, a] * totals[symbol, a]) / whole
    for rule in range(len(layout.parent)):
        size_a, size_b, size_c, padded = layout.shape[rule]
        parent, block = layout.parent[rule], size_b * padded
        for b in range(size_b):
            for c in range(0, padded, LANES):
                start, summed = layout.offset[rule] + b * padded + c, spread(0)
                least = load(floor, layout.width - size_c + c)
                for a in range(size_a):
                    summed = fma(load(counts, start + a * block), spread(1), summed)
                for a in range(size_a):
                    smooth = fma(summed, spread(others[parent, a]), least)
                    at = start + a * block
                    store(out, at, fma(load(counts, at), spread(own[parent, a]), smooth))


@kernel
def inside(
    forest: ParseForest, layout: TensorLayout, weights: Array, words: Array
) -> tuple[Array, Array, Array]:
    """Each item's states, summing to 1; the log of their real sum; and each edge's scale factor.

    ``words`` has a row for each token. The last row of states is the left side of unary rules.
    """
    edges, offset, shape, width = forest.edges, layout.offset, layout.shape, layout.width
    unit = len(forest.items)
    inner, logs = np.zeros((unit + 1, width), np.float32), np.zeros(unit + 1)
    inner[unit, 0] = 1
    factors, first = np.zeros(len(edges)), 0
    while first < len(edges):
        item, last, largest = edges[first, 0], first, -np.inf
        while last < len(edges) and edges[last, 0] == item:
            if edges[last, 1] != WORD:
                factors[last] = logs[edges[last, 2]] + logs[edges[last, 3]]
            largest = max(largest, factors[last])
            last += 1
        for e in range(first, last):
            rule, left, right = edges[e, 1], signed(edges[e, 2]), signed(edges[e, 3])
            factors[e] = 1.0 if factors[e] == largest else np.exp(factors[e] - largest)
            factor = np.float32(factors[e])
            if rule < 0:
                for c in range(0, width, LANES):
                    at = item * width + c
                    row = (
                        load(words, left * width + c)
                        if rule == WORD
                        else load(inner, left * width + c)
                    )
                    store(inner, at, fma(row, spread(factor), load(inner, at)))
                continue
            if right < 0:
                left, right = unit, left
            size_a, size_b, padded = shape[rule, 0], shape[rule, 1], shape[rule, 3]
            for c in range(0, padded, LANES):
                rights, at = times(load(inner, right * width + c), spread(factor)), offset[rule] + c
                for a in range(size_a):
                    summed = spread(0)
                    for b in range(size_b):
                        summed = fma(spread(inner[unsigned(left), b]), load(weights, at), summed)
                        at += padded
                    inner[unsigned(item), a] += total(times(summed, rights))
        whole = 1e-37
        for c in range(0, width, LANES):
            whole += total(load(inner, item * width + c))
        for at in range(item * width, (item + 1) * width, LANES):
            store(inner, at, times(load(inner, at), spread(1 / whole)))
        for e in range(first, last):
            factors[e] /= whole
        logs[item], first = largest + np.log(whole), last
    return inner, logs, factors


@kernel
def outside(
    forest: ParseForest,
    layout: TensorLayout,
    weights: Array,
    inner: Array,
    factors: Array,
    roots: Array,
    counts: Array,
    word_counts: Array,
) -> tuple[Array, Array]:
    """Each item's outside scores, and each edge's posterior. ``roots`` weighs each item as a root.

    Inside times outside is a state's posterior. Unless they are empty, the expected counts of the
    rules and the tokens are added to ``counts`` and ``word_counts``.
    """
    edges, offset, shape, width = forest.edges, layout.offset, layout.shape, layout.width
    unit, counting = len(forest.items), len(counts) > 0
    outer, posteriors = np.zeros(inner.shape, np.float32), np.zeros(len(edges))
    outer[:unit, 0] = roots
    for e in range(len(edges) - 1, -1, -1):
        item, rule, left, right = (
            edges[e, 0],
            edges[e, 1],
            signed(edges[e, 2]),
            signed(edges[e, 3]),
        )
        factor, posterior = np.float32(min(factors[e], 1e30)), np.float32(0)
        if rule < 0:
            for c in range(0, width, LANES):
                around, at = times(load(outer, item * width + c), spread(factor)), left * width + c
                if rule == SAME:
                    store(outer, at, fma(around, spread(1), load(outer, at)))
                    posterior += total(times(around, load(inner, at)))
                    continue
                share = times(load(outer, item * width + c), load(inner, item * width + c))
                posterior += total(share)
                if counting:
                    store(word_counts, at, fma(share, spread(1), load(word_counts, at)))
            posteriors[e] = posterior
            continue
        if right < 0:
            left, right = unit, left
        size_a, size_b, padded = shape[rule, 0], shape[rule, 1], shape[rule, 3]
        for c in range(0, padded, LANES):
            rights, around = times(load(inner, right * width + c), spread(factor)), spread(0)
            for b in range(size_b):
                at, summed = offset[rule] + b * padded + c, spread(0)
                lefts = spread(inner[unsigned(left), b])
                both = times(lefts, rights)
                for a in range(size_a):
                    above, weight = spread(outer[unsigned(item), a]), load(weights, at)
                    summed = fma(above, weight, summed)
                    if counting:
                        store(counts, at, fma(times(above, both), weight, load(counts, at)))
                    at += size_b * padded
                outer[unsigned(left), b] += total(times(summed, rights))
                around = fma(lefts, summed, around)
            posterior += total(times(around, rights))
            at = right * width + c
            store(outer, at, fma(around, spread(factor), load(outer, at)))
        posteriors[e] = posterior
    return outer, posteriors
