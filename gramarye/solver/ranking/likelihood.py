"""The description length of a lexicon and a corpus (Rissanen 1978), a measure of plausibility."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from gramarye.grammar.category import Category
from gramarye.grammar.language import derivations_by_length, totals_by_length
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence

#: The nats that it takes to state one more subcategory: its slash and its two parts.
_SUBCATEGORY = 6.0

#: How often each entry is used.
Uses: TypeAlias = Mapping[tuple[str, Category], int]


def lengths_of(sentences: Iterable[Sentence], max_length: int) -> Counter[int]:
    """How many positive examples have each length up to a limit."""
    return Counter(n for s in sentences if not s.negative and (n := len(s.words)) <= max_length)


def surprise(totals: Sequence[float], lengths: Mapping[int, int]) -> float:
    """The nats that it takes to pick each example among the derivations of its length."""
    return sum(count * math.log(totals[length] or 1) for length, count in lengths.items())


def cost(lexicon: Lexicon, lengths: Mapping[int, int]) -> float:
    """The negative log-likelihood of a lexicon and of examples of these lengths, in nats.

    An example is one of the equally likely derivations of its length, so a smaller language
    explains it better. The lexicon's own cost keeps a rare word from getting a category of its
    own only because that would leave the language a little smaller.
    """
    data = surprise(derivations_by_length(lexicon, max(lengths, default=1)), lengths)
    return data + lexicon_cost(lexicon)


def weighted_cost(lexicon: Lexicon, lengths: Mapping[int, int], uses: Uses) -> float:
    """The same where a derivation is as likely as the lexicon's weights make it.

    Stating a weight takes twice the logarithm of one more than it, as in Elias's gamma code.
    """
    scores = {word: lexicon.scores(word) for word in lexicon.words}
    words: defaultdict[Category, float] = defaultdict(float)
    for word, category in lexicon:
        words[category] += math.exp(scores[word][category])
    data = surprise(totals_by_length(words, max(lengths, default=1)), lengths)
    data -= sum(count * scores[word][category] for (word, category), count in uses.items())
    weights = sum(2 * math.log1p(weight) for weight in lexicon.weights.values())
    return data + weights + lexicon_cost(lexicon)


def lexicon_cost(lexicon: Lexicon) -> float:
    """The nats that it takes to state the subcategories, and to choose one for each entry."""
    uses: Counter[Category] = Counter(category for _, category in lexicon)
    choices = sum(count * math.log(len(lexicon) / count) for count in uses.values())
    return choices + _SUBCATEGORY * len(lexicon.subcategories())
