"""A probabilistic context-free grammar as a parser: best trees, sums over trees, and forests.

A *derivation*, here and in the rerankers, is an array with a row for each node of a binarised tree,
parents first: its rule or WORD, its symbol, its start and its end.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from gramarye.base.errors import InputError, quoted, require
from gramarye.treebank.archive import Stored
from gramarye.treebank.binarisation import PHRASE, TAG, Binarisation
from gramarye.treebank.kernels.arrays import WORD, Array, ParseForest, TagLattice
from gramarye.treebank.kernels.forest import pruned
from gramarye.treebank.pcfg.binarised import BinarisedTreebank
from gramarye.treebank.pcfg.chart import ChartGrammar, ChartItem, root_log_probability
from gramarye.treebank.pcfg.cky import fill_chart
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.kbest import best_derivations
from gramarye.treebank.pcfg.outside import outside_pass
from gramarye.treebank.pcfg.rules import RuleCounts
from gramarye.treebank.pcfg.unary_closure import unary_closure
from gramarye.treebank.pcfg.viterbi import backtrace, best_pieces
from gramarye.treebank.sentences import InputSentence, one_sentence
from gramarye.treebank.training import Trainable, TrainingOptions
from gramarye.treebank.trees import NO_PARSE, Bracket, Tree


class Pcfg(Trainable):
    """Rules with probabilities. ``parse`` gives the most probable tree."""

    kind = "pcfg"
    usual_binarisation = Binarisation(vertical=2, horizontal=2)
    small_treebank = 10_000

    def __init__(
        self, grammar: TreebankGrammar, weights: RuleCounts, used: Array | None = None
    ) -> None:
        """``used`` marks the rules that can have a count. Parsing skips the others."""
        self.grammar, self.table, self.weights = grammar, grammar.table, weights
        self._used_rules = None if used is None else self.table.binary_among(used)
        #: The grammar with its unary chains summed, and the state of the counts that it is for.
        self._closed: tuple[ChartGrammar, int] | None = None

    @classmethod
    def of(cls, bank: BinarisedTreebank) -> Self:
        """The grammar with a treebank's own counts."""
        return cls(bank.grammar, bank.rule_counts())

    @classmethod
    def trained(cls, trees: Sequence[Tree], options: TrainingOptions) -> Self:
        """The grammar whose probabilities are the relative frequencies of the trees' rules."""
        return cls.of(cls.binarised(trees, options))

    def outer_label(self) -> str | None:
        """The label that the training trees have."""
        return self.grammar.root

    def _for_chart(self) -> ChartGrammar:
        unary, weights = self.table.unary, self.weights
        # Below 1, a cycle of unary rules always loses, however the totals were rounded.
        probabilities = np.minimum(weights.probabilities(unary.rule), 1 - 1e-12)
        binary = self._used_rules or self.table.binary
        return ChartGrammar(binary, weights.counts, weights.totals, unary, probabilities)

    def _for_sums(self) -> ChartGrammar:
        """The grammar whose one unary rule in a span stands for all chains of them."""
        if self._closed is None or self._closed[1] != self.weights.changes:
            self._closed = unary_closure(self._for_chart()), self.weights.changes
        return self._closed[0]

    def viterbi(self, tokens: TagLattice) -> Array:
        """The most probable derivation. Without one, those of the best pieces, with no root."""
        grammar = self._for_chart()
        chart = fill_chart(grammar, tokens, True)
        if root_log_probability(chart) > -math.inf:
            return backtrace(chart, grammar, np.array([[0, 0, len(tokens.first) - 1]]))
        # A piece is a tag, or a phrase by how common it is. Each has a price, so they are few.
        prior = np.where(self._kinds == PHRASE, self.weights.totals, self._kinds == TAG)
        return backtrace(chart, grammar, best_pieces(chart, prior / prior.sum() / 100))

    def chart_size(self, tokens: TagLattice) -> int:
        """The number of values in a sentence's chart."""
        return len(fill_chart(self._for_chart(), tokens, True).by_end)

    @cached_property
    def _kinds(self) -> Array:
        return np.array([symbol.kind for symbol in self.table.symbols])

    def tree_of(self, sentence: InputSentence, derivation: Array) -> Tree:
        """The tree of a derivation."""
        labels, symbols, nodes = self.table.labels, self.table.symbols, derivation.tolist()
        brackets = [(a, i, j) for rule, _, i, j in nodes if rule != WORD for a in labels[rule]]
        top_symbol = nodes[0][1]
        if top_symbol != 0:
            brackets.insert(0, (NO_PARSE, 0, len(sentence.words)))
        tags = sentence.tags or [symbols[tag].label for rule, tag, _, _ in nodes if rule == WORD]
        return Tree(sentence.words, tuple(tags), tuple(brackets), self.grammar.root)

    def tree(self, sentence: InputSentence) -> Tree:
        """The most probable tree."""
        return self.tree_of(sentence, self.viterbi(self.grammar.lexicon.tokens(sentence)))

    def forest(self, tokens: TagLattice, least: float) -> ParseForest | None:
        """The parses whose edges all have a posterior above ``least``, or a lower bound if none do.

        A span takes one unary rule at most, so this is for a grammar with its chains collapsed.
        """
        grammar = self._for_chart()
        chart = fill_chart(grammar, tokens, False)
        if root_log_probability(chart) == -math.inf:
            return None
        for factor in (1, 1e-1, 1e-2, 1e-4):
            reached, _ = outside_pass(chart, grammar, tokens, least * factor)
            forest, _ = pruned(reached, np.ones(len(reached.edges), bool))
            if len(forest.edges):
                return forest
        return None

    def best(
        self, words: Any, k: int, tags: Sequence[str] | None = None
    ) -> list[tuple[Tree, float]]:
        """The k most probable trees, each with the natural logarithm of its probability."""
        require("k", k, 1)
        sentence, grammar = one_sentence(words, tags), self._for_chart()
        if not sentence.words:
            return []
        chart = fill_chart(grammar, self.grammar.lexicon.tokens(sentence), True)
        found = islice(best_derivations(chart, grammar), k)
        return [(self.tree_of(sentence, derivation), score) for derivation, score in found]

    def log_probability(self, words: Any, tags: Sequence[str] | None = None) -> float:
        """The natural logarithm of a sentence's probability, summed over its parses."""
        sentence = one_sentence(words, tags)
        if not sentence.words:
            return -math.inf
        tokens = self.grammar.lexicon.tokens(sentence)
        return root_log_probability(fill_chart(self._for_sums(), tokens, False))

    def expected(self, sentence: InputSentence, least: float = 0.0) -> dict[ChartItem, float]:
        """How often each symbol is expected over each span, less what is rarer than ``least``."""
        if not sentence.words:
            return {}
        grammar, tokens = self._for_sums(), self.grammar.lexicon.tokens(sentence)
        chart = fill_chart(grammar, tokens, False)
        if root_log_probability(chart) == -math.inf:
            return {}
        forest, counts = outside_pass(chart, grammar, tokens, least)
        items = map(tuple, forest.items[counts > 0].tolist())
        return dict(zip(items, counts[counts > 0].tolist(), strict=True))

    def posteriors(self, words: Any, tags: Sequence[str] | None = None) -> dict[Bracket, float]:
        """How often each bracket and each tag is expected in the sentence's parse."""
        found: dict[Bracket, float] = defaultdict(float)
        for (number, i, j), mass in self.expected(one_sentence(words, tags)).items():
            if self.table.symbols[number].kind in (PHRASE, TAG):
                found[self.table.symbols[number].label, i, j] += mass
        return dict(found)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {self.table.name(rule): rule for rule in range(len(self.table.rules))}

    def counts(self) -> dict[str, float]:
        """Each rule above the tags, with its count."""
        return {name: self.weights.counts[rule].item() for name, rule in self._numbers.items()}

    def reweight(self, counts: Mapping[str, float]) -> None:
        """Give some rules new counts, in time proportional to their number."""
        for name, count in counts.items():
            if name not in self._numbers or not 0 <= count < math.inf:
                raise InputError(f"{quoted(name)} is no rule, or {count} is no count")
        self._used_rules = None
        rules = np.array([self._numbers[name] for name in counts], int)
        self.weights.add(rules, np.array(list(counts.values())) - self.weights.counts[rules])

    def to_nltk(self) -> Any:
        """The same as an ``nltk.PCFG`` over the known words."""
        import nltk

        lexicon, taken, names = self.grammar.lexicon, set(), []
        for name in map(str, self.table.symbols):
            while name in taken:  # A treebank may use one label as a tag and for a phrase.
                name += "'"
            taken.add(name)
            names.append(nltk.Nonterminal(name))
        rules = zip(self.table.array.tolist(), self.weights.probabilities().tolist(), strict=True)
        words = zip(lexicon.symbols, lexicon.words, lexicon.probabilities.tolist(), strict=True)
        production: Any = nltk.ProbabilisticProduction
        productions = [
            production(names[parent], [names[c] for c in children if c >= 0], prob=p)
            for (parent, *children), p in rules
            if p
        ]
        productions += [production(names[tag], [word], prob=p) for tag, word, p in words]
        return nltk.PCFG(names[0], productions, calculate_leftcorners=False)

    def state(self) -> Stored:
        """What a model file holds."""
        return {"grammar": self.grammar.state(), "counts": self.weights.counts}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The grammar that a model file holds."""
        grammar = TreebankGrammar.restored(state["grammar"])
        return cls(grammar, RuleCounts.restored(grammar.table, state["counts"]))
