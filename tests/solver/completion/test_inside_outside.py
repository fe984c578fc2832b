"""The kernel, compiled and not, against the plain chart's list of derivations."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye import Lexicon, Sentence
from gramarye.base import limits
from gramarye.solver.completion import text as text_module
from gramarye.solver.completion.inside_outside import TOO_LARGE
from gramarye.solver.completion.text import Options, Text
from tests.samples import language, lexicons


def lattice(lexicon, sentences):
    text = Text(sentences)
    own = [lexicon[word] for sentence in sentences for word in sentence.words]
    tokens = np.repeat(np.arange(len(own)), list(map(len, own)))
    return text, Options(tokens, text.numbered(category for some in own for category in some))


@pytest.mark.parametrize("uncompiled_work", [0, math.inf], ids=["numba", "python"])
@given(lexicons(), st.randoms())
def test_posteriors_are_those_of_the_listed_derivations(uncompiled_work, lexicon, rng):
    sentences = [Sentence(tuple(s.split())) for s in sorted(language(lexicon, 4))[-5:]]
    last = sentences[-1]
    sentences.append(Sentence(last.words, structure=next(lexicon.derivations(last)).structure))
    sentences.append(Sentence(tuple(rng.choices(lexicon.words, k=5))))
    text, options = lattice(lexicon, sentences)
    scores = np.array([rng.uniform(-9, 2) for _ in options.tokens])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_module, "_UNCOMPILED_WORK", uncompiled_work)
        found = text.parse(options, scores)

    places = {(t, text.categories[c]): n for n, (t, c) in enumerate(zip(*options, strict=True))}
    shares = np.zeros(len(scores))
    for number, sentence in enumerate(sentences):
        first = text.starts[number]
        ways = [
            [places[first + at, category] for at, category in enumerate(derivation.categories)]
            for derivation in lexicon.derivations(sentence)
        ]
        weights = [math.exp(scores[way].sum()) for way in ways]
        assert math.exp(found.sentences[number]) == pytest.approx(sum(weights))
        chosen = np.flatnonzero(found.chosen & (text.sentence_of[options.tokens] == number))
        assert chosen.tolist() in (ways or [[]])
        for way, weight in zip(ways, weights, strict=True):
            shares[way] += weight / sum(weights)
            assert weight <= math.exp(scores[chosen].sum() + 1e-6)
    assert found.shares == pytest.approx(shares)


def test_a_forest_past_the_limit_is_not_called_underivable(monkeypatch):
    monkeypatch.setattr(limits, "FOREST_STEPS", 5)
    lexicon = Lexicon.of({"a": ["S", "S/S", r"S\S"]})
    text, options = lattice(lexicon, [Sentence(("a",) * 6), Sentence(("a", "a"))])
    found = text.parse(options, np.zeros(len(options.tokens)))
    assert found.sentences.tolist() == [TOO_LARGE, pytest.approx(math.log(2))]
