r"""Expectation maximisation over the categories of tokens (Lari and Young 1990), held by priors.

The grammar is that of :mod:`gramarye.grammar.weighted.probabilities`. Plain EM drifts away from
the linguist's lexicon (Merialdo 1994), because a rare word's counts only confirm what was guessed
for it. So a token of an unknown word is scored by what the *other* tokens say:

    P(c | token) = P(c | word) * factor(previous word) * factor(next word)
    P(c | word)  = (uses of c by the word's other tokens + strength * P(c | form)) / their total
    P(c | form)  = P(c) * factor(ending) * factor(beginning)

``P(c)`` is that of rare words, and each factor is a power of ``P(c | feature) / P(c)``.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from gramarye.grammar.weighted.guessing import endings, form
from gramarye.solver.completion.inside_outside import Flags, Floats, Ints, Posteriors
from gramarye.solver.completion.priors import CONSTANTS, Priors
from gramarye.solver.completion.text import Options, sums

#: The lengths of the beginnings of words that are compared.
_BEGINNINGS = (2, 4)
#: An entry with fewer expected uses than this is as good as unused.
_USED = 0.8


class _Groups:
    """Items that have a category each and fall into groups, such as entries by their ending."""

    def __init__(self, groups: Ints, categories: Ints) -> None:
        self.groups = groups
        width = int(categories.max()) + 1
        distinct, pairs = np.unique(groups * width + categories, return_inverse=True)
        #: The number of each item's pair of group and category, and those two of each pair.
        self.pairs: Ints = pairs
        self.pair_groups, self.pair_categories = np.divmod(distinct, width)

    def estimate(self, counts: Floats, owners: Ints, backoff: Floats, strength: float) -> Floats:
        """For each item, P(its category | its group), leaving out the counts of its owner."""
        together = sums(self.pairs, counts)[self.pairs] - counts
        total = sums(self.groups, counts)[self.groups] - sums(owners, counts)[owners]
        found: Floats = np.maximum(together, 0) + strength * backoff
        return found / (np.maximum(total, 0) + strength)


class Estimator:
    """The scores of some options, improved pass by pass. An *entry* is a word with a category."""

    def __init__(self, priors: Priors, options: Options) -> None:
        self.priors, self.options = priors, options
        self.text, self.seed = text, seed = priors.text, priors.seed
        words = text.word_of[options.tokens]
        self._by_word = _Groups(words, options.categories)
        #: The entry of each option, and the word and category of each entry.
        self.entries = self._by_word.pairs
        self.entry_words = self._by_word.pair_groups
        self.entry_categories = self._by_word.pair_categories
        self._is_seed = seed.has(self.entry_words, self.entry_categories)
        self._is_given = self._is_seed[self.entries]
        #: Whether each option is a category that its known word would have to gain.
        self.is_gain = seed.is_known[words] & ~self._is_given
        self._biases = priors.biases(options.categories, self._is_given)
        self._biases[self.is_gain] += priors.gains[options.categories[self.is_gain]]
        self._boosts = np.ones(len(self.entry_words))

        unknown_tokens = sums(text.sentence_of, ~seed.is_known[text.word_of])
        self._trust = (CONSTANTS.doubt**unknown_tokens)[text.sentence_of[options.tokens]]
        # Neighbours are judged by known words alone, whose categories are the surer.
        self._token_votes = (seed.is_known * priors.votes / text.frequencies)[words]
        self._by_neighbour = [
            (self._neighbours(-1), CONSTANTS.previous_word),
            (self._neighbours(1), CONSTANTS.next_word),
        ]
        by_length = zip(*map(endings, text.vocabulary), strict=True)
        self._by_ending = list(map(self._entries_by, by_length))
        forms = list(map(form, text.vocabulary))
        self._by_beginning = [self._entries_by(each[:n] for each in forms) for n in _BEGINNINGS]

    def _entries_by(self, features: Iterable[Hashable]) -> _Groups:
        """The entries, grouped by a feature of each word."""
        numbers: dict[Hashable, int] = {}
        groups = np.array([numbers.setdefault(each, len(numbers)) for each in features])
        return _Groups(groups[self.entry_words], self.entry_categories)

    def _neighbours(self, side: int) -> _Groups:
        """The options, grouped by the word on one side: 0 for none, and 1 for any unknown one."""
        text = self.text
        names = np.where(self.seed.is_known[text.word_of], text.word_of + 2, 1)
        neighbours = np.roll(names, -side)
        neighbours[text.starts[:-1] if side < 0 else text.starts[1:] - 1] = 0
        return _Groups(neighbours[self.options.tokens], self.options.categories)

    def run(self, k: int | None = None) -> Posteriors:
        """The posteriors after the last pass.

        While an unknown word uses more than k categories, further passes hold back the others.
        """
        scores = self.priors.first_scores(self.options) + CONSTANTS.first_bias * self._biases
        found = self.text.parse(self.options, scores)
        for _ in range(CONSTANTS.passes):
            scores = self._scores(found.shares)
            found = self.text.parse(self.options, scores)
        for _ in range(CONSTANTS.passes):
            if k is None or not (is_excess := self._excess(found, k)).any():
                break
            scores = scores + CONSTANTS.excess * is_excess
            found = self.text.parse(self.options, scores)
        self._last_scores = scores
        return found

    def shares(self) -> Floats:
        """After a run: each entry's posterior part of its word's uses, with due caution."""
        found = self.text.parse(self.options, CONSTANTS.caution * self._last_scores)
        return sums(self.entries, found.shares) / self.text.frequencies[self.entry_words]

    def _excess(self, found: Posteriors, k: int) -> Flags:
        """The options past their word's k likeliest, for the unknown words that use too many."""
        words = self.entry_words
        is_used = sums(self.entries, found.chosen) > 0
        is_over = (sums(words, is_used) > k)[words] & ~self.seed.is_known[words]
        order = np.lexsort((-sums(self.entries, found.shares), words))
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order)) - np.searchsorted(words, words)
        is_excess: Flags = (is_over & (ranks >= k))[self.entries]
        return is_excess

    def _scores(self, shares: Floats) -> Floats:
        """The maximisation step: each option's score, given the last posteriors."""
        uses = sums(self.entries, shares)
        known = self._known_words(shares, uses)[self.entries]
        by_word = np.where(self._is_given, known, self._unknown_tokens(shares, uses))
        totals = CONSTANTS.size_strength * self.seed.by_size
        totals += sums(self.entry_categories, uses + self._is_seed, len(totals))
        by_category = self.priors.category_scores(totals)[self.options.categories]
        scores: Floats = np.log(by_word) + by_category + self._biases
        return scores

    def _known_words(self, shares: Floats, uses: Floats) -> Floats:
        """P(c | word) for each known entry, up to a constant of its word.

        A sentence counts for less with each unknown word in it. The user would hardly have given an
        entry that the text never uses, so one that is unused so far gets a boost.
        """
        words = self.entry_words
        self._boosts[uses < _USED] *= CONSTANTS.boost
        evidence = sums(self.entries, shares * self._trust)
        entries_of_word = sums(words, self._is_seed)[words]
        evidence += CONSTANTS.known_word_strength / np.maximum(entries_of_word, 1)
        found: Floats = self._boosts * evidence / sums(words, evidence)[words]
        return found

    def _unknown_tokens(self, shares: Floats, uses: Floats) -> Floats:
        """P(c | token) for each option, up to a constant of its token."""
        tokens, categories = self.options
        votes = uses * (self.priors.votes / self.text.frequencies)[self.entry_words]
        overall = self.priors.other_votes.copy()
        overall += sums(self.entry_categories, votes, len(overall))
        overall /= overall.sum()
        by_form = self._by_form(votes, overall[self.entry_categories])[self.entries]
        found = self._by_word.estimate(shares, tokens, by_form, CONSTANTS.word_strength)

        evidence = shares * self._token_votes
        anywhere = sums(categories, evidence, len(overall))
        anywhere += CONSTANTS.neighbour_strength * overall
        base = (anywhere / anywhere.sum())[categories]
        for groups, exponent in self._by_neighbour:
            beside = groups.estimate(evidence, tokens, base, CONSTANTS.neighbour_strength)
            found *= (beside / base) ** exponent
        return found

    def _by_form(self, votes: Floats, base: Floats) -> Floats:
        """P(c | form) for each entry. Each ending refines the next shorter one (Brants 2000)."""
        words = self.entry_words
        ending = beginning = base
        for groups in self._by_ending:
            ending = groups.estimate(votes, words, ending, CONSTANTS.ending_strength)
        for groups in self._by_beginning:
            beginning = groups.estimate(votes, words, beginning, CONSTANTS.beginning_strength)
        factors = (ending / base) ** CONSTANTS.ending * (beginning / base) ** CONSTANTS.beginning
        return base * factors
