"""Random plain corpora and structures with options, and their spelling for ``gramarye.learn``."""

from dataclasses import replace

from hypothesis import assume
from hypothesis import strategies as st

import gramarye
from tests.oracles import checks
from tests.oracles.checks import directions, rarely
from tests.oracles.rigid import RigidOracle, canonical, subsumes
from tests.oracles.sentences import Example, corpus_of, derives, words_of
from tests.oracles.terms import SLASHES, read_lexicon, written

letters = st.sampled_from("abc")
strings = st.sampled_from([1, 2, 2, 3, 3, 4]).flatmap(
    lambda size: st.text("abcd", min_size=size, max_size=size)
)


def terms(atoms, slashes="/\\", size=3):
    """Categories, or structures, with at most so many of these atoms."""
    if size == 1:
        return atoms
    splits = [
        st.tuples(
            terms(atoms, slashes, n), st.sampled_from(slashes), terms(atoms, slashes, size - n)
        )
        for n in range(1, size)
    ]
    return st.one_of(atoms, *splits)


structures = terms(letters, size=4)


def equations(oracle):
    """Equations between a variable and a category, for a case that has a variable."""
    variables = st.sampled_from(oracle.variables)
    return st.tuples(variables, terms(variables | st.sampled_from(["_", "_", "S", "A"])))


@st.composite
def corpora(draw, sentences, most_words):
    """A few examples in any order, of which the positive ones have at most so many words."""
    positives = draw(st.lists(sentences, min_size=1, max_size=4, unique=True))
    while len("".join(map(words_of, positives))) > most_words:
        positives.pop()
    seen = sorted(set("".join(map(words_of, positives))))
    if sentences is strings:
        alike = st.text(seen, min_size=1, max_size=3)
    else:
        alike = terms(st.sampled_from(seen))
    negatives = draw(st.lists(alike | sentences, max_size=3, unique=True))
    examples = [*map(Example, positives), *(Example(sentence, True) for sentence in negatives)]
    return tuple(draw(st.permutations(examples)))


@st.composite
def cases(draw, ks=(1, 2, 3), bounded=False):
    """An oracle with any combination of options, and with ``max_categories`` if bounded."""
    k, direction = draw(st.sampled_from(ks)), draw(directions)
    sentences = draw(st.sampled_from([strings, strings, structures]))
    corpus = draw(corpora(sentences, most_words=8 if k == 1 else 5))
    categories = terms(st.sampled_from(["S", "S", "A", 1, 2, 7]), SLASHES[direction])
    entries = st.lists(st.tuples(letters, categories), min_size=1, max_size=3, unique=True)
    oracle = RigidOracle(corpus, k, tuple(draw(rarely(entries))), direction)
    if oracle.variables:
        assumed = draw(rarely(st.lists(equations(oracle), min_size=1, max_size=2)))
        oracle = replace(oracle, assume=tuple(assumed))
    return replace(oracle, max_categories=draw(st.integers(2, 5))) if bounded else oracle


@st.composite
def crowded_cases(draw):
    """An oracle for which about half of all other strings of one or two words are negative."""
    positives = draw(st.lists(st.text("abc", min_size=1, max_size=3), min_size=3, max_size=3))
    assume(len("".join(positives)) <= 6)
    words = sorted(set("".join(positives)))
    others = [s for s in [*words, *(a + b for a in words for b in words)] if s not in positives]
    negatives = [f"*{sentence}" for sentence in others if draw(st.booleans())]
    return RigidOracle(corpus_of(*dict.fromkeys(positives), *negatives), draw(st.integers(2, 3)))


def sentence_text(sentence):
    if isinstance(sentence, str):
        return " ".join(sentence)
    left, slash, right = sentence
    return f"{'FA' if slash == '/' else 'BA'}({sentence_text(left)}, {sentence_text(right)})"


def example_text(example):
    return "*" * example.negative + sentence_text(example.sentence)


def equation_text(equation):
    return " = ".join(map(written, equation))


def arguments(oracle):
    """What to give to ``gramarye.learn``."""
    return dict(
        corpus=list(map(example_text, oracle.corpus)),
        k=oracle.k,
        known="\n".join(f"{word} := {written(term)}" for word, term in oracle.known) or None,
        direction=oracle.direction,
        assume=list(map(equation_text, oracle.assume)),
        max_categories=oracle.max_categories,
    )


def learn(oracle, **options):
    """gramarye's space for the oracle's corpus and options."""
    return gramarye.learn(**arguments(oracle) | options, timeout=checks.TIMEOUT)


def check_instance(lexicon, oracle):
    """A lexicon must be an instance of a hypothesis, and be right on every example."""
    own = read_lexicon(lexicon)
    assert any(subsumes(hypothesis, canonical(own)) for hypothesis in oracle.hypotheses)
    assert all(derives(own, sentence) for sentence in oracle.positives)
    assert oracle.rejects_the_negatives(own)
