"""What is believed about a lexicon before any sentence is parsed, and the model's constants.

The constants were chosen by coordinate search on development data; docs/benchmarks.md says which.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gramarye.grammar.category import Category, Functor, spines, subcategories
from gramarye.grammar.weighted.probabilities import category_scores
from gramarye.solver.completion.inside_outside import Flags, Floats, Ints
from gramarye.solver.completion.text import Options, Text, sums


@dataclass(frozen=True)
class Constants:
    """A *strength* is how many uses an estimate counts for, beside the evidence that refines it."""

    passes: int = 6

    # The strength of the estimate that each kind of evidence backs off to.
    word_strength: float = 0.7
    known_word_strength: float = 1.5
    ending_strength: float = 15.0
    beginning_strength: float = 5.0
    neighbour_strength: float = 0.2
    size_strength: float = 10.0

    # The exponents of the factors of an unknown token.
    ending: float = 1.3
    beginning: float = 0.3
    previous_word: float = 0.3
    next_word: float = 0.6
    size: float = 0.13

    #: How fast a known word's vote on unknown ones falls with its frequency, as an exponent.
    rarity: float = 1.2
    #: The vote of an unknown word, where that of a rare known one is 1.
    unknown_vote: float = 0.5
    #: What each unknown word of a sentence leaves of its evidence about known words.
    doubt: float = 0.35
    #: The factor that a known entry gains in each pass that leaves it unused.
    boost: float = 1.7
    #: For each known entry, how many more nodes every category counts as having.
    reserve: float = 0.2

    # Added to scores. Modifiers and categories that take a function are a known word's affair.
    known_modifier: float = 0.8
    unknown_modifier: float = -1.0
    known_higher_order: float = 0.7
    unknown_higher_order: float = -0.5
    #: How much more these count in the first pass, which has little else to go on.
    first_bias: float = 1.7
    #: The known entries that it takes for the reserve and these biases to count in full.
    ample: int = 200
    #: For a gain that is no part of any known category, and for a category past a word's k.
    novel_gain: float = -4.0
    excess: float = -8.0

    #: The model takes dependent features as independent, so shares come from scores times this.
    caution: float = 0.6


CONSTANTS = Constants()


class Seed(NamedTuple):
    """What is known in advance, in the numbers of a text."""

    #: Whether each word is known, and the word and category of each known entry.
    is_known: Flags
    words: Ints
    categories: Ints
    #: The categories of the known words that the text lacks.
    absent: Ints
    #: For each category, its probability by its size and shape alone.
    by_size: Floats

    def has(self, words: Ints, categories: Ints) -> Flags:
        """Whether each of these entries is known."""
        width = len(self.by_size)
        return np.isin(words * width + categories, self.words * width + self.categories)


class Priors:
    """The beliefs about one text's words and categories."""

    def __init__(self, text: Text, seed: Seed, gain: float) -> None:
        """``gain`` is the score for giving a known word another category."""
        self.text, self.seed = text, seed
        width = len(text.categories)
        known = np.concatenate([seed.categories, seed.absent]).tolist()
        parts = text.numbered(subcategories(map(text.categories.__getitem__, set(known))))
        #: That score for each category.
        self.gains = np.full(width, gain + CONSTANTS.novel_gain)
        self.gains[parts] = gain
        self._ample = min(len(seed.words) / CONSTANTS.ample, 1.0)
        #: How much each word says about unknown ones, which are like the rarer known words.
        self.votes = np.where(seed.is_known, self._rarity(), CONSTANTS.unknown_vote)
        #: The votes for each category that do not come from the text.
        self.other_votes = CONSTANTS.size_strength * seed.by_size
        self.other_votes += np.bincount(seed.absent, minlength=width)
        # At first, a known word's uses are spread evenly over its entries.
        spread = 1 / np.bincount(seed.words)[seed.words]
        votes = sums(seed.categories, spread * self.votes[seed.words], width)
        #: The probability of each category for an unknown word.
        self.overall = (votes + self.other_votes) / (votes + self.other_votes).sum()
        uses = self.overall * text.frequencies[~seed.is_known].sum()
        uses += sums(seed.categories, spread * text.frequencies[seed.words], width)
        self._by_category = self.category_scores(uses)

    def _rarity(self) -> Floats:
        frequencies, is_known = self.text.frequencies, self.seed.is_known
        rare = float(np.quantile(frequencies[is_known], 0.25)) if is_known.any() else 1.0
        return np.minimum(rare / frequencies, 1.0) ** CONSTANTS.rarity

    def category_scores(self, uses: Floats) -> Floats:
        """The part of a score that the category decides, given how often each is a word's."""
        counts = dict(zip(self.text.categories, uses.tolist(), strict=True))
        scores = category_scores(counts, CONSTANTS.reserve * self._ample * len(self.seed.words))
        return np.array(list(scores.values()))

    def first_scores(self, options: Options) -> Floats:
        """The score of each option before any parsing."""
        scores: Floats = (np.log(self.overall) + self._by_category)[options.categories]
        words = self.text.word_of[options.tokens]
        known = np.flatnonzero(self.seed.is_known[words])
        categories = options.categories[known]
        given, gained = self._by_category[categories], scores[known] + self.gains[categories]
        scores[known] = np.where(self.seed.has(words[known], categories), given, gained)
        return scores

    def biases(self, categories: Ints, is_given: Flags) -> Floats:
        """What the shape of a category adds to the score of a known entry, or of another.

        Of two analyses, this prefers the one in which the known word does the unusual thing.
        """
        is_modifier = np.array(list(map(_how_much_a_modifier, self.text.categories)))
        is_higher_order = np.array(list(map(_is_higher_order, self.text.categories)))
        known = CONSTANTS.known_modifier * is_modifier
        known += CONSTANTS.known_higher_order * is_higher_order
        unknown = CONSTANTS.unknown_modifier * is_modifier
        unknown += CONSTANTS.unknown_higher_order * is_higher_order
        by_size = CONSTANTS.size * np.log(self.seed.by_size)
        known, unknown = self._ample * known, self._ample * unknown + by_size
        biases: Floats = np.where(is_given, known[categories], unknown[categories])
        return biases


def _is_modifier(category: Category) -> bool:
    return isinstance(category, Functor) and category.argument is category.result


def _how_much_a_modifier(category: Category) -> float:
    """1 for a modifier, and a half for a category that gives one, such as a preposition's."""
    if _is_modifier(category):
        return 1.0
    return 0.5 if any(map(_is_modifier, spines([category]))) else 0.0


def _is_higher_order(category: Category) -> bool:
    """Whether it takes a function, and not just to modify that."""
    takes_function = isinstance(category, Functor) and isinstance(category.argument, Functor)
    return takes_function and not _is_modifier(category)
