"""A constituent-context model (Klein and Manning 2002) that long sentences do not starve.

A span is described by its two outer words and by its two neighbours, instead of by its whole
yield. The prior prefers spans that respect punctuation and reach as far as it.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from gramarye.base.kernels import kernel, step
from gramarye.base.progress import track
from gramarye.treebank.induction.inducer import ClassSequence, Inducer
from gramarye.treebank.induction.spans import likeliest_spans, span_posteriors
from gramarye.treebank.kernels.arrays import Array
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree

#: The first two axes of the counts: what a span is, and which pair of classes describes it.
CONSTITUENT, DISTITUENT = 0, 1
OUTER_WORDS, NEIGHBOURS = 0, 1

#: EM's rounds, and the longest sentence that it reads unless most are longer.
_ROUNDS, _SHORT = 15, 20
#: In parsing: the log odds for a span that ends at a pause, and the least chance of a bracket.
_ENDS_AT_PAUSE, _LIKELY = 1.0, 0.4
#: The log odds that a span loses by reaching over punctuation, and the weight of its counts.
_OVER_PAUSE, _TRUST = 3.0, 0.6
#: Counts for a pair that was never seen: as a constituent, and as a distituent.
_PRIOR_YES, _PRIOR_NO = 2.0, 16.0


class ConstituentContext(Inducer):
    """Its counts say how often each pair of classes described a constituent, or any other span."""

    kind = "ccm"

    def no_counts(self) -> Array:
        """By what the span is, by the kind of pair, and by the pair's two classes."""
        return np.zeros((2, 2, self.class_count, self.class_count))

    def fitted(self, sentences: Sequence[InputSentence]) -> Self:
        """The inducer after EM on these sentences."""
        sequences = [each for each in map(self.encoded, sentences) if len(each.places) > 1]
        longest = max(_SHORT, np.quantile([0, *(len(each.places) for each in sequences)], 0.25))
        short = [each for each in sequences if len(each.places) <= longest]
        counts = self.no_counts()
        for _ in track(range(_ROUNDS), "Inducing"):
            old, counts = counts, self.no_counts()
            for _, classes, pauses in short:
                chances = span_posteriors(span_scores(old, classes, pauses, 0.0))
                count_spans(counts, classes, chances)
        return self.with_counts(counts)

    def observe(self, tree: Tree, start: int, end: int) -> None:
        """Add the constituents and the other spans between two positions."""
        places, classes, _ = self.encoded(tree)
        starts, ends = np.searchsorted(places, [bracket[1:] for bracket in tree.brackets]).T
        chances = np.zeros((len(places) + 1, len(places) + 1))
        chances[starts, ends] = 1
        first, last = np.searchsorted(places, (start, end))
        inside = chances[first : last + 1, first : last + 1].copy()
        count_spans(self.counts, classes[first : last + 2], inside)

    def constituents(self, sequence: ClassSequence) -> Array:
        """The likely spans that fit together."""
        scores = span_scores(self.counts, sequence.classes, sequence.pauses, _ENDS_AT_PAUSE)
        return likeliest_spans(span_posteriors(scores), _LIKELY)


@kernel
def count_spans(counts: Array, classes: Array, chances: Array) -> None:
    """Count each span's two pairs: as a constituent's by its chance, and else as a distituent's.

    A single word is a constituent and an empty span is none, which is what EM starts from.
    """
    size = len(chances) - 1
    for i in range(size + 1):
        counts[DISTITUENT, NEIGHBOURS, classes[i], classes[i + 1]] += 1
        if i < size:
            counts[CONSTITUENT, NEIGHBOURS, classes[i], classes[i + 2]] += 1
        for j in range(i + 2, size + 1):
            yes, no = chances[i, j], max(0.0, 1 - chances[i, j])
            counts[CONSTITUENT, OUTER_WORDS, classes[i + 1], classes[j]] += yes
            counts[CONSTITUENT, NEIGHBOURS, classes[i], classes[j + 1]] += yes
            counts[DISTITUENT, OUTER_WORDS, classes[i + 1], classes[j]] += no
            counts[DISTITUENT, NEIGHBOURS, classes[i], classes[j + 1]] += no


@kernel
def span_scores(counts: Array, classes: Array, pauses: Array, ends_at_pause: float) -> Array:
    """The log odds that each span is a constituent: its prior, plus the evidence of its pairs."""
    size = len(classes) - 2
    scores = np.zeros((size + 1, size + 1))
    for i in range(size):
        over_pause = False
        for j in range(i + 2, size + 1):
            over_pause |= pauses[j - 1]
            score = ends_at_pause if pauses[j] else 0.0
            if over_pause and not (pauses[i] and pauses[j]):
                score -= _OVER_PAUSE / 4 if pauses[j] else _OVER_PAUSE
            score += _evidence(counts, OUTER_WORDS, classes[i + 1], classes[j])
            score += _evidence(counts, NEIGHBOURS, classes[i], classes[j + 1])
            scores[i, j] = score
    return scores


@step
def _evidence(counts: Array, pair: int, first: int, second: int) -> float:
    yes, no = counts[CONSTITUENT, pair, first, second], counts[DISTITUENT, pair, first, second]
    return float(_TRUST * np.log((yes / _PRIOR_YES + 1) / (no / _PRIOR_NO + 1)))
