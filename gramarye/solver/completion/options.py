"""The options of each token: its known categories, or the candidates that a derivation can use."""

from collections.abc import Mapping, Sequence

import numpy as np

from gramarye.grammar.category import Category
from gramarye.solver.completion import candidates
from gramarye.solver.completion.inside_outside import TOO_LARGE, Floats, Ints, Posteriors
from gramarye.solver.completion.priors import Priors, Seed
from gramarye.solver.completion.text import Options, Text, batches, runs

#: A candidate is no option if its first posterior is below this, or if so many others beat it.
_LEAST_SHARE, _MOST_OPTIONS = 1e-6, 40
#: How many options are tried at once, which bounds the memory.
_AT_ONCE = 1_000_000
#: The candidates that are kept for a sentence whose forest is too large with all of them.
_FEW = 16


class OptionFinder:
    """A text and what is known of its words."""

    def __init__(
        self,
        text: Text,
        known: Mapping[str, Sequence[Category]],
        fixed: Mapping[int, Category],
        blocks: Sequence[Category],
    ) -> None:
        """``fixed`` has the one category of some tokens of unknown words."""
        self.text, self.blocks = text, blocks
        vocabulary = set(text.vocabulary)
        own = [known.get(word, ()) for word in text.vocabulary]
        sizes = np.array(list(map(len, own)), np.int64)
        self._words = np.repeat(np.arange(len(own)), sizes)
        self._entries = text.numbered(category for some in own for category in some)
        self._absent = text.numbered(c for w in known if w not in vocabulary for c in known[w])
        self.is_known = sizes > 0
        # A token's given categories are a run in a table of the known entries and the fixed tokens.
        self._table = np.concatenate([self._entries, text.numbered(fixed.values())])
        self._starts = (np.cumsum(sizes) - sizes)[text.word_of]
        self._sizes = sizes[text.word_of]
        self._starts[list(fixed)] = len(self._entries) + np.arange(len(fixed))
        self._sizes[list(fixed)] = 1
        #: Whether each sentence has a token that is free to take a candidate.
        self.is_open = np.bincount(text.sentence_of, self._sizes == 0) > 0

    def priors(self, gain: float = 0.0) -> Priors:
        """What is believed, of all the categories that the text has numbered by now."""
        by_size = np.array(candidates.prior(self.text.categories, self.blocks))
        seed = Seed(self.is_known, self._words, self._entries, self._absent, by_size)
        return Priors(self.text, seed, gain)

    def every(self, sentences: Ints, pool: Ints, extend: bool = False) -> Options:
        """Every option of these sentences. With ``extend``, known words may take the pool too."""
        tokens = self.text.tokens_of(sentences)
        is_free = self._sizes[tokens] == 0
        sizes = np.where(is_free, len(pool), self._sizes[tokens])
        starts = np.where(is_free, len(self._table), self._starts[tokens])
        table = np.concatenate([self._table, pool])
        found = Options(np.repeat(tokens, sizes), table[runs(starts, sizes)])
        if not extend:
            return found
        known = tokens[self.is_known[self.text.word_of[tokens]]]
        gains = Options(np.repeat(known, len(pool)), np.tile(pool, len(known)))
        return Options.joined([found, gains])

    def usable(
        self, sentences: Ints, pool: Sequence[Category], gain: float | None = None
    ) -> tuple[Options, Ints]:
        """The options that likely derivations use, and the sentences that have no derivation.

        With ``gain``, known words may take the pool too, at that score.
        """
        extend = gain is not None
        numbers = self.text.numbered(pool)
        priors = self.priors(gain or 0.0)
        likeliest = numbers[np.argsort(-priors.overall[numbers], kind="stable")[:_FEW]]
        sizes = self.text.lengths * max(len(pool) // 3, 1)
        parts = []
        for batch in batches(sentences, sizes, _AT_ONCE):
            for tried in numbers, likeliest:
                options = self.every(batch, tried, extend)
                found = self.text.parse(options, priors.first_scores(options))
                is_given = (self._sizes[options.tokens] > 0) & (not extend)
                parts.append(_likeliest(options, found, np.where(is_given, 0.0, _LEAST_SHARE)))
                batch = batch[found.sentences[batch] == TOO_LARGE]
                if not len(batch):
                    break
        usable = Options.joined(parts)
        return usable, np.setdiff1d(sentences, self.text.sentence_of[usable.tokens])


def _likeliest(options: Options, found: Posteriors, least: Floats) -> Options:
    """The likeliest options of each token, of those with a share above ``least``."""
    kept = np.flatnonzero((found.shares > least) | found.chosen)
    kept = kept[np.lexsort((-found.shares[kept], options.tokens[kept]))]
    tokens = options.tokens[kept]
    ranks = np.arange(len(kept)) - np.searchsorted(tokens, tokens)
    return options.where(kept[(ranks < _MOST_OPTIONS) | found.chosen[kept]])
