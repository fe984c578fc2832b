r"""Sentences as plain values, and what a lexicon derives. It uses nothing of gramarye.

A sentence is a string with a letter for each word, or a structure: ``("a", "/", "b")`` is
``FA(a, b)`` and ``("a", "\\", "b")`` is ``BA(a, b)``.
"""

from itertools import product
from typing import NamedTuple


class Example(NamedTuple):
    """A line of a corpus."""

    sentence: str | tuple
    negative: bool = False


def corpus_of(*texts):
    """The examples of texts such as ``ab`` and ``*ba``."""
    return tuple(Example(text.lstrip("*"), text.startswith("*")) for text in texts)


def sentences_of(corpus, negative=False, without=()):
    """The positive or the negative sentences, less some lines, which are counted from 1."""
    lines = enumerate(corpus, 1)
    return [e.sentence for line, e in lines if e.negative == negative and line not in without]


def words_of(sentence):
    """The words of a sentence, in order."""
    return sentence if isinstance(sentence, str) else words_of(sentence[0]) + words_of(sentence[2])


def splits(sentence):
    """Each last application that a parse may have: its left part, its slash and its right part."""
    if isinstance(sentence, tuple):
        return [sentence]
    return [(sentence[:n], s, sentence[n:]) for n in range(1, len(sentence)) for s in "/\\"]


def reductions(lexicon, sentence):
    """The categories that a lexicon gives to a sentence. Variables act as basic categories."""
    if len(sentence) == 1:
        return set(lexicon.get(sentence, ()))
    found = set()
    for left, slash, right in splits(sentence):
        for a, b in product(reductions(lexicon, left), reductions(lexicon, right)):
            if slash == "/" and isinstance(a, tuple) and a[1:] == ("/", b):
                found.add(a[0])
            if slash == "\\" and isinstance(b, tuple) and b[:2] == (a, "\\"):
                found.add(b[2])
    return found


def derives(lexicon, sentence):
    """Whether a sentence is in a lexicon's language."""
    return "S" in reductions(lexicon, sentence)
