"""Parsers that are induced from sentences without trees. They read tags, or else the words."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from gramarye.base.progress import track
from gramarye.treebank.archive import Stored, check_fit, checked_weights
from gramarye.treebank.induction import spans
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree, is_punctuation

#: The commonest tags or words are told apart; the rest are one class, as is a sentence's edge.
_CLASSES, _RARE, _EDGE = 200, 0, 1
#: EM's rounds, and the longest sentence that it reads unless most are longer.
_ROUNDS, _SHORT = 15, 20
#: In parsing: the log odds for a span that ends at a pause, and the least chance of a bracket.
_RIGHTWARD, _LIKELY = 1.0, 0.4


def _units(sentence: InputSentence | Tree, tagged: bool) -> Sequence[str]:
    return sentence.tags or () if tagged else [word.lower() for word in sentence.words]


class Inducer(Parser):
    """Counts over classes of words, from which spans get their scores."""

    counts: Array

    def __init__(self, sentences: Sequence[InputSentence]) -> None:
        """An inducer with no counts, for the vocabulary of some sentences."""
        self.tagged = all(each.tags for each in sentences)
        often = Counter(unit for each in sentences for unit in _units(each, self.tagged))
        self.classes = {unit: n for n, (unit, _) in enumerate(often.most_common(_CLASSES), 2)}
        pairs = Counter(
            p for s in sentences if self.tagged for p in zip(s.words, s.tags or (), strict=True)
        )
        #: Each word's commonest tag, for sentences that come without.
        self.usual = {word: tag for (word, tag), _ in reversed(pairs.most_common())}
        self.counts = np.zeros(self._shape())

    @abstractmethod
    def _shape(self) -> tuple[int, ...]: ...

    @abstractmethod
    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer with the counts of these sentences."""

    @abstractmethod
    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the counts of what a tree has between two positions."""

    @abstractmethod
    def _spans(self, classes: Array, pauses: Array) -> Array:
        """The constituents of a sentence without its punctuation, parents first."""

    @classmethod
    def induced(cls, sentences: Sequence[InputSentence]) -> Self:
        """The inducer of some sentences."""
        return cls(sentences).fitted(sentences)

    def with_counts(self, counts: Array) -> Self:
        """The same inducer with other counts."""
        other = copy(self)
        other.counts = counts
        return other

    def _encoded(self, sentence: InputSentence | Tree) -> tuple[list[int], Array, Array]:
        """The places and classes of the words, and whether punctuation comes before each."""
        units = _units(sentence, self.tagged)
        places = [at for at, word in enumerate(sentence.words) if not is_punctuation(word)]
        classes = [_EDGE, *(self.classes.get(units[at], _RARE) for at in places), _EDGE]
        pauses = [b - a > 1 for a, b in zip([-2, *places], [*places, 10**9], strict=True)]
        return places, np.array(classes), np.array(pauses)

    def tree(self, sentence: InputSentence) -> Tree:
        """A tree whose labels name the tag that each phrase starts with."""
        words = sentence.words
        tags = sentence.tags or tuple(self.usual.get(word, "X") for word in words)
        places, classes, pauses = self._encoded(InputSentence(words, tags))
        inner = self._spans(classes, pauses).tolist()[1:] if len(places) > 2 else []
        brackets = [
            (tags[places[i]].replace("-", "").replace("=", "") + "P", places[i], places[j - 1] + 1)
            for i, j in inner
        ]
        return Tree(words, tags, (("S", 0, len(words)), *brackets))

    def state(self) -> Stored:
        """What a model file holds."""
        names = {"classes": list(self.classes), "usual": list(self.usual.items())}
        return {"tagged": self.tagged, "counts": self.counts, **names}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The inducer that a model file holds."""
        inducer = cls([])
        inducer.tagged, inducer.usual = bool(state["tagged"]), dict(state["usual"])
        check_fit(all(isinstance(tag, str) and tag for tag in inducer.usual.values()))
        inducer.classes = {unit: n for n, unit in enumerate(dict.fromkeys(state["classes"]), 2)}
        return inducer.with_counts(checked_weights(state["counts"], inducer._shape()).astype(float))


class MutualInformation(Inducer):
    """The paper's inducer: it breaks a phrase where two neighbours attract each other least."""

    kind = "mi"

    def _shape(self) -> tuple[int, ...]:
        return len(self.classes) + 2, len(self.classes) + 2

    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer with the bigrams of these sentences."""
        counts = np.zeros(self._shape())
        for _, classes, _ in map(self._encoded, sentences):
            np.add.at(counts, (classes[:-1], classes[1:]), 1)
        return self.with_counts(counts)

    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the bigrams between two positions."""
        places, classes, _ = self._encoded(tree)
        inside = classes[1:-1][slice(*np.searchsorted(places, (start, end)))]
        np.add.at(self.counts, (inside[:-1], inside[1:]), 1)

    def _spans(self, classes: Array, pauses: Array) -> Array:
        return spans.weakest_first(self.counts, classes[1:-1])


class ConstituentContext(Inducer):
    """A constituent-context model (Klein and Manning, 2002) that long sentences do not starve.

    A span is described by its two outer words and by its two neighbours, instead of by
    its whole yield. The prior prefers spans that respect punctuation and reach as far as it.
    """

    kind = "ccm"

    def _shape(self) -> tuple[int, ...]:
        return 2, 2, len(self.classes) + 2, len(self.classes) + 2

    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer after EM on these sentences."""
        encoded = [each for each in map(self._encoded, sentences) if len(each[0]) > 1]
        longest = max(_SHORT, np.quantile([0, *(len(each[0]) for each in encoded)], 0.25))
        counts = np.zeros(self._shape())
        for _ in track(range(_ROUNDS), "Inducing"):
            old, counts = counts, np.zeros(self._shape())
            for places, classes, pauses in encoded:
                if len(places) <= longest:
                    chances = spans.posteriors(spans.scores(old, classes, pauses, 0.0))
                    spans.count(counts, classes, chances)
        return self.with_counts(counts)

    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the constituents and the other spans between two positions."""
        places, classes, _ = self._encoded(tree)
        chosen = np.zeros((len(places) + 1, len(places) + 1))
        chosen[tuple(np.searchsorted(places, [b[1:] for b in tree.brackets]).T)] = 1
        first, last = np.searchsorted(places, (start, end))
        inside = chosen[first : last + 1, first : last + 1].copy()
        spans.count(self.counts, classes[first : last + 2], inside)

    def _spans(self, classes: Array, pauses: Array) -> Array:
        scores = spans.scores(self.counts, classes, pauses, _RIGHTWARD)
        return spans.likeliest(spans.posteriors(scores), _LIKELY)
