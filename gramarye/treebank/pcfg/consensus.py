"""The consensus of a PCFG's parses: each votes for its brackets, weighed by its probability.

This is minimum-risk decoding of labelled brackets (Goodman 1996), done greedily. It is the
committee of a society of PCFG agents.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from gramarye.treebank.binarisation import PHRASE, TAG
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Bracket, Tree, outer_first, spans_cross

#: The share of the votes that a bracket needs, and the posterior of edges that are not followed.
_QUORUM, _LEAST = 0.4, 1e-5


class Consensus(Pcfg):
    """Gives the likely brackets that fit together, which need not be any one parse."""

    kind = "consensus"

    @cached_property
    def _only_child(self) -> Counter[tuple[str, str]]:
        """How often one label has another as its only child."""
        symbols, unary, found = self.table.symbols, self.table.unary, Counter[tuple[str, str]]()
        for parent, child, rule in zip(unary.parent, unary.child, unary.rule, strict=True):
            found[symbols[parent].label, symbols[child].label] += self.weights.counts[rule]
        return found

    def tree(self, sentence: InputSentence) -> Tree:
        """The brackets with enough votes, each unless it crosses one with more."""
        votes: dict[Bracket, float] = defaultdict(float)
        tag_votes: dict[int, list[tuple[float, str]]] = defaultdict(list)
        for (number, start, end), mass in self.expected(sentence, _LEAST).items():
            symbol = self.table.symbols[number]
            if symbol.kind == PHRASE:
                votes[symbol.label, start, end] += mass
            elif symbol.kind == TAG:
                tag_votes[start].append((mass, symbol.label))
        size = len(sentence.words)
        if len(tag_votes) < size:  # The sentence has no parse.
            return super().tree(sentence)
        spans = elected(votes, size)
        brackets = [
            (label, *span)
            for span in sorted(spans, key=outer_first)
            for label in self._as_chain(spans[span])
        ]
        tags = sentence.tags or tuple(max(tag_votes[at])[1] for at in range(size))
        return Tree(sentence.words, tags, tuple(brackets), self.grammar.root)

    def _as_chain(self, labels: list[str]) -> list[str]:
        """The labels of one span, with those first that are usually above the others."""

        def usually_below(label: str) -> int:
            counts = self._only_child
            return sum(counts[label, other] > counts[other, label] for other in labels)

        return sorted(labels, key=usually_below, reverse=True)


def elected(votes: Mapping[Bracket, float], size: int) -> dict[tuple[int, int], list[str]]:
    """The labels that win each span. The whole sentence gets its best, however few its votes."""
    spans: dict[tuple[int, int], list[str]] = {}
    for bracket in sorted(votes, key=votes.__getitem__, reverse=True):
        label, span = bracket[0], bracket[1:]
        wanted = votes[bracket] > _QUORUM or (span == (0, size) and span not in spans)
        if wanted and not any(spans_cross(span, other) for other in spans):
            spans.setdefault(span, []).append(label)
    return spans
