import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gramarye import treebank
from gramarye.treebank.kernels.arrays import WORD
from gramarye.treebank.latent.crossover import crossed
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.latent.smoothing import Smoothing
from gramarye.treebank.latent.split_merge import SplitMerge, split_states
from gramarye.treebank.training import TrainingOptions, seeded_generator
from tests.tree_samples import treebanks

#: A subject is a pronoun and an object a noun, so NP needs two states. The tags need one each.
SUBJECTS = ["(S (NP (P we)) (VP (V saw) (NP (N land))))"] * 50


def fitted(trees, seed=0, rounds=3):
    trainer = SplitMerge(Latent.binarised(treebank.read(trees), TrainingOptions()))
    weights = np.arange(len(trees)) % 2 + 1.0
    halves = split_states(trainer.unsplit(weights), seeded_generator(seed))
    return trainer, weights, trainer.em(halves, weights, rounds, Smoothing(rule_prior=1.0))


def symbol(trainer, label):
    return [each.label for each in trainer.bank.grammar.table.symbols].index(label)


def rule_totals(annotation):
    rules = range(len(annotation.layout.shape))
    return [annotation.layout.tensor(annotation.counts, rule).sum() for rule in rules]


def likelihoods(trainer, annotation, changed=None):
    """Each tree's likelihood. ``changed`` is a node, and a function that changes its scores."""
    bank, inside = trainer.bank, []
    forest = bank.forest(0, len(bank.trees))
    for item, rule, left, right in forest.edges.tolist():
        own = forest.items[item, 0]
        if rule == WORD:
            scores = annotation.affinities[trainer.classes.of_entry[left], :2].astype(float)
        else:
            first, last = ([1], inside[left]) if right < 0 else (inside[left], inside[right])
            scores = annotation.layout.tensor(annotation.weights, rule) @ last @ first
        if changed and item == changed[0]:
            scores = changed[1](scores, annotation.frequencies()[own, :2])
        inside.append(scores)
    return np.array([inside[root - 1][0] for root in bank.first[1:]])


def test_a_split_doubles_every_symbol_but_the_root_and_keeps_the_counts():
    trainer, weights, _ = fitted(SUBJECTS)
    whole = trainer.unsplit(weights)
    halves = split_states(whole, seeded_generator(0))
    assert halves.layout.states.tolist() == [1] + [2] * (len(whole.layout.states) - 1)
    assert rule_totals(halves) == pytest.approx(rule_totals(whole), rel=0.3)
    assert len(set(halves.frequencies()[symbol(trainer, "NP"), :2])) == 2


@settings(max_examples=15)
@given(treebanks())
def test_merge_losses_match_merging_one_node_at_a_time(trees):
    trainer, weights, annotation = fitted(trees)

    def mean(scores, frequencies):
        return np.full(2, scores @ frequencies / frequencies.sum())

    before = weights @ np.log(likelihoods(trainer, annotation))
    expected = np.zeros(len(annotation.layout.states))
    for node, own in enumerate(trainer.bank.forest(0, len(trees)).items[:, 0]):
        if own:
            expected[own] += before - weights @ np.log(
                likelihoods(trainer, annotation, (node, mean))
            )
    found = trainer.merge_losses(annotation, weights)[:, 0]
    assert found[1:] == pytest.approx(expected[1:], abs=1e-4)


def test_a_merge_keeps_the_split_that_matters_and_all_counts():
    trainer, weights, halves = fitted(SUBJECTS, rounds=40)
    merged = trainer.merged(halves, weights)
    assert merged.layout.states[symbol(trainer, "NP")] == 2
    assert sorted(merged.layout.states[1:]) == [1, 1, 1, 2, 2, 2]
    assert rule_totals(merged) == pytest.approx(rule_totals(halves))
    assert merged.words.sum(1) == pytest.approx(halves.words.sum(1))


@settings(max_examples=15)
@given(treebanks(), st.integers(0, 100))
def test_a_child_has_each_symbols_states_from_one_parent(trees, seed):
    trainer, weights, first = fitted(trees)
    second = trainer.em(split_states(first, seeded_generator(seed)), weights, 3)
    from_second = seeded_generator(seed).random(len(first.layout.states)) < 0.5
    child = crossed(trainer, (first, second), from_second, weights)
    assert rule_totals(child) == pytest.approx(trainer.bank.rule_counts(weights).counts, rel=1e-4)
    for parent, taken in ((first, ~from_second), (second, from_second)):
        assert (child.layout.states[taken] == parent.layout.states[taken]).all()
        expected = trainer.em(parent, weights, 1).frequencies()[taken]
        assert child.frequencies()[taken] == pytest.approx(expected, abs=1e-4)


def test_a_childs_rules_are_counted_from_its_nodes_states():
    trainer, weights, first = fitted(SUBJECTS[:2], seed=1)
    second = fitted(SUBJECTS[:2], seed=2)[2]
    from_second = np.arange(len(first.layout.states)) % 2 == 1
    child = crossed(trainer, (first, second), from_second, weights)
    forest = trainer.bank.forest(0, 2)

    def posterior(node):
        own = forest.items[node, 0]
        parent, tree = (first, second)[int(from_second[own])], int(node >= trainer.bank.first[1])
        masks = np.eye(parent.layout.states[own])
        parts = [likelihoods(trainer, parent, (node, lambda s, _, m=m: s * m))[tree] for m in masks]
        return np.array(parts) / sum(parts)

    for rule in range(len(child.layout.shape)):
        expected = 0
        for node, _, left, right in forest.edges[forest.edges[:, 1] == rule]:
            below = ([1], posterior(left)) if right < 0 else (posterior(left), posterior(right))
            weight = trainer.bank.by_node(weights)[node]
            expected += weight * np.einsum("a,b,c->abc", posterior(node), *below)
        assert child.layout.tensor(child.counts, rule) == pytest.approx(expected, abs=1e-4)
