"""The inducers' kernels, against plain versions that list every binary tree."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye.treebank.induction import ccm
from gramarye.treebank.induction.ccm import count_spans, span_scores
from gramarye.treebank.induction.mutual_information import MutualInformation, weakest_first
from gramarye.treebank.induction.spans import likeliest_spans, span_posteriors
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import seeded_generator

SIZES, SEEDS = st.integers(2, 6), st.integers(0, 10**6)


def binary_trees(i, j):
    """Each as its spans of two words or more."""
    if j - i == 1:
        return [[]]
    return [
        [(i, j), *left, *right]
        for k in range(i + 1, j)
        for left in binary_trees(i, k)
        for right in binary_trees(k, j)
    ]


def long_spans(size):
    return [(i, j) for i in range(size) for j in range(i + 2, size + 1)]


@given(SIZES, SEEDS)
def test_span_posteriors(size, seed):
    scores = seeded_generator(seed).normal(0, 3, (size + 1, size + 1))
    trees = binary_trees(0, size)
    weights = np.exp([sum(scores[span] for span in tree) for tree in trees])
    found = span_posteriors(scores)
    for span in long_spans(size):
        expected = weights @ [span in tree for tree in trees] / weights.sum()
        assert found[span] == pytest.approx(expected, abs=1e-9)


@given(SIZES, SEEDS)
def test_likeliest_spans(size, seed):
    chances = seeded_generator(seed).random((size + 1, size + 1))
    chances[0, size] = 1
    options = [[span for span in tree if chances[span] > 0.4] for tree in binary_trees(0, size)]
    best = max(options, key=lambda spans: sum(chances[span] - 0.4 for span in spans))
    assert list(map(tuple, likeliest_spans(chances, 0.4))) == best


@given(SIZES, SEEDS)
def test_weakest_first(size, seed):
    random = seeded_generator(seed)
    bigrams, words = random.integers(0, 9, (4, 4)).astype(float), random.integers(0, 4, size)

    def bond(k):
        a, b = words[k - 1], words[k]
        return (bigrams[a, b] + 0.1) / (bigrams[a].sum() + 1) / (bigrams[:, b].sum() + 1)

    def spans(i, j):
        if j - i == 1:
            return []
        k = min(range(i + 1, j), key=bond)
        return [(i, j), *spans(i, k), *spans(k, j)]

    assert list(map(tuple, weakest_first(bigrams, words))) == spans(0, size)


def described(words, i, j):
    """The pairs of a span: its outer words and its neighbours. Class 1 is the edge."""
    before, after = [1, *words][i], [*words, 1][j]
    outer = [(ccm.OUTER_WORDS, words[i], words[j - 1])] if j - i > 1 else []
    return [*outer, (ccm.NEIGHBOURS, before, after)]


@given(SIZES, SEEDS)
def test_count_spans(size, seed):
    random = seeded_generator(seed)
    words, chances = random.integers(2, 5, size), random.random((size + 1, size + 1))
    found, expected = np.zeros((2, 2, 2, 5, 5))
    count_spans(found, np.array([1, *words, 1]), chances)
    for i in range(size + 1):
        for j in range(i, size + 1):
            chance = chances[i, j] if j - i > 1 else j - i
            for pair in described(words, i, j):
                expected[ccm.CONSTITUENT, *pair] += chance
                expected[ccm.DISTITUENT, *pair] += 1 - chance
    assert found == pytest.approx(expected)


@given(SIZES, SEEDS)
def test_span_scores(size, seed):
    random = seeded_generator(seed)
    words, counts = random.integers(2, 5, size), random.exponential(9, (2, 2, 5, 5))
    pauses = np.array([True, *(random.random(size - 1) < 0.3), True])
    found = span_scores(counts, np.array([1, *words, 1]), pauses, 1.0)
    odds = (counts[ccm.CONSTITUENT] / 2 + 1) / (counts[ccm.DISTITUENT] / 16 + 1)
    crossing_cost = {(True, True): 0, (False, True): 0.75, (True, False): 3, (False, False): 3}
    for i, j in long_spans(size):
        prior = pauses[j] - pauses[i + 1 : j].any() * crossing_cost[pauses[i], pauses[j]] * 1.0
        evidence = sum(math.log(odds[pair]) for pair in described(words, i, j))
        assert found[i, j] == pytest.approx(prior + 0.6 * evidence)


def test_punctuation_is_a_pause_and_no_word():
    sentence = InputSentence(("“", "Go", "on", ",", "go", "!"))
    places, classes, pauses = MutualInformation([sentence]).encoded(sentence)
    assert (places, pauses.tolist()) == ([1, 2, 4], [True, False, True, True])
    assert classes[1] == classes[3] != classes[2] and classes[0] == classes[4]
