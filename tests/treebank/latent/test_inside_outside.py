from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gramarye import treebank
from gramarye.treebank.kernels.arrays import SAME, WORD
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.latent.split_merge import SplitMerge, split_states
from gramarye.treebank.training import TrainingOptions, seeded_generator
from tests.tree_samples import treebanks
from tests.treebank.forest_oracle import plain_posteriors, rescored


@settings(max_examples=30)
@given(treebanks(), st.sampled_from([1, 2, 5]))
def test_latent_posteriors_match_a_sum_over_trees(trees, splits):
    bank, random = Latent.binarised(trees, TrainingOptions()), seeded_generator(0)
    trainer, times = SplitMerge(bank), np.ones(len(trees))
    annotation = trainer.unsplit(times)
    for _ in range(splits):
        annotation = trainer.em(split_states(annotation, random), times, 1)
    parser = Latent(treebank.train(trees, "latent", cycles=0).pcfg, [annotation])
    sentence, tokens, forest, found = rescored(parser, trees[0])
    words = (
        annotation.affinities[trainer.classes.of(sentence, tokens)] * tokens.probability[:, None]
    )

    @cache
    def inside(tree):
        item, rule, left, _ = forest.edges[tree[0]]
        if rule == WORD:
            return words[left, : annotation.layout.states[forest.items[item, 0]]]
        *others, last = map(inside, tree[1])
        if rule == SAME:
            return last
        return annotation.layout.tensor(annotation.weights, rule) @ last @ (others or [[1]])[0]

    assert found == pytest.approx(plain_posteriors(forest, lambda t: inside(t)[0]), abs=1e-4)


def test_em_counts_match_a_plain_e_step():
    trees = treebank.read("(S (A (X a) (X b) (X a)) (B (X b))) (S (B (X a)) (A (X b)))")
    bank, times = Latent.binarised(trees, TrainingOptions()), np.array([1.0, 3.0])
    trainer = SplitMerge(bank)
    old = split_states(
        split_states(trainer.unsplit(times), seeded_generator(0)), seeded_generator(1)
    )

    def likelihood(weights):
        inside, total = {}, []
        for item, rule, left, right in bank.forest(0, 2).edges.tolist():
            if rule == WORD:
                inside[item] = old.affinities[trainer.classes.of_entry[left], :4]
                continue
            first, last = ([1], inside[left]) if right < 0 else (inside[left], inside[right])
            inside[item] = old.layout.tensor(weights, rule) @ last @ first
            total += [np.log(inside[item][0])] * int(bank.grammar.table.parent[rule] == 0)
        return times @ total

    counts, weights = trainer.em(old, times, 1).counts, old.weights.astype(float)
    for at in np.flatnonzero(old.layout.real())[::7]:
        nudged = weights.copy()
        nudged[at] *= 1 + 1e-6
        assert counts[at] == pytest.approx(
            (likelihood(nudged) - likelihood(weights)) * 1e6, abs=1e-4
        )
