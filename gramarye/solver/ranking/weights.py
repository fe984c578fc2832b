"""A hypothesis with weights: how often the corpus uses each entry, and how sure each is."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from gramarye.base import limits
from gramarye.grammar.category import Category
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.completion.answers import Completed
from gramarye.solver.hypothesis import Hypothesis


class WeightedHypothesis(Hypothesis):
    """A hypothesis of a plain corpus whose lexicon has weights, and ranks each word's entries."""

    def __init__(
        self,
        plain: Hypothesis,
        examples: list[Sentence],
        known: Lexicon | None,
        completed: Completed | None = None,
    ) -> None:
        """``completed`` has the statistics behind the hypothesis, if it came from any."""
        self._plain, self._examples = plain, examples
        self._known, self._completed = known or Lexicon([]), completed

    @cached_property
    def lexicon(self) -> Lexicon:
        plain = self._plain.lexicon
        if self._completed:
            uses = self._completed.uses(limits.SENTENCE_WORDS)
        else:
            taggings = (zip(d.words, d.categories, strict=True) for d in self._plain.derivations)
            uses = Counter(chain.from_iterable(taggings))
        shares: dict[tuple[str, Category], float] = {}
        for word in plain.words:
            own = self._shares(word, {category: uses[word, category] for category in plain[word]})
            for category in sorted(own, key=own.__getitem__, reverse=True):
                shares[word, category] = own[category]
        return Lexicon(shares, plain.types, None, {entry: uses[entry] for entry in shares}, shares)

    def _shares(self, word: str, uses: Mapping[Category, int]) -> dict[Category, float]:
        """Without statistics, an unknown word has one more use, of a category that is not found."""
        total = sum(uses.values())
        if not total:
            return dict.fromkeys(uses, 1 / len(uses))
        if self._completed:
            return {c: min(self._completed.shares.get((word, c), 0.0), 1.0) for c in uses}
        total += word not in self._known
        return {category: used / total for category, used in uses.items()}

    @property
    def substitution(self) -> dict[str, str]:
        return self._plain.substitution

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(next(self.lexicon.derivations(sentence)) for sentence in self._examples)

    def grammar(self) -> list[dict[str, Any]]:
        weights, shares = self.lexicon.weights, self.lexicon.shares
        return [
            {**plain, "weight": weights[entry], "share": round(shares[entry], 6)}
            for plain, entry in zip(super().grammar(), self.lexicon, strict=True)
        ]
