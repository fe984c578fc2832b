"""Parsers that choose again among the likely parses of a PCFG: by memory, or by latent states."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from gramarye.treebank import memory
from gramarye.treebank.archive import State, check, weights
from gramarye.treebank.arrays import SAME, Array, Forest, Tokens
from gramarye.treebank.forests import best_tree, bracket_gains, pruned
from gramarye.treebank.memory import Memory
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.states import Annotation, WordClasses
from gramarye.treebank.trees import Tree
from gramarye.treebank.words import token_words

#: The least posterior of an edge: for memory, for latent states, and for a product's later members.
_FOR_MEMORY, _FOR_STATES, _FOR_MEMBERS = 1e-3, 1e-5, 1e-4
#: In decoding: the weight of the expected number of right brackets, and what each bracket costs.
_BRACKETS, _COST = 10.0, 0.4


class Reranker(Parser):
    """A PCFG's forest, pruned by its posteriors, is scored again by a finer model."""

    pcfg: Pcfg

    @abstractmethod
    def rescored(self, sentence: Sentence, tokens: Tokens) -> tuple[Forest, list[Array]] | None:
        """A forest, with its edges' posteriors under each of the finer grammars."""

    def nodes(self, sentence: Sentence, tokens: Tokens) -> Array:
        """Max-rule decoding: the derivation with the greatest product of its rules' posteriors.

        The score also counts the brackets that are expected to be right.
        """
        if (found := self.rescored(sentence, tokens)) is None:
            return self.pcfg.viterbi(tokens)
        forest, posteriors = found
        scores = np.log(np.maximum(posteriors, 1e-30)).mean(0)
        scores[forest.edges[:, 1] == SAME] = 0
        gains = bracket_gains(forest, np.mean(posteriors, 0), self.pcfg.table.label_numbers, _COST)
        return best_tree(forest, scores + _BRACKETS * gains)

    def tree(self, sentence: Sentence) -> Tree:
        """The chosen tree."""
        tokens = self.pcfg.grammar.lexicon.tokens(sentence)
        return self.pcfg.built(sentence, self.nodes(sentence, tokens))


class Pmpg(Reranker):
    """De Pauw's pattern-matching probabilistic grammar: it favours large remembered structures."""

    kind = "pmpg"

    def __init__(self, pcfg: Pcfg, memory: Memory, seen: Array) -> None:
        self.pcfg, self.memory = pcfg, memory
        self.seen = np.array(seen, np.float32)
        self.totals = np.bincount(memory.symbols, self.seen, len(pcfg.table.symbols))

    def remember(self, subtrees: Array, again: float) -> None:
        """Count some subtrees of the memory: once if they are new, else by ``again``."""
        amounts = np.where(self.seen[subtrees] == 0, 1, again).astype(np.float32)
        np.add.at(self.seen, subtrees, amounts)
        np.add.at(self.totals, self.memory.symbols[subtrees], amounts)

    def rescored(self, sentence: Sentence, tokens: Tokens) -> tuple[Forest, list[Array]] | None:
        """The forest, with the posteriors that the memory gives."""
        if (forest := self.pcfg.forest(tokens, _FOR_MEMORY)) is None:
            return None
        known = self.pcfg.grammar.lexicon.entries
        entries = np.array([known.get(pair, -1) for pair in token_words(sentence, tokens)])
        places = np.where(entries < 0, -1, self.memory.place[entries])
        odds = self.pcfg.weights.probabilities(np.maximum(forest.edges[:, 1], 0))
        held = self.memory.patterns, self.seen, self.totals
        return forest, [memory.posteriors(forest, *held, odds, tokens.probability, places)]

    def state(self) -> State:
        """What a model file holds."""
        return {**self.pcfg.state(), **self.memory.state(), "seen": self.seen}

    @classmethod
    def restored(cls, state: State) -> "Pmpg":
        """The parser that a model file holds."""
        pcfg = Pcfg.restored(state)
        held = Memory.restored(pcfg.grammar, state)
        return cls(pcfg, held, weights(state["seen"], (held.size,)))


class Latent(Reranker):
    """A PCFG with latent annotations. With several, it parses as their product."""

    kind = "latent"

    def __init__(self, pcfg: Pcfg, annotations: Sequence[Annotation]) -> None:
        self.pcfg, self.annotations = pcfg, annotations

    def rescored(self, sentence: Sentence, tokens: Tokens) -> tuple[Forest, list[Array]] | None:
        """The forest, with each annotation's posteriors. The first two prune it for the rest."""
        if (forest := self.pcfg.forest(tokens, _FOR_STATES)) is None:
            return None
        rows, found = self.annotations[0].classes.of(sentence, tokens), list[Array]()
        for annotation in self.annotations:
            if len(found) == 2:
                smaller, old = pruned(forest, np.maximum(*found) > _FOR_MEMBERS)
                if len(old):
                    forest, found = smaller, [each[old] for each in found]
            found.append(annotation.posteriors(forest, tokens, rows))
        return forest, found

    def state(self) -> State:
        """What a model file holds."""
        return {**self.pcfg.state(), "annotations": [each.state() for each in self.annotations]}

    @classmethod
    def restored(cls, state: State) -> "Latent":
        """The parser that a model file holds."""
        pcfg = Pcfg.restored(state)
        check(state["annotations"])
        classes = WordClasses(pcfg.grammar)
        return cls(pcfg, [Annotation.restored(classes, each) for each in state["annotations"]])
