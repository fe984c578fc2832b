from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gramarye import treebank
from gramarye.treebank.kernels.arrays import SAME
from gramarye.treebank.kernels.forest import best_derivation, pruned
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import seeded_generator
from tests.tree_samples import treebanks
from tests.treebank.forest_oracle import derivations, edges_of


def forest_of(trees):
    pcfg = treebank.train(trees, "pmpg", vertical=1).pcfg
    tokens = pcfg.grammar.lexicon.tokens(InputSentence(trees[0].words[:4]))
    forest = pcfg.forest(tokens, 1e-3)
    assume(forest is not None and len(forest.edges) < 60)
    return forest


def nodes(forest, tree):
    rows = forest.edges[edges_of(tree)]
    return [(rule, *forest.items[item]) for item, rule, _, _ in rows if rule != SAME]


@settings(max_examples=30)
@given(treebanks(), st.integers(0, 100))
def test_the_best_derivation_is_the_best_of_all(trees, seed):
    forest = forest_of(trees)
    scores = seeded_generator(seed).normal(size=len(forest.edges))
    best = max(derivations(forest), key=lambda tree: scores[edges_of(tree)].sum())
    assert list(map(tuple, best_derivation(forest, scores))) == nodes(forest, best)


@settings(max_examples=30)
@given(treebanks(), st.integers(0, 100))
def test_pruning_leaves_just_the_trees_of_kept_edges(trees, seed):
    forest = forest_of(trees)
    keep = seeded_generator(seed).random(len(forest.edges)) < 0.9
    smaller, _ = pruned(forest, keep)
    expected = [nodes(forest, tree) for tree in derivations(forest) if keep[edges_of(tree)].all()]
    found = [nodes(smaller, tree) for tree in derivations(smaller)] if len(smaller.edges) else []
    assert sorted(found) == sorted(expected)
