"""Testing grammars with gramarye. Run it with: pytest examples/test_grammars.py"""

from pathlib import Path

import pytest
from hypothesis import given, settings

import gramarye
from gramarye import Lexicon
from gramarye.testing import (
    assert_consistent,
    assert_inconsistent,
    assert_learns,
    assert_unique,
    strategies,
)

HERE = Path(__file__).parent


def test_types_determine_the_papers_grammar():
    assert assert_unique(HERE / "paper.typed").lexicon.accepts("a man runs fast")


def test_plain_sentences_determine_a_language_at_most():
    with pytest.raises(AssertionError, match="two rivals"):
        assert_unique(["John runs"])
    assert_unique(["John runs"], up_to="language")


def test_free_word_order_needs_two_categories():
    assert assert_inconsistent(["John runs", "runs John"]) == [1, 2]
    assert_consistent(["John runs", "runs John"], k=2)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("anbn", True),
        ("brackets", True),
        ("polish", False),
        ("polish", True),
        ("english", True),
    ],
)
def test_from_target_to_corpus_to_grammar(name, typed):
    target = Lexicon.read(HERE / f"{name}.cg")
    teaching = gramarye.teach(target, typed=typed)
    learned = gramarye.learn(teaching.corpus, k=teaching.k).hypothesis().lexicon
    assert gramarye.compare(learned, target, max_length=8).relation == "equal"


def test_english_from_positive_sentences_alone():
    target = Lexicon.read(HERE / "english.cg")
    space = gramarye.learn(gramarye.generate(target, sample=400, max_length=9))
    learned = space.best(rounds=2).hypothesis.lexicon
    assert gramarye.compare(learned, target, max_length=7).relation == "equal"


def test_the_papers_third_sentence_completes_its_grammar():
    space = gramarye.learn(HERE / "paper.typed")
    assert_learns(space.add("John:e runs:<e,t> fast:<<e,t>,<e,t>>"), HERE / "paper.cg")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(strategies.corpora(typed=True))
def test_a_learned_grammar_derives_its_corpus(corpus):
    assert all(map(assert_consistent(corpus).lexicon.accepts, corpus))
