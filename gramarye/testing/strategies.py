"""Hypothesis strategies for random grammars and corpora. They need the ``hypothesis`` package."""

from hypothesis import strategies as st

from gramarye.experiments.random_targets import random_lexicon
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.language import generate
from gramarye.grammar.lexicon import Lexicon


def lexicons(max_words: int = 6) -> st.SearchStrategy[Lexicon]:
    """Rigid grammars with types, in which every word is of use."""
    return st.builds(random_lexicon, st.integers(1, max_words), st.integers(0, 2**32))


def corpora(
    lexicon: Lexicon | st.SearchStrategy[Lexicon] | None = None,
    *,
    typed: bool = False,
    max_sentences: int = 5,
    max_length: int = 6,
) -> st.SearchStrategy[Corpus]:
    """Corpora of a grammar's sentences, by default a random one's, so that some grammar fits."""

    def of(target: Lexicon) -> st.SearchStrategy[Corpus]:
        pool = list(generate(target, sample=20 * max_sentences, max_length=max_length, typed=typed))
        if not pool:
            return st.nothing()
        chosen = st.lists(st.sampled_from(pool), min_size=1, max_size=max_sentences, unique=True)
        return chosen.map(lambda some: Corpus.of(some, input="typed" if typed else "plain"))

    if isinstance(lexicon, Lexicon):
        return of(lexicon)
    return (lexicons() if lexicon is None else lexicon).flatmap(of)
