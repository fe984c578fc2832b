"""A corpus as arrays of numbers, and the parsing of it when each token has options."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.grammar.category import Category, Functor, S, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.solver.completion import inside_outside
from gramarye.solver.completion.inside_outside import (
    BACKWARD,
    BASIC,
    FORWARD,
    CategoryTable,
    Flags,
    Floats,
    Ints,
    Lattice,
    Posteriors,
)
from gramarye.solver.method import used

#: Work is a sentence's options times its length. Up to this much is quicker without numba.
_UNCOMPILED_WORK = 400_000
#: The work between two looks at the time limit, and the work that counts as a step.
_WORK_AT_ONCE, _WORK_OF_A_STEP = 2_000_000, 20


class Options(NamedTuple):
    """The categories that tokens may take, as two parallel arrays in order of the tokens."""

    tokens: Ints
    categories: Ints

    def where(self, kept: Flags | Ints) -> "Options":
        """Some of the options."""
        return Options(self.tokens[kept], self.categories[kept])

    @staticmethod
    def joined(parts: Sequence["Options"]) -> "Options":
        """The options that any of these has."""
        tokens = np.concatenate([part.tokens for part in parts])
        categories = np.concatenate([part.categories for part in parts])
        width = int(categories.max(initial=0)) + 1
        return Options(*np.divmod(np.unique(tokens * width + categories), width))


class Text:
    """Sentences, with their words and the categories met so far numbered."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(w, len(numbers)) for s in sentences for w in s.words]
        self.vocabulary = list(numbers)
        self.lengths = np.array([len(sentence.words) for sentence in sentences], np.int64)
        self.starts = np.concatenate([[0], np.cumsum(self.lengths)])
        #: The word and the sentence of each token, and the tokens of each word in all.
        self.word_of = np.array(words, np.int64)
        self.sentence_of = np.repeat(np.arange(len(sentences)), self.lengths)
        self.frequencies = np.bincount(self.word_of)
        self.categories: list[Category] = []
        self._numbers: dict[Category, int] = {}
        self._rows: list[tuple[int, int, int]] = []
        self.numbered([S])
        #: Whether some job has been worth compiled code, which then serves the smaller ones too.
        self._is_large = False
        self._given = np.zeros((len(words), 3), np.int64)
        for sentence, first in zip(sentences, self.starts.tolist(), strict=False):
            for rule, start, split, end in sentence.structure or ():
                self._given[first + split] = start, end, FORWARD if rule == "FA" else BACKWARD

    def numbered(self, categories: Iterable[Category]) -> Ints:
        """The numbers of categories. New ones get theirs, as do their parts."""
        wanted, numbers = list(categories), self._numbers
        for part in subcategories(each for each in wanted if each not in numbers):
            if part in numbers:
                continue
            numbers[part] = len(self.categories)
            self.categories.append(part)
            if isinstance(part, Functor):
                slash = FORWARD if part.slash == "/" else BACKWARD
                self._rows.append((slash, numbers[part.argument], numbers[part.result]))
            else:
                self._rows.append((BASIC, 0, 0))
        return np.array([numbers[category] for category in wanted], np.int64)

    def tokens_of(self, sentences: Ints) -> Ints:
        """The tokens of some sentences."""
        return runs(self.starts[sentences], self.lengths[sentences])

    def parse(self, options: Options, scores: Floats) -> Posteriors:
        """The posteriors of options with these scores. A sentence with no option is skipped."""
        used("inside-outside")
        assert np.isfinite(scores).all()
        token_starts = np.searchsorted(options.tokens, np.arange(len(self.word_of) + 1))
        lattice = Lattice(self.starts, token_starts, options.categories, scores, self._given)
        found = Posteriors(
            np.full(len(self.sentences), -np.inf),
            np.zeros(len(scores)),
            np.zeros(len(scores), np.bool_),
        )
        work = np.diff(token_starts[self.starts]) * self.lengths
        columns = list(zip(*self._rows, strict=True))
        self._is_large |= (work * np.maximum(self.lengths // 8, 1)).sum() > _UNCOMPILED_WORK
        if not self._is_large:
            # Python reads tuples faster than arrays.
            parse, table = inside_outside.parse_sentences, CategoryTable._make(columns)
        else:
            from gramarye.solver.completion import compiled

            parse, table = compiled.parse_sentences, CategoryTable(*map(np.array, columns))
        for some in track(batches(np.flatnonzero(work), work, _WORK_AT_ONCE), "Parsing"):
            spend(int(work[some].sum()) // _WORK_OF_A_STEP)
            parse(table, lattice, some, limits.FOREST_STEPS, found)
        return found


def sums(groups: Ints, values: Floats | Flags, size: int = 0) -> Floats:
    """The total of the values in each group, for at least ``size`` groups."""
    return np.asarray(np.bincount(groups, values, size), np.float64)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Ranges of numbers, one after another.

    >>> runs(np.array([4, 10]), np.array([2, 3])).tolist()
    [4, 5, 10, 11, 12]
    """
    before = np.cumsum(lengths) - lengths
    numbers: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return numbers


def batches(numbers: Ints, sizes: Ints, size: int) -> list[Ints]:
    """Numbers in batches whose ``sizes`` add up to about ``size``."""
    batch_of = np.cumsum(sizes[numbers]) // size
    return np.split(numbers, np.flatnonzero(np.diff(batch_of)) + 1)
