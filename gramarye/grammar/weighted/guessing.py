"""The categories of a word that a lexicon lacks, guessed from rare words with its ending.

Each ending refines the estimate of the next shorter one, as in the tagger of Brants (2000).
"""

import re
from collections import defaultdict
from collections.abc import Collection
from math import log

from gramarye.grammar.category import Category
from gramarye.grammar.lexicon import Lexicon

#: How many words with an ending it takes to count as much as the shorter ending's estimate.
_SHORTER_ENDING = 5.0
_LONGEST_ENDING = 4
_DIGIT = re.compile(r"\d")


def form(word: str) -> str:
    """A word with all digits alike."""
    return _DIGIT.sub("0", word)


def endings(word: str) -> list[str]:
    """A word's last letters, from none to a few. Those of a capitalised word are kept apart."""
    mark, padded = "A" if word[:1].isupper() else "a", form(word).rjust(_LONGEST_ENDING)
    return [mark + padded[len(padded) - length :] for length in range(_LONGEST_ENDING + 1)]


class Guesser:
    """What a lexicon's words say about new ones."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._counts: defaultdict[str, defaultdict[Category, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        self._overall: defaultdict[Category, float] = defaultdict(float)
        for word in lexicon.words:
            uses = {category: lexicon.uses(word, category) for category in lexicon[word]}
            total = sum(uses.values())
            for category, used in uses.items():
                # A new word is like the rare ones, so a common word counts for less.
                vote = used / total / max(total, 1.0)
                self._overall[category] += vote
                for ending in endings(word):
                    self._counts[ending][category] += vote

    def shares(self, word: str, categories: Collection[Category]) -> dict[Category, float]:
        """The probability of each of these categories of the lexicon for a new word."""
        total = sum(self._overall[category] for category in categories)
        shares = {category: self._overall[category] / total for category in categories}
        for ending in endings(word):
            counts = self._counts[ending]
            total = sum(counts.get(category, 0.0) for category in categories) + _SHORTER_ENDING
            for category, share in shares.items():
                shares[category] = (counts.get(category, 0.0) + _SHORTER_ENDING * share) / total
        return shares

    def scores(self, shares: dict[Category, float]) -> dict[Category, float]:
        """Shares as scores for the chart."""
        scores = self._lexicon.category_scores
        return {category: log(share) + scores[category] for category, share in shares.items()}
