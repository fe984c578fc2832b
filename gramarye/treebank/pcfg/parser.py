"""A probabilistic context-free grammar, parsed exactly."""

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
from gramarye.treebank.kernels.arrays import WORD, Array, ParseForest, TagLattice, UnaryRules
from gramarye.treebank.kernels.forest import pruned
from gramarye.treebank.pcfg import cky, outside
from gramarye.treebank.pcfg.binarised import BinarisedTreebank
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.kbest import derivations
from gramarye.treebank.pcfg.rules import RuleCounts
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
        self._closure: tuple[int, UnaryRules, Array] | None = None
        self._index = None if used is None else self.table.indexed(used)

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

    def _arguments(self) -> tuple[Any, Array, Array, UnaryRules, Array]:
        unary, weights = self.table.unary, self.weights
        # Below 1, a cycle of unary rules always loses, however the totals were rounded.
        odds = np.minimum(weights.probabilities(unary.rule), 1 - 1e-12)
        return self._index or self.table.index, weights.counts, weights.totals, unary, odds

    def _chains(self) -> tuple[UnaryRules, Array]:
        """The total probability of the unary chains from one symbol to another."""
        if self._closure is None or self._closure[0] != self.weights.changes:
            *_, unary, odds = self._arguments()
            used, places = np.unique([unary.child, unary.parent], return_inverse=True)
            power = np.zeros((len(used), len(used)))
            np.add.at(power, tuple(places.reshape(2, -1)), odds)
            chains = power.copy()
            for _ in range(60):  # Each round doubles the length of the chains.
                if not (power > 1e-30).any():
                    break
                chains, power = chains + chains @ power, power @ power
            child, parent = np.nonzero(chains)
            steps = UnaryRules.of(used[parent], used[child], child, len(self.table.symbols))
            self._closure = self.weights.changes, steps, chains[child, parent]
        return self._closure[1:]

    def viterbi(self, tokens: TagLattice) -> Array:
        """The nodes of the best parse. Without one, those of the best pieces, with no root."""
        arguments, size = self._arguments(), len(tokens.first) - 1
        filled = cky.fill(*arguments, tokens, True)
        tops = np.array([[0, 0, size]])
        if not outside.value(filled, 0, 0, size):
            kinds = self._kinds
            prior = np.where(kinds == PHRASE, self.weights.totals, kinds == TAG)
            tops = outside.pieces(filled, prior / prior.sum() / 100)
        return outside.derivation(filled, *arguments, tops)

    def chart_size(self, tokens: TagLattice) -> int:
        """The size of a sentence's chart."""
        return len(cky.fill(*self._arguments(), tokens, True).values)

    @cached_property
    def _kinds(self) -> Array:
        return np.array([symbol.kind for symbol in self.table.symbols])

    def tree_of(self, given: InputSentence, nodes: Array) -> Tree:
        """The tree of a derivation."""
        labels, symbols, rows = self.table.labels, self.table.symbols, nodes.tolist()
        brackets = [(a, i, j) for rule, _, i, j in rows if rule != WORD for a in labels[rule]]
        if rows[0][1] != 0:
            brackets.insert(0, (NO_PARSE, 0, len(given.words)))
        tags = given.tags or tuple([symbols[row[1]].label for row in rows if row[0] == WORD])
        return Tree(given.words, tags, tuple(brackets), self.grammar.root)

    def tree(self, sentence: InputSentence) -> Tree:
        """The most probable tree."""
        return self.tree_of(sentence, self.viterbi(self.grammar.lexicon.tokens(sentence)))

    def forest(self, tokens: TagLattice, least: float) -> ParseForest | None:
        """The parses whose edges all have a posterior above ``least``, or a lower bound if none do.

        A span takes one unary rule at most, so this is for a grammar with its chains collapsed.
        """
        arguments = self._arguments()
        filled = cky.fill(*arguments, tokens, False)
        if outside.value(filled, 0, 0, len(tokens.first) - 1):
            for factor in (1, 1e-1, 1e-2, 1e-4):
                whole, _ = outside.outside(filled, *arguments, tokens, least * factor)
                forest, _ = pruned(whole, np.ones(len(whole.edges), bool))
                if len(forest.edges):
                    return forest
        return None

    def best(
        self, words: Any, k: int, tags: Sequence[str] | None = None
    ) -> list[tuple[Tree, float]]:
        """The k most probable trees, each with the natural logarithm of its probability."""
        require("k", k, 1)
        if not (given := one_sentence(words, tags)).words:
            return []
        arguments = self._arguments()
        filled = cky.fill(*arguments, self.grammar.lexicon.tokens(given), True)
        found = islice(derivations(filled, arguments), k)
        return [(self.tree_of(given, nodes), score) for nodes, score in found]

    def _inside(self, given: InputSentence) -> tuple[float, tuple[Any, ...]]:
        if not given.words:
            return -math.inf, ()
        tokens = self.grammar.lexicon.tokens(given)
        arguments = (*self._arguments()[:3], *self._chains(), tokens)
        filled = cky.fill(*arguments, False)
        total = outside.value(filled, 0, 0, len(given.words))
        return math.log(total) + filled.shift[-1].item() if total else -math.inf, (
            filled,
            *arguments,
        )

    def log_probability(self, words: Any, tags: Sequence[str] | None = None) -> float:
        """The natural logarithm of a sentence's probability, summed over its parses."""
        return self._inside(one_sentence(words, tags))[0]

    def expected(
        self, given: InputSentence, least: float = 0.0
    ) -> dict[tuple[int, int, int], float]:
        """How often each symbol is expected over each span, less what is rarer than ``least``."""
        total, arguments = self._inside(given)
        if total == -math.inf:
            return {}
        forest, masses = outside.outside(*arguments, least)  # type: ignore[call-arg]
        items, masses = forest.items[masses > 0].tolist(), masses[masses > 0].tolist()
        return dict(zip(map(tuple, items), masses, strict=True))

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
        self._index = None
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
        ] + [production(names[tag], [word], prob=p) for tag, word, p in words]
        return nltk.PCFG(names[0], productions, calculate_leftcorners=False)

    def state(self) -> Stored:
        """What a model file holds."""
        return {"grammar": self.grammar.state(), "counts": self.weights.counts}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The grammar that a model file holds."""
        grammar = TreebankGrammar.restored(state["grammar"])
        return cls(grammar, RuleCounts.restored(grammar.table, state["counts"]))
