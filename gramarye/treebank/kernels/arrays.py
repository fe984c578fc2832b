"""The flat forms in which sentences and forests pass between kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

#: In place of a rule: an edge that leaves a symbol as it is, and one that reads a word.
SAME, WORD = -1, -2


def grouped(keys: Array, size: int) -> tuple[Array, Array]:
    """The order that sorts by key, and where each key starts in it."""
    order = np.argsort(keys, kind="stable")
    return order, np.searchsorted(keys[order], np.arange(size + 1))


class TagLattice(NamedTuple):
    """The tags that each word of a sentence may have. A *token* is a word with one of its tags."""

    first: Array  # Where each word's tokens start.
    symbol: Array
    probability: Array  # Of the word, given the tag.


class ParseForest(NamedTuple):
    """Packed trees, as a hypergraph (Klein and Manning 2001).

    An *item* is a symbol over a span, and an *edge* one way to build it. An item's edges are
    adjacent, after those of its children. The root is last.
    """

    items: Array  # Symbol, start, end.
    edges: Array  # Item, rule, left item, and right item or -1. A word has its token on the left.
