from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings

from gramarye import treebank
from gramarye.treebank.kernels.arrays import SAME, WORD
from gramarye.treebank.pcfg.lexicon import token_words
from gramarye.treebank.pmpg.copying import BY_RULE, GO_ON
from tests.tree_samples import treebanks
from tests.treebank.forest_oracle import plain_posteriors, rescored


@settings(max_examples=40)
@given(treebanks())
def test_memory_posteriors_match_a_sum_over_trees(trees):
    parser = treebank.train(trees, "pmpg", vertical=1)
    sentence, tokens, forest, found = rescored(parser, trees[0])
    table, pairs, on = parser.pcfg.table, token_words(sentence, tokens), float(GO_ON)
    stored = []
    for tree in trees:
        nodes = table.binarisation.apply(tree)
        stored += [(tree, nodes, node) for node in nodes]

    def bare(tree):
        return bare(tree[1][0]) if forest.edges[tree[0], 1] == SAME else tree

    def copied(tree, source, nodes, node):
        _, rule, left, _ = forest.edges[tree[0]]
        if rule == WORD or node.left < 0:
            return rule == WORD and node.left < 0 and pairs[left][0] == source.words[node.start]
        below = [nodes[c] for c in (node.left, node.right) if c >= 0]
        _, *symbols, via = table.rules[rule]
        if ([table.symbols[s] for s in symbols if s >= 0], via) != (
            [n.symbol for n in below],
            node.via,
        ):
            return 0
        parts = zip(map(bare, tree[1]), below, strict=True)
        return np.prod([(1 - on) * fresh(t) + on * copied(t, source, nodes, n) for t, n in parts])

    @cache
    def fresh(tree):
        item, rule, left, _ = forest.edges[(tree := bare(tree))[0]]
        if rule == WORD:
            return tokens.probability[left]
        same = [each for each in stored if each[2].symbol == table.symbols[forest.items[item, 0]]]
        by_rule = parser.pcfg.weights.probabilities()[rule] * np.prod([*map(fresh, tree[1])])
        by_memory = np.mean([copied(tree, *each) for each in same])
        return (1 - BY_RULE) * by_memory + BY_RULE * by_rule

    assert found == pytest.approx(plain_posteriors(forest, fresh), abs=1e-4)
