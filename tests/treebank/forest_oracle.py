"""Posteriors by listing every tree of a forest."""

import numpy as np
from hypothesis import assume

from gramarye.treebank.sentences import InputSentence


def derivations(forest):
    """Each tree of a forest, as nested (edge, children)."""
    trees = {}
    for number, (item, rule, left, right) in enumerate(forest.edges.tolist()):
        lefts = [()] if rule == -2 else [(tree,) for tree in trees[left]]
        rights = [()] if right < 0 else [(tree,) for tree in trees[right]]
        trees.setdefault(item, []).extend((number, a + b) for a in lefts for b in rights)
    return trees[len(forest.items) - 1]


def edges_of(tree):
    return [tree[0], *(edge for child in tree[1] for edge in edges_of(child))]


def rescored(parser, tree):
    sentence = InputSentence(tree.words[:4])
    tokens = parser.pcfg.grammar.lexicon.tokens(sentence)
    assume(found := parser.rescored(sentence, tokens))
    assume(len(found[0].edges) < 60)
    return sentence, tokens, found[0], found[1][0]


def plain_posteriors(forest, weight):
    found, whole = np.zeros(len(forest.edges)), 0
    for tree in derivations(forest):
        found[edges_of(tree)] += (value := weight(tree))
        whole += value
    return found / whole
