"""Pruning a forest, and choosing one tree from it."""

import numpy as np

from gramarye.base.kernels import kernel, signed
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest


@kernel
def pruned(forest: ParseForest, keep: Array) -> tuple[ParseForest, Array]:
    """The forest of the whole trees that the kept edges make, and the old number of each edge."""
    items, edges = forest
    keep, ways, alias = keep.copy(), np.zeros(len(items), np.int32), np.arange(len(items))
    for e in range(len(edges)):
        item, rule, left, right = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
        keep[e] &= rule == WORD or (ways[left] > 0 and (right < 0 or ways[right] > 0))
        if keep[e]:
            ways[item] += 1
            # An item that only repeats another is that other.
            alias[item] = alias[left] if rule == SAME and ways[item] == 1 else item
    wanted = np.zeros(len(items), np.bool_)
    for e in range(len(edges) - 1, -1, -1):
        item, rule, left, right = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
        wanted[item] |= items[item, 0] == 0
        keep[e] &= wanted[item]
        if keep[e] and rule != WORD:
            wanted[left] = wanted[right if right >= 0 else left] = True
        keep[e] &= alias[item] == item
    old = np.flatnonzero(keep)
    new_items, new_edges = np.empty_like(items), np.empty((len(old), 4), np.int32)
    numbers, count = np.full(len(items), -1), 0
    for at in range(len(old)):
        e = old[at]
        item, rule, left, right = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
        if numbers[item] < 0:
            for part in range(3):
                new_items[count, part] = items[item, part]
            numbers[item], count = count, count + 1
        new_edges[at, 0], new_edges[at, 1] = numbers[item], rule
        new_edges[at, 2] = left if rule == WORD else numbers[alias[left]]
        new_edges[at, 3] = numbers[alias[right]] if right >= 0 else -1
    return ParseForest(new_items[:count], new_edges), old


@kernel
def bracket_gains(forest: ParseForest, posteriors: Array, labels: Array, cost: float) -> Array:
    """For each edge, the expected number of its brackets that are right, less ``cost`` for each."""
    items, edges = forest
    size = items[-1, 2]
    kinds = labels.max() + 1 if labels.size else 0
    chances = np.zeros((signed(size), signed(size + 1), kinds), np.float32)
    gains = np.zeros(len(edges))
    for summed in range(2):
        for e in range(len(edges)):
            item, rule = edges[e, 0], edges[e, 1]
            for place in range(labels.shape[1] if rule >= 0 else 0):
                label = labels[rule, place]
                if label < 0:
                    break
                if summed:
                    gains[e] += chances[items[item, 1], items[item, 2], label] - cost
                else:
                    chances[items[item, 1], items[item, 2], label] += posteriors[e]
    return gains


@kernel
def best_derivation(forest: ParseForest, scores: Array) -> Array:
    """The tree whose edges have the greatest sum, parents first: rule, symbol, start and end."""
    items, edges = forest
    best, choice = np.zeros(len(items)), np.full(len(items), -1)
    for e in range(len(edges)):
        item, score = edges[e, 0], scores[e]
        if edges[e, 1] != WORD:
            score += best[edges[e, 2]] + (best[edges[e, 3]] if edges[e, 3] >= 0 else 0.0)
        if choice[item] < 0 or score > best[item]:
            best[item], choice[item] = score, e
    nodes, waiting = [], [edges[-1, 0]]
    while waiting:
        item, rule, left, right = edges[choice[waiting.pop()]]
        if rule != SAME:
            nodes.append((rule, items[item, 0], items[item, 1], items[item, 2]))
        if right >= 0:
            waiting.append(right)
        if rule != WORD:
            waiting.append(left)
    return np.array(nodes)
