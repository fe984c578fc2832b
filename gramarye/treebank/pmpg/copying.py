"""Inside-outside for the pattern-matching grammar: the chance of copying a parse from memory.

De Pauw does not give his reranker's formula. This one sums over all fragments, as data-oriented
parsing does, by Goodman's (1996) reduction: each remembered subtree is a nonterminal of its own.
At each child the copying goes on within the same subtree, or starts afresh from any other. For an
item x, and a subtree t of its symbol whose children are t1 and t2::

    child(x, t)  = (1 - GO_ON) fresh(x) + GO_ON copied(x, t)
    copied(x, t) = Σ over the edges x -> y z with t's rule of child(y, t1) child(z, t2)
    fresh(x)     = (1 - BY_RULE) Σ over t of P(t) copied(x, t)
                   + BY_RULE Σ over the edges x -> y z of P(rule) fresh(y) fresh(z)

So a parse that shares large structures with the memory gains probability. Only the logarithm of
fresh(x) is kept, and copied(x, t) as a multiple of fresh(x), so that nothing underflows.
"""

from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel, step, unsigned
from gramarye.treebank.kernels.arrays import SAME, WORD, Array, ParseForest
from gramarye.treebank.kernels.forest import child_logs, edge_parts

#: The chance that copying goes on into a child, and the share of the plain rules in a fresh start.
GO_ON, BY_RULE = np.float32(0.55), 0.1
_ONE = np.float32(1)


class SubtreeIndex(NamedTuple):
    """The memory's subtrees by rank, which is in order of symbol and then of rule."""

    rule_range: Array  # For each rule, its first subtree and the one after its last.
    symbol_start: Array
    left: Array  # The place of each subtree's left child among those of that child's symbol.
    right: Array


class _Scores(NamedTuple):
    """The arrays of one sentence. Those by item have a spare last entry for a missing child."""

    start: Array  # By item: where its subtrees start in the next two.
    copied: Array
    copied_outside: Array
    log_fresh: Array  # By item.
    fresh_outside: Array
    factors: Array  # By edge: its children's fresh scores, over its item's.


@kernel
def copying_posteriors(
    forest: ParseForest,
    index: SubtreeIndex,
    seen: Array,
    totals: Array,
    rule_odds: Array,
    word_odds: Array,
    places: Array,
) -> Array:
    """The posterior of each edge.

    ``seen`` counts the subtrees and ``totals`` sums those counts for each symbol. ``rule_odds`` is
    each edge's probability in the plain grammar. Each token has its probability in ``word_odds``,
    and in ``places`` its place in the memory or -1.
    """
    items, edges = forest
    scores = _zero_scores(forest, index.symbol_start)
    factors, fresh, first = scores.factors, np.zeros(len(edges)), 0
    while first < len(edges):
        stop, largest = child_logs(edges, first, scores.log_fresh, factors)
        item = edges[first, 0]
        share = (1 - BY_RULE) / max(totals[items[item, 0]], 1e-30)
        for edge in range(first, stop):
            _, rule, left, right = edge_parts(edges, edge)
            factors[edge] = np.exp(factors[edge] - largest)
            if rule == WORD:
                fresh[edge] = word_odds[left]
            elif rule == SAME:
                fresh[edge] = factors[edge]
            else:
                by_memory = _sum_of_copies(index, seen, scores, rule, left, right)
                fresh[edge] = factors[edge] * (share * by_memory + BY_RULE * rule_odds[edge])
        whole = fresh[first:stop].sum() + 1e-300
        scores.log_fresh[item] = largest + np.log(whole)
        for edge in range(first, stop):
            factors[edge] = min(factors[edge] / whole, 1e15)
            _add_copies(forest, index, seen, places, scores, edge)
        first = stop
    return _outside(forest, index, seen, totals, rule_odds, places, scores)


@kernel
def _zero_scores(forest: ParseForest, symbol_start: Array) -> _Scores:
    items = len(forest.items)
    start = np.zeros(items + 1, np.int64)
    for item in range(items):
        symbol = forest.items[item, 0]
        start[item + 1] = start[item] + symbol_start[symbol + 1] - symbol_start[symbol]
    return _Scores(
        start=start,
        copied=np.zeros(start[-1] + 1, np.float32),
        copied_outside=np.zeros(start[-1] + 1, np.float32),
        log_fresh=np.zeros(items + 1),
        fresh_outside=np.zeros(items + 1),
        factors=np.zeros(len(forest.edges)),
    )


@step
def _go_on(child: int) -> np.float32:
    """The chance of going on into a child. For a missing one it is 0, so its score is always 1."""
    return GO_ON if child >= 0 else np.float32(0)


@step
def _sum_of_copies(
    index: SubtreeIndex, seen: Array, scores: _Scores, rule: int, left: int, right: int
) -> float:
    """Σ over the rule's subtrees t of seen(t) child(left, t1) child(right, t2)."""
    lefts, rights = scores.copied[scores.start[left] :], scores.copied[scores.start[right] :]
    right_on, summed = _go_on(right), 0.0
    for t in range(unsigned(index.rule_range[rule, 0]), unsigned(index.rule_range[rule, 1])):
        left_score = (_ONE - GO_ON) + GO_ON * lefts[index.left[t]]
        right_score = (_ONE - right_on) + right_on * rights[index.right[t]]
        summed += seen[t] * left_score * right_score
    return summed


@step
def _add_copies(
    forest: ParseForest, index: SubtreeIndex, seen: Array, places: Array, scores: _Scores, edge: int
) -> None:
    """Add one edge's part to copied(x, t), for each t."""
    item, rule, left, right = edge_parts(forest.edges, edge)
    origin, factor = index.symbol_start[forest.items[item, 0]], np.float32(scores.factors[edge])
    own = scores.copied[scores.start[item] : scores.start[item + 1]]
    if rule == WORD:
        if places[left] >= 0 and seen[origin + places[left]] > 0:
            own[places[left]] = factor
        return
    lefts, rights = scores.copied[scores.start[left] :], scores.copied[scores.start[right] :]
    if rule == SAME:
        for place in range(len(own)):
            own[place] += factor * lefts[place]
        return
    left_on, right_on = factor * GO_ON, _go_on(right)  # The factor goes with the left child.
    for t in range(unsigned(index.rule_range[rule, 0]), unsigned(index.rule_range[rule, 1])):
        left_score = (factor - left_on) + left_on * lefts[index.left[t]]
        right_score = (_ONE - right_on) + right_on * rights[index.right[t]]
        own[t - unsigned(origin)] += left_score * right_score


@kernel
def _outside(
    forest: ParseForest,
    index: SubtreeIndex,
    seen: Array,
    totals: Array,
    rule_odds: Array,
    places: Array,
    scores: _Scores,
) -> Array:
    """The posteriors. An outside score is the derivative of the root's by an inside score."""
    posteriors = np.zeros(len(forest.edges))
    scores.fresh_outside[len(forest.items) - 1] = 1
    for edge in range(len(forest.edges) - 1, -1, -1):
        item, rule, left, _ = edge_parts(forest.edges, edge)
        if rule == WORD:
            posteriors[edge] = scores.fresh_outside[item]
            if places[left] >= 0:
                at = scores.start[item] + places[left]
                posteriors[edge] += scores.copied_outside[at] * scores.copied[at]
        elif rule == SAME:
            posteriors[edge] = _outside_of_same(scores, item, left, edge)
        else:
            posteriors[edge] = _outside_of_rule(
                forest, index, seen, totals, rule_odds, scores, edge
            )
    return posteriors


@step
def _outside_of_same(scores: _Scores, item: int, child: int, edge: int) -> float:
    """Pass an item's outside scores down unchanged. Gives the edge's posterior."""
    factor, summed = np.float32(scores.factors[edge]), scores.fresh_outside[item]
    scores.fresh_outside[child] += factor * scores.fresh_outside[item]
    own = scores.copied_outside[scores.start[item] : scores.start[item + 1]]
    for place in range(len(own)):
        at = unsigned(scores.start[child] + place)
        scores.copied_outside[at] += factor * own[place]
        summed += own[place] * scores.copied[at]
    return float(factor * summed)


@step
def _outside_of_rule(
    forest: ParseForest,
    index: SubtreeIndex,
    seen: Array,
    totals: Array,
    rule_odds: Array,
    scores: _Scores,
    edge: int,
) -> float:
    """Pass an item's outside scores to an edge's children. Gives the edge's posterior."""
    item, rule, left, right = edge_parts(forest.edges, edge)
    start, symbol, factor = scores.start, forest.items[item, 0], np.float32(scores.factors[edge])
    own, origin = scores.copied_outside[start[item] :], unsigned(index.symbol_start[symbol])
    lefts, lefts_outside = scores.copied[start[left] :], scores.copied_outside[start[left] :]
    rights, rights_outside = scores.copied[start[right] :], scores.copied_outside[start[right] :]
    share = np.float32(scores.fresh_outside[item] * (1 - BY_RULE) / max(totals[symbol], 1e-30))
    right_on = _go_on(right)
    to_left = to_right = posterior = 0.0
    for t in range(unsigned(index.rule_range[rule, 0]), unsigned(index.rule_range[rule, 1])):
        # The subtree is copied from above, or is where a fresh start begins.
        above = factor * (own[t - origin] + share * seen[t])
        left_score = (_ONE - GO_ON) + GO_ON * lefts[index.left[t]]
        right_score = (_ONE - right_on) + right_on * rights[index.right[t]]
        lefts_outside[index.left[t]] += above * right_score * GO_ON
        rights_outside[index.right[t]] += above * left_score * right_on
        to_left += above * right_score
        to_right += above * left_score
        posterior += above * left_score * right_score
    by_rule: float = factor * scores.fresh_outside[item] * BY_RULE * rule_odds[edge]
    scores.fresh_outside[left] += to_left * (_ONE - GO_ON) + by_rule
    scores.fresh_outside[right] += to_right * (_ONE - right_on) + by_rule
    return posterior + by_rule
