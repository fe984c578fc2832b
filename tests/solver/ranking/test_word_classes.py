"""Clustering words by their neighbours."""

import random
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from gramarye.solver.ranking import word_classes

CLASSES = [["the", "a"], ["dog", "cat", "man"], ["sees", "likes"], ["Ann", "Bob"]]


def test_words_that_stand_in_the_same_places_form_a_class():
    determiners, nouns, verbs, names = CLASSES
    phrases = [*product(determiners, nouns), *product(names)]
    sentences = [(*s, verb, *o) for s, verb, o in product(phrases, verbs, phrases)]
    likeliest, *others = word_classes.guesses(sentences)
    assert sorted(map(sorted, likeliest)) == sorted(map(sorted, CLASSES))
    words = sorted(word for members in CLASSES for word in members)
    assert others and all(
        sorted(w for members in each for w in members) == words for each in others
    )


@pytest.mark.parametrize("seed", range(5))
def test_each_merge_loses_least_by_a_plain_recount(seed):
    rng = random.Random(seed)
    contexts = np.array([[rng.randrange(9) for _ in range(5)] for _ in range(7)], float)

    def nats(members):
        counts = contexts[members].sum(0)
        return -sum(count * np.log(count / counts.sum()) for count in counts if count)

    levels = word_classes._merges(contexts.copy())
    assert list(map(len, levels)) == [7, 6, 5, 4, 3, 2, 1]
    for before, after in pairwise(levels):
        least = min(nats(a + b) - nats(a) - nats(b) for a, b in combinations(before, 2))
        assert sum(map(nats, after)) - sum(map(nats, before)) == pytest.approx(least, abs=1e-9)
