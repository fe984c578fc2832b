"""A bigram HMM tagger trained by Baum-Welch, with a seed lexicon as its tag dictionary.

An unknown word may take any tag. Its first emission probabilities follow how many known words
have each tag (Garrette and Baldridge 2012). Nothing makes the tags reduce to S. Three passes were
best on development data.
"""

from collections import defaultdict

import numpy as np


def tag(sentences, seed, passes=3):
    """The likeliest tag of each word of each sentence. ``seed`` has the tags of known words."""
    tags = list(dict.fromkeys(tag for own in seed.values() for tag in own))
    numbers = {}
    by_length = defaultdict(list)
    for at, sentence in enumerate(sentences):
        by_length[len(sentence)].append(at)
        for word in sentence:
            numbers.setdefault(word, len(numbers))
    batches = [
        (places, np.array([[numbers[word] for word in sentences[at]] for at in places]))
        for places in by_length.values()
    ]
    frequencies = np.bincount(np.concatenate([words.ravel() for _, words in batches]))
    counts = _first_counts(numbers, seed, tags) * frequencies[:, None]
    # The last row and column stand for the edge of a sentence.
    transitions = np.tile(np.append(counts.sum(axis=0), len(sentences)), (len(tags) + 1, 1))
    found = [None] * len(sentences)
    for _ in range(passes):
        emission = counts / (counts.sum(axis=0) + 1e-12)
        transition = transitions / transitions.sum(axis=1, keepdims=True)
        counts, transitions = np.zeros_like(counts), np.full_like(transitions, 1e-3)
        for places, words in batches:
            posteriors = _forward_backward(emission[words], transition, transitions)
            np.add.at(counts, words, posteriors)
            for at, best in zip(places, posteriors.argmax(axis=2), strict=True):
                found[at] = [tags[number] for number in best]
    return found


def _first_counts(numbers, seed, tags):
    allowed = np.zeros((len(numbers), len(tags)))
    for word, number in numbers.items():
        allowed[number, [tags.index(tag) for tag in seed.get(word, ())]] = 1
    allowed[allowed.sum(axis=1) == 0] = allowed.sum(axis=0) ** 2
    return allowed / allowed.sum(axis=1, keepdims=True)


def _forward_backward(emitted, transition, transitions):
    """The posteriors of sentences of one length. Their expected transitions are added in place."""
    inner, length = transition[:-1, :-1], emitted.shape[1]
    forward, backward = np.empty_like(emitted), np.empty_like(emitted)
    for at in range(length):
        forward[:, at] = (forward[:, at - 1] @ inner if at else transition[-1, :-1]) * emitted[
            :, at
        ]
        forward[:, at] /= forward[:, at].sum(axis=1, keepdims=True)
    backward[:, -1] = transition[:-1, -1]
    for at in range(length - 2, -1, -1):
        ahead = emitted[:, at + 1] * backward[:, at + 1]
        backward[:, at] = ahead @ inner.T
        total = (forward[:, at] * backward[:, at]).sum(axis=1, keepdims=True)
        transitions[:-1, :-1] += inner * (forward[:, at].T @ (ahead / total))
        backward[:, at] /= total
    posteriors = forward * backward
    posteriors /= posteriors.sum(axis=2, keepdims=True)
    transitions[-1, :-1] += posteriors[:, 0].sum(axis=0)
    transitions[:-1, -1] += posteriors[:, -1].sum(axis=0)
    return posteriors
