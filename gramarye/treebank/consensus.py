"""A PCFG whose parses vote on each bracket, each by its probability."""

from collections import Counter, defaultdict
from functools import cached_property

from gramarye.treebank.binarisation import PHRASE, TAG
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Bracket, Tree

#: The share of the votes that a bracket needs, and the posterior of edges that are not followed.
_QUORUM, _LEAST = 0.4, 1e-5


class Consensus(Pcfg):
    """Gives the likely brackets that fit together, which need not be any one parse."""

    kind = "consensus"

    @cached_property
    def _above(self) -> Counter[tuple[str, str]]:
        """How often one label is the only child of another."""
        symbols, unary, found = self.table.symbols, self.table.unary, Counter[tuple[str, str]]()
        for parent, child, rule in zip(unary.parent, unary.child, unary.rule, strict=True):
            found[symbols[parent].label, symbols[child].label] += self.weights.counts[rule]
        return found

    def tree(self, sentence: Sentence) -> Tree:
        """The brackets with enough votes, each unless it crosses one with more."""
        votes: dict[Bracket, float] = defaultdict(float)
        tags: dict[int, tuple[float, str]] = {}
        for (number, i, j), mass in self.expected(sentence, _LEAST).items():
            kind, label, *_ = self.table.symbols[number]
            if kind == PHRASE:
                votes[label, i, j] += mass
            elif kind == TAG:
                tags[i] = max(tags.get(i, (0.0, "")), (mass, label))
        if len(tags) < len(sentence.words):
            return super().tree(sentence)
        spans: dict[tuple[int, int], list[str]] = {}
        for (label, i, j), mass in sorted(votes.items(), key=lambda vote: -vote[1]):
            needed = mass > _QUORUM or ((i, j) == (0, len(tags)) and (i, j) not in spans)
            if needed and not any(a < i < b < j or i < a < j < b for a, b in spans):
                spans.setdefault((i, j), []).append(label)
        brackets = []
        for (i, j), labels in sorted(spans.items(), key=lambda span: (span[0][0], -span[0][1])):
            chain = sorted(
                labels, key=lambda a: -sum(self._above[a, b] > self._above[b, a] for b in labels)
            )
            brackets += [(label, i, j) for label in chain]
        chosen = sentence.tags or tuple(tags[at][1] for at in range(len(tags)))
        return Tree(sentence.words, chosen, tuple(brackets), self.grammar.root)
