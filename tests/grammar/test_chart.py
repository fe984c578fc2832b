"""The chart against NLTK, and generation against the chart."""

from itertools import product
from math import comb

import nltk
import pytest
from hypothesis import given, settings

import gramarye
from gramarye import Corpus, Lexicon, Over, Under
from tests.samples import PAPER, lexicons


def strings(words, longest):
    return [s for n in range(1, longest + 1) for s in product(words, repeat=n)]


def equivalent_cfg(lexicon):
    def symbol(category):
        return nltk.Nonterminal(str(category))

    rules = [nltk.Production(symbol(category), [word]) for word, category in lexicon]
    for part in lexicon.subcategories():
        if isinstance(part, Over | Under):
            sides = [symbol(part), symbol(part.argument)][:: 1 if isinstance(part, Over) else -1]
            rules.append(nltk.Production(symbol(part.result), sides))
    return nltk.CFG(nltk.Nonterminal("S"), rules)


@settings(max_examples=60)
@given(lexicons("ab"))
def test_the_chart_agrees_with_nltk(lexicon):
    parser = nltk.ChartParser(equivalent_cfg(lexicon))
    for words in strings(lexicon.words, 4):
        trees = list(parser.parse(words))
        derivations = list(lexicon.derivations(words))
        assert (
            lexicon.count_parses(words) == len(trees) == len(set(derivations)) == len(derivations)
        )
        assert sorted([tag for _, tag in tree.pos()] for tree in trees) == sorted(
            list(map(str, derivation.categories)) for derivation in derivations
        )


@given(lexicons())
def test_generation_agrees_with_the_chart(lexicon):
    expected = sorted(words for words in strings(lexicon.words, 5) if lexicon.accepts(words))
    assert sorted(s.words for s in gramarye.generate(lexicon, max_length=5)) == expected
    assert sorted(s.words for s in gramarye.generate(lexicon, max_length=5, sample=999)) == expected


def test_counts_do_not_list():
    lexicon = Lexicon.of({"l": "S/S", "s": "S", "r": r"S\S"})
    assert lexicon.count_parses(["l"] * 40 + ["s"] + ["r"] * 40) == comb(80, 40)


def test_a_given_structure_is_kept_to():
    lexicon = Lexicon.of({"l": "S/S", "s": "S", "r": r"S\S"})
    parsed = gramarye.parse(lexicon, ["FA(l, BA(s, r))", "BA(l, s)", "s"])
    assert [each.parses for each in parsed] == [1, 0, 1]


def test_the_papers_language():
    assert len(list(gramarye.generate(PAPER, max_length=6))) == 9
    assert len(PAPER.subcategories()) == 7
    corpus = Corpus.of(gramarye.generate(PAPER, max_length=4, typed=True))
    assert gramarye.learn(corpus).hypothesis().lexicon.accepts("a man runs fast fast")


def test_samples_are_distinct_and_seeded():
    def sample(seed):
        return [str(s) for s in gramarye.generate(PAPER, sample=40, seed=seed)]

    assert len(set(sample(1))) == 40
    assert sample(1) == sample(1) != sample(2)
    assert all(map(PAPER.accepts, sample(1)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            str(PAPER),
            dict(rigid=True, unidirectional=False, learnable_from_types=True, recursive=True),
        ),
        ("a := S/A\nb := A\nc := B/B", dict(unidirectional=True, recursive=False, empty=False)),
        ("a := S/S", dict(recursive=False, empty=True)),
        ("a := A\na := B\nA :: e\nB :: e", dict(k=2, rigid=False, learnable_from_types=False)),
        ("a := A\na := B", dict(learnable_from_types=True, untyped=("A", "B"))),
    ],
)
def test_classes(text, expected):
    classes = gramarye.check(text)
    assert {name: getattr(classes, name) for name in expected} == expected
