"""Algorithms on any parse forest: pruning it, and choosing one tree from it."""

import numpy as np

from gramarye.base.kernels import kernel, signed, step
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest


@step
def child_logs(edges: Array, first: int, logs: Array, out: Array) -> tuple[int, float]:
    """For each edge of one item, put in ``out`` the sum of its children's ``logs``.

    An inside pass keeps each item's scale as a logarithm, so that nothing underflows. ``logs``
    ends in a 0, which a missing child reads. Gives the edge after the last, and the greatest sum.
    """
    item, stop, largest = edges[first, 0], first, -np.inf
    while stop < len(edges) and edges[stop, 0] == item:
        if edges[stop, 1] != WORD:
            out[stop] = logs[edges[stop, 2]] + logs[edges[stop, 3]]
        largest = max(largest, out[stop])
        stop += 1
    return stop, largest


@step
def edge_parts(edges: Array, edge: int) -> tuple[int, int, int, int]:
    """An edge's item, rule, left child and right child."""
    return (
        signed(edges[edge, 0]),
        signed(edges[edge, 1]),
        signed(edges[edge, 2]),
        signed(edges[edge, 3]),
    )


@kernel
def pruned(forest: ParseForest, keep: Array) -> tuple[ParseForest, Array]:
    """The forest of the whole trees that the kept edges make, and the old number of each edge."""
    keep, alias = keep.copy(), np.arange(len(forest.items))
    _drop_unbuildable(forest, keep, alias, np.zeros(len(forest.items), np.int32))
    _drop_unreachable(forest, keep, alias, np.zeros(len(forest.items), np.bool_))
    kept = np.flatnonzero(keep)
    return _renumbered(forest, kept, alias), kept


@step
def _drop_unbuildable(forest: ParseForest, keep: Array, alias: Array, ways: Array) -> None:
    """From the words up, drop each edge with a child that has no edge left.

    An item whose one edge only repeats another item gets that other as its ``alias``.
    """
    for edge in range(len(forest.edges)):
        item, rule, left, right = edge_parts(forest.edges, edge)
        keep[edge] &= rule == WORD or (ways[left] > 0 and (right < 0 or ways[right] > 0))
        if keep[edge]:
            ways[item] += 1
            alias[item] = alias[left] if rule == SAME and ways[item] == 1 else item


@step
def _drop_unreachable(forest: ParseForest, keep: Array, alias: Array, wanted: Array) -> None:
    """From the root down, drop the edges of items that no tree uses, or that have an alias."""
    for edge in range(len(forest.edges) - 1, -1, -1):
        item, rule, left, right = edge_parts(forest.edges, edge)
        wanted[item] |= forest.items[item, 0] == 0
        keep[edge] &= wanted[item]
        if keep[edge] and rule != WORD:
            wanted[left] = True
            if right >= 0:
                wanted[right] = True
        keep[edge] &= alias[item] == item


@kernel
def _renumbered(forest: ParseForest, kept: Array, alias: Array) -> ParseForest:
    items, edges = np.empty_like(forest.items), np.empty((len(kept), 4), np.int32)
    numbers, count = np.full(len(items), -1), 0
    for at in range(len(kept)):
        item, rule, left, right = edge_parts(forest.edges, kept[at])
        if numbers[item] < 0:
            for part in range(3):
                items[count, part] = forest.items[item, part]
            numbers[item] = count
            count += 1
        edges[at, 0], edges[at, 1] = numbers[item], rule
        edges[at, 2] = left if rule == WORD else numbers[alias[left]]
        edges[at, 3] = numbers[alias[right]] if right >= 0 else -1
    return ParseForest(items[:count], edges)


@kernel
def bracket_gains(forest: ParseForest, posteriors: Array, labels: Array, cost: float) -> Array:
    """For each edge, the expected number of its brackets that are right, less ``cost`` for each.

    A row of ``labels`` has the brackets that a rule stands for, filled up with -1.
    """
    items, edges = forest
    size = signed(items[-1, 2])
    kinds = labels.max() + 1 if labels.size else 0
    # A bracket's chance is the sum of the posteriors of the edges that give it.
    chances = np.zeros((size, size + 1, kinds), np.float32)
    for edge in range(len(edges)):
        item, rule = edges[edge, 0], edges[edge, 1]
        for place in range(_bracket_count(labels, rule)):
            chances[items[item, 1], items[item, 2], labels[rule, place]] += posteriors[edge]
    gains = np.zeros(len(edges))
    for edge in range(len(edges)):
        item, rule = edges[edge, 0], edges[edge, 1]
        for place in range(_bracket_count(labels, rule)):
            gains[edge] += chances[items[item, 1], items[item, 2], labels[rule, place]] - cost
    return gains


@step
def _bracket_count(labels: Array, rule: int) -> int:
    count = 0
    while rule >= 0 and count < labels.shape[1] and labels[rule, count] >= 0:
        count += 1
    return count


@kernel
def best_derivation(forest: ParseForest, scores: Array) -> Array:
    """The tree whose edges have the greatest sum, parents first: rule, symbol, start and end."""
    items, edges = forest
    # best[item] = max over its edges of scores[edge] + best[left] + best[right]
    best, choice = np.zeros(len(items)), np.full(len(items), -1)
    for edge in range(len(edges)):
        item, rule, left, right = edge_parts(edges, edge)
        score = scores[edge]
        if rule != WORD:
            score += best[left] + (best[right] if right >= 0 else 0.0)
        if choice[item] < 0 or score > best[item]:
            best[item], choice[item] = score, edge
    nodes, waiting = [], [signed(edges[-1, 0])]
    while waiting:
        item, rule, left, right = edge_parts(edges, choice[waiting.pop()])
        if rule != SAME:
            nodes.append(
                (rule, signed(items[item, 0]), signed(items[item, 1]), signed(items[item, 2]))
            )
        if right >= 0:
            waiting.append(right)
        if rule != WORD:
            waiting.append(left)
    return np.array(nodes)
