"""Crossover of two latent annotations: each symbol of the child has the states of one parent.

Two parents' states do not correspond, so their rules cannot be mixed. Each node of the treebank
gets the states that its symbol's parent gives it, and the rules between them are counted afresh.
"""

import numpy as np

from gramarye.treebank.kernels.arrays import WORD, Array, grouped
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.split_merge import SplitMerge
from gramarye.treebank.pcfg.binarised import BinarisedTreebank


def crossed(
    trainer: SplitMerge,
    parents: tuple[Annotation, Annotation],
    from_second: Array,
    tree_weights: Array,
) -> Annotation:
    """The child whose symbols take the first parent's states, or where marked the second's."""
    bank, (first, second) = trainer.bank, parents
    states = np.where(from_second, second.layout.states, first.layout.states)
    child = Annotation.empty(trainer.classes, states)
    # A spare last row is the missing left child of unary rules.
    posteriors = np.zeros((bank.first[-1] + 1, child.layout.width), np.float32)
    posteriors[-1, 0] = 1
    _take_states(trainer, first, ~from_second, posteriors)
    _take_states(trainer, second, from_second, posteriors)
    _count(child, bank, posteriors, tree_weights)
    return child


def _take_states(trainer: SplitMerge, parent: Annotation, taken: Array, posteriors: Array) -> None:
    """Fill in the rows of the nodes whose symbol is taken from this parent."""
    at, width = 0, min(posteriors.shape[1], parent.layout.width)
    for symbols, inside, outside in trainer.node_scores(parent, np.ones(len(trainer.bank.trees))):
        own = np.flatnonzero(taken[symbols])
        posteriors[at + own, :width] = (inside[own] * outside[own])[:, :width]
        at += len(symbols)


def _count(
    child: Annotation, bank: BinarisedTreebank, posteriors: Array, tree_weights: Array
) -> None:
    """count(a -> b c) = Σ over the rule's nodes of weight P(a) P(b at left) P(c at right)."""
    _, rules, left, right = bank.forest(0, len(bank.trees)).edges.T
    weighted = posteriors[:-1] * bank.by_node(tree_weights)[:, None].astype(np.float32)
    is_word, is_unary = rules == WORD, right < 0
    np.add.at(child.words, left[is_word], weighted[is_word])
    left, right = np.where(is_unary, -1, left), np.where(is_unary, left, right)
    order, start = grouped(rules, len(child.layout.shape))
    for rule, (a, b, c, _) in enumerate(child.layout.shape.tolist()):
        nodes = order[start[rule] : start[rule + 1]]
        children = posteriors[left[nodes], :b, None] * posteriors[right[nodes], None, :c]
        counts = np.einsum("na,nbc->abc", weighted[nodes, :a], children)
        child.layout.tensor(child.counts, rule)[:] = counts
