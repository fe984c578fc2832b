"""The word model of a grammar: the probability of a word under a tag, known or unknown.

An unknown word is tagged by its shape and endings, with successive abstraction as in Brants (2000).
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gramarye.treebank.archive import Stored, check_fit, checked_integers, checked_weights
from gramarye.treebank.binarisation import TAG
from gramarye.treebank.kernels.arrays import Array, TagLattice
from gramarye.treebank.pcfg.rules import RuleTable
from gramarye.treebank.sentences import InputSentence

#: Unknown words are taken to behave like words seen at most this often.
_RARE = 10
_LONGEST_ENDING = 4
#: How many sightings a word's form counts for, and a shorter ending against a longer.
_FORM_PRIOR, _SHORTER = 0.3, 4.0
#: A tag this much less likely than a word's best is not tried.
_UNLIKELY = 1e-4
_CACHED = 100_000
#: The class of all rare words. A form is a shape and an ending, and no ending is a space.
_ANY_FORM = ("", " ")


def word_shape(word: str) -> str:
    """What can be told from a word without its ending, in any script."""
    if word.isalpha():
        if word.isupper():
            return "A"
        return "Aa" if word[0].isupper() else "a"
    marks = (
        any(map(str.isdigit, word)),
        any(map(str.isalpha, word)),
        word[0].isupper(),
        "-" in word,
    )
    return "".join(mark for mark, present in zip("9aA-", marks, strict=True) if present)


def _forms(word: str) -> list[tuple[str, str]]:
    """Ever narrower classes of a word."""
    shape, lower = word_shape(word), word.lower()
    longest = min(_LONGEST_ENDING, len(lower) - 1)
    return [(shape, lower[len(lower) - size :]) for size in range(longest + 1)]


class WordModel:
    """How often each word was seen with each tag. Each such pair is an entry.

    An entry's probability is its relative frequency. Any other pair gets a small one, from the
    tags of the rare words with the same shape and ending.
    """

    def __init__(
        self, table: RuleTable, words: Sequence[str], symbols: Array, counts: Array
    ) -> None:
        self.words, self.symbols, self.counts = words, symbols, counts
        self.tags = {s.label: n for n, s in enumerate(table.symbols) if s.kind == TAG}
        self._tag_symbols = np.array(list(self.tags.values()))
        #: For each entry, its tag's place among the tags.
        self._columns = np.searchsorted(self._tag_symbols, symbols)
        self._totals = np.maximum(np.bincount(self._columns, counts, len(self.tags)), 1)
        self.probabilities = counts / self._totals[self._columns]
        self.entries = {pair: n for n, pair in enumerate(zip(words, symbols.tolist(), strict=True))}
        self._cache: dict[tuple[str, int], tuple[list[int], list[float]]] = {}

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        entries = defaultdict(list)
        for entry, word in enumerate(self.words):
            entries[word].append(entry)
        return dict(entries)

    @cached_property
    def _by_form(self) -> dict[tuple[str, str], list[int]]:
        entries, counts = defaultdict[tuple[str, str], list[int]](list), self.counts.tolist()
        for word, own in self._by_word.items():
            if sum([counts[entry] for entry in own]) <= _RARE:
                for form in [_ANY_FORM, *_forms(word)]:
                    entries[form] += own
        return dict(entries)

    @cached_property
    def _form_tags(self) -> dict[tuple[str, str], Array]:
        """A cache of the tags' distribution in each class of words."""
        seen = np.bincount(self._columns[self._by_form.get(_ANY_FORM, [])], None, len(self.tags))
        odds = seen + 0.1 * np.bincount(self._columns, None, len(self.tags)) + 1e-3
        return {_ANY_FORM: odds / odds.sum()}

    def _guess(self, word: str) -> Array:
        """The tags' distribution, judged by the word's form and its lower-case twin."""
        guess = self._form_tags[_ANY_FORM]
        for form in _forms(word):
            if form not in self._by_form:
                break
            if form not in self._form_tags:
                seen = np.bincount(self._columns[self._by_form[form]], None, len(guess))
                self._form_tags[form] = (seen + _SHORTER * guess) / (seen.sum() + _SHORTER)
            guess = self._form_tags[form]
        if word != word.lower() and (twin := self._by_word.get(word.lower())):
            seen = np.bincount(self._columns[twin], self.counts[twin], len(guess))
            guess = (guess + seen / seen.sum()) / 2
        return guess

    def _choices(self, word: str, tag: int) -> tuple[list[int], list[float]]:
        """The tags to try for a word, and its probability under each. A tag of -1 is any."""
        if (entry := self.entries.get((word, tag))) is not None:
            return [tag], [self.probabilities[entry]]
        own = self._by_word.get(word, [])
        counts = self._guess(word) * _FORM_PRIOR
        counts[self._columns[own]] = self.counts[own]
        if tag >= 0:
            likely = self._tag_symbols == tag
        else:
            likely = counts > _UNLIKELY * counts.max()
            likely[self._columns[own]] = True
        return self._tag_symbols[likely].tolist(), (counts / self._totals)[likely].tolist()

    def tokens(self, sentence: InputSentence) -> TagLattice:
        """Each word's tags. A given tag that the grammar lacks leaves the choice open."""
        first, symbols, probabilities = [0], [], []
        if len(self._cache) > _CACHED:
            self._cache = {}
        cache, tags = self._cache, sentence.tags or ("",) * len(sentence.words)
        for word, tag in zip(sentence.words, tags, strict=True):
            key = word, self.tags.get(tag, -1)
            choices = cache.get(key)
            if choices is None:
                choices = cache[key] = self._choices(*key)
            symbols += choices[0]
            probabilities += choices[1]
            first.append(len(symbols))
        return TagLattice(np.array(first), np.array(symbols), np.array(probabilities))

    def state(self) -> Stored:
        """What a model file holds."""
        return {"words": self.words, "symbols": self.symbols, "counts": self.counts}

    @classmethod
    def restored(cls, table: RuleTable, state: Stored) -> "WordModel":
        """The lexicon that a model file holds."""
        words = state["words"]
        symbols = checked_integers(state["symbols"], (len(words),), 0, len(table.symbols))
        check_fit(words and all(isinstance(word, str) and word for word in words))
        check_fit(all(table.symbols[symbol].kind == TAG for symbol in set(symbols.tolist())))
        check_fit((checked_weights(state["counts"], (len(words),)) > 0).all())
        return cls(table, words, symbols, state["counts"])


def token_words(sentence: InputSentence, tokens: TagLattice) -> list[tuple[str, int]]:
    """The word and the tag of each token."""
    places = np.repeat(np.arange(len(sentence.words)), np.diff(tokens.first)).tolist()
    return [
        (sentence.words[at], tag) for at, tag in zip(places, tokens.symbol.tolist(), strict=True)
    ]
