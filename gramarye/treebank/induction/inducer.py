"""The contract of an inducer, and what all share: classes of words, punctuation and labels."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from gramarye.treebank.archive import Stored, check_fit, checked_weights
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import UNKNOWN_TAG, Tree, is_punctuation

#: So many of the commonest tags or words have a class of their own.
_CLASSES = 200
#: The class of all the others, that of a sentence's edge, and the first of the commonest.
_RARE, _EDGE, _FIRST_CLASS = range(3)


class ClassSequence(NamedTuple):
    """A sentence as an inducer sees it, without its punctuation."""

    #: Where each word that is left stands in the sentence.
    places: list[int]
    #: Their classes, with an edge at both ends. So the span from i to j has the outer words
    #: i + 1 and j, and the neighbours i and j + 1.
    classes: Array
    #: For each point before, between and after them, whether punctuation or an edge is there.
    pauses: Array


class Inducer(Parser):
    """A parser made of counts over classes of words. It reads tags, or else lower-cased words."""

    def __init__(self, sentences: Sequence[InputSentence]) -> None:
        """An inducer with no counts, for the vocabulary of some sentences."""
        self.tagged = all(each.tags for each in sentences)
        units = Counter(unit for each in sentences for unit in self._units(each))
        self.classes = _numbered(unit for unit, _ in units.most_common(_CLASSES))
        #: Each word's commonest tag, for sentences that come without.
        self.usual_tags = _usual_tags(sentences) if self.tagged else {}
        self.counts = self.no_counts()

    @abstractmethod
    def no_counts(self) -> Array:
        """An array of zeros, in the shape of its counts."""

    @abstractmethod
    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer with the counts of these sentences."""

    @abstractmethod
    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the counts of what a tree has between two positions."""

    @abstractmethod
    def constituents(self, sequence: ClassSequence) -> Array:
        """The spans of its tree for three words or more, parents first."""

    @property
    def class_count(self) -> int:
        """The number of classes, those of rare words and of the edge included."""
        return _FIRST_CLASS + len(self.classes)

    @classmethod
    def induced(cls, sentences: Sequence[InputSentence]) -> Self:
        """The inducer of some sentences."""
        return cls(sentences).fitted(sentences)

    def with_counts(self, counts: Array) -> Self:
        """The same inducer with other counts."""
        other = copy(self)
        other.counts = counts
        return other

    def _units(self, sentence: InputSentence | Tree) -> Sequence[str]:
        if self.tagged:
            return sentence.tags or ()
        return [word.lower() for word in sentence.words]

    def encoded(self, sentence: InputSentence | Tree) -> ClassSequence:
        """A sentence as its classes."""
        units = self._units(sentence)
        places = [at for at, word in enumerate(sentence.words) if not is_punctuation(word)]
        classes = [_EDGE, *[self.classes.get(units[at], _RARE) for at in places], _EDGE]
        between = [after - before > 1 for before, after in pairwise(places)]
        pauses = [True, *between, True] if places else [True]
        return ClassSequence(places, np.array(classes), np.array(pauses))

    def tree(self, sentence: InputSentence) -> Tree:
        """A tree whose labels name the tag that each phrase starts with."""
        words = sentence.words
        tags = sentence.tags or tuple(self.usual_tags.get(word, UNKNOWN_TAG) for word in words)
        sequence = self.encoded(InputSentence(words, tags))
        places, brackets = sequence.places, [("S", 0, len(words))]
        if len(places) > 2:
            for i, j in self.constituents(sequence).tolist()[1:]:  # The first is the sentence.
                label = tags[places[i]].replace("-", "").replace("=", "") + "P"
                brackets.append((label, places[i], places[j - 1] + 1))
        return Tree(words, tags, tuple(brackets))

    def state(self) -> Stored:
        """What a model file holds."""
        names = {"classes": list(self.classes), "usual": list(self.usual_tags.items())}
        return {"tagged": self.tagged, "counts": self.counts, **names}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The inducer that a model file holds."""
        inducer = cls([])
        inducer.tagged, inducer.usual_tags = bool(state["tagged"]), dict(state["usual"])
        check_fit(all(isinstance(tag, str) and tag for tag in inducer.usual_tags.values()))
        inducer.classes = _numbered(dict.fromkeys(state["classes"]))
        counts = checked_weights(state["counts"], inducer.no_counts().shape)
        return inducer.with_counts(counts.astype(float))


def _numbered(units: Iterable[str]) -> dict[str, int]:
    return {unit: number for number, unit in enumerate(units, _FIRST_CLASS)}


def _usual_tags(sentences: Sequence[InputSentence]) -> dict[str, str]:
    pairs = Counter(pair for s in sentences for pair in zip(s.words, s.tags or (), strict=True))
    # From the rarest up, so that a word's commonest tag is written last.
    return {word: tag for (word, tag), _ in reversed(pairs.most_common())}
