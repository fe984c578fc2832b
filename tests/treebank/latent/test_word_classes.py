import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye import treebank
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.latent.word_classes import WordClasses
from gramarye.treebank.training import TrainingOptions, seeded_generator

TREES = "(S (V walked) (V Walked) (V talked) (V runs) (V 1-up) (N walked))"


@pytest.fixture(scope="module")
def classes():
    return WordClasses(Latent.binarised(treebank.read(TREES), TrainingOptions()).grammar)


def lineage(classes, word, tag):
    """A tagged word's known classes, the widest first."""
    path = [classes.narrowest(word, classes.grammar.lexicon.tags[tag])]
    while classes.parent[path[0]] >= 0:
        path.insert(0, classes.parent[path[0]])
    return path


@pytest.mark.parametrize(
    ("word", "tag", "known", "shared"),
    [
        ("Walked", "V", 4, 4),
        ("WALKED", "V", 4, 4),
        ("talked", "V", 4, 3),
        ("balked", "V", 3, 3),
        ("runs", "V", 4, 2),
        ("swim", "V", 2, 2),
        ("1-up", "V", 4, 1),
        ("?", "V", 1, 1),
        ("walked", "N", 4, 0),
    ],
)
def test_words_share_tag_then_shape_then_ending(classes, word, tag, known, shared):
    path = lineage(classes, word, tag)
    assert (len(path), len(set(path) & set(lineage(classes, "walked", "V")))) == (known, shared)


def plain_affinity(annotation, number):
    classes, smoothing = annotation.classes, annotation.smoothing
    states = annotation.layout.states[classes.tag[number]]

    def path(row):
        return [] if row < 0 else [*path(classes.parent[row]), row]

    def count(row):
        words = {word for word in classes.of_entry if row in path(word)}
        seen = [annotation.words[classes.of_entry == word, :states].sum(0) for word in words]
        between = len(path(row)) in (2, 3)
        return sum(each / max(each.sum(), 1) if between else each for each in seen)

    shares = [np.full(states, 1 / states)]
    priors = 1e-3, smoothing.class_prior, smoothing.class_prior, smoothing.word_prior
    for row, prior in zip(path(number), priors, strict=False):
        shares.append((count(row) + prior * shares[-1]) / (count(row).sum() + prior))
    return (1 - smoothing.word_share) * shares[-1] / shares[1] + smoothing.word_share


@given(st.integers(0, 100), st.integers(1, 20))
def test_affinities_match_plain_smoothing(classes, seed, states):
    annotation = Annotation.empty(classes, np.full(len(classes.grammar.table.symbols), states))
    words = annotation.words[:, :states]
    words[:] = seeded_generator(seed).exponential(1, words.shape)
    for number in range(len(classes.parent)):
        expected = plain_affinity(annotation, number)
        assert annotation.affinities[number, :states] == pytest.approx(expected, rel=1e-4)


def test_an_unknown_word_takes_the_states_of_words_with_its_ending():
    past = [f"(S (A (T did)) (V {stem}ed))" for stem in "abcdef"]
    present = [f"(S (B (T does)) (V {stem}ing))" for stem in "abcdef"]
    (annotation,) = treebank.train((past + present) * 10, "latent", cycles=1).annotations
    verb = annotation.classes.grammar.lexicon.tags["V"]
    state = {
        word: annotation.affinities[annotation.classes.narrowest(word, verb), :2].argmax()
        for word in ("aed", "zed", "aing", "zing")
    }
    assert state["aed"] == state["zed"] != state["zing"] == state["aing"]
