"""The flat forms in which grammars and charts pass between kernels."""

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


class BinaryRules(NamedTuple):
    """A grammar's binary rules by left child, in pairs of children, and by parent."""

    rules: Array  # Parent, left child, and right child or -1.
    pair_start: Array
    pair_right: Array
    pair_first: Array
    pair_rule: Array
    pair_parent: Array
    parent_start: Array
    parent_rule: Array


class UnaryRules(NamedTuple):
    """What may happen within one span: unary rules, or whole chains of them. Sorted by child."""

    parent: Array
    child: Array
    rule: Array
    child_start: Array
    parent_start: Array
    parent_order: Array

    @classmethod
    def of(cls, parent: Array, child: Array, rule: Array, symbols: int) -> "UnaryRules":
        """Index steps that are sorted by child."""
        order, start = grouped(parent, symbols)
        columns = (np.array(column, np.int64) for column in (parent, child, rule))
        return cls._make((*columns, grouped(child, symbols)[1], start, order))


class TagLattice(NamedTuple):
    """The tags that each word may have, with the word's probability under each."""

    first: Array
    symbol: Array
    probability: Array


class ParseForest(NamedTuple):
    """Packed trees. An item's edges are adjacent, after those of its children; the root is last."""

    items: Array  # Symbol, start, end.
    edges: Array  # Item, rule, left item, and right item or -1. A word has its token on the left.
