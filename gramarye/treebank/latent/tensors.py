"""Where the numbers of a latent grammar lie: a tensor for each rule, all in one flat array."""

from typing import Any, NamedTuple

import numpy as np

from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.kernels.simd import LANES


class TensorLayout(NamedTuple):
    """Where each rule's tensor lies in one flat array.

    Its axes are the states of the parent, the left child and the right child. A unary rule has a
    left axis of one. The last axis is padded with zeros to whole SIMD vectors.
    """

    offset: Array
    shape: Array  # The three sizes, and the last with its padding.
    parent: Array
    states: Array  # Of each symbol.
    width: int  # The most states, in whole SIMD vectors.

    @classmethod
    def of(cls, rules: Array, states: Array) -> "TensorLayout":
        """The layout of a table's rules, for so many states of each symbol."""
        states, (parent, left, right) = states.astype(np.int64), rules.T.astype(np.int64)
        unary = right < 0
        a, b = states[parent], np.where(unary, 1, states[left])
        c = states[np.where(unary, left, right)]
        offset = np.append(0, np.cumsum(a * b * _padded(c)))
        shape = np.stack([a, b, c, _padded(c)], 1)
        return cls(offset, shape, parent.copy(), states, int(_padded(states.max())))

    def tensor(self, flat: Array, rule: int) -> Array:
        """A view of one rule's tensor."""
        a, b, c, padded = self.shape[rule].tolist()
        return flat[self.offset[rule] : self.offset[rule + 1]].reshape(a, b, padded)[:, :, :c]

    def real(self) -> Array:
        """Which places of the flat array are no padding."""
        a, b, c, padded = self.shape.T
        # Each row of each tensor is a run of real places, and then a run of padding.
        runs = np.repeat(np.stack([c, padded - c], 1), a * b, axis=0)
        return np.repeat(np.tile([True, False], len(runs)), runs.ravel())


def aligned_zeros(size: int) -> Array:
    """A flat array whose SIMD vectors do not straddle cache lines."""
    room = np.zeros(size + LANES, np.float32)
    to_boundary = -room.ctypes.data // room.itemsize % LANES
    return room[to_boundary : to_boundary + size]


def _padded(size: Any) -> Any:
    """A size, rounded up to whole SIMD vectors."""
    return (size + LANES - 1) // LANES * LANES
