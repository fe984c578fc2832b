"""The likeliest category of every token, and the less likely ones that the solver may ask for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from gramarye.encodings.setting import Setting
from gramarye.grammar.category import Category, subcategories
from gramarye.grammar.lexicon import Entry
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.weighted.likeliest import Scores
from gramarye.solver.completion import candidates
from gramarye.solver.completion.answers import Tagging
from gramarye.solver.completion.estimation import Estimator
from gramarye.solver.completion.extension import likely_gains, needed_gains
from gramarye.solver.completion.options import OptionFinder
from gramarye.solver.completion.text import Options, Text

#: With fewer subcategories than this, the known words are no guide to all that there are.
_POOR_SEED = 40
#: The options that a sentence gets in turn are those above these shares.
_LEAST_SHARES = (0.05, 1e-3, 0.0)
#: The score of an option that the statistics have not considered.
_UNLIKELY = -50.0


class Tagger:
    """The statistics of a corpus, given some of its categories."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        setting: Setting,
        known: Mapping[str, Sequence[Category]],
        fixed: Mapping[tuple[Sentence, int], Category],
        blocks: Sequence[Category],
    ) -> None:
        """``fixed`` has the category of some occurrences of unknown words."""
        self.setting, self.blocks, self.fixed = setting, blocks, fixed
        self.text = text = Text(sentences)
        self.known = {word: list(own) for word, own in known.items()}
        self._numbers = {sentence: number for number, sentence in enumerate(sentences)}
        self._fixed_tokens = {
            int(text.starts[self._numbers[s]]) + at: c for (s, at), c in fixed.items()
        }
        #: The candidates: for all sentences, and then perhaps more for those that need them.
        self._pools: list[list[Category]]
        if setting.categories is None:
            given = [*blocks, *(c for own in known.values() for c in own), *fixed.values()]
            parts = list(filter(setting.allows, subcategories(given)))
            wide = list(dict.fromkeys(parts + candidates.wide(blocks, setting)))
            self._pools = [wide] if len(parts) < _POOR_SEED else [parts, wide]
        else:
            self._pools = [list(filter(setting.allows, setting.categories))]
        self._finder = self._new_finder()
        if setting.extend:
            self._extend()
        #: Each entry's posterior part of its word's uses, once that is estimated.
        self.shares: dict[tuple[str, Category], float] = {}
        self._widened: Counter[Sentence] = Counter()
        self._offers: dict[Sentence, list[Tagging]] = {}

    def _new_finder(self) -> OptionFinder:
        return OptionFinder(self.text, self.known, self._fixed_tokens, self.blocks)

    def _extend(self) -> None:
        """Let known words gain categories, if some sentence cannot do without.

        Then the known lexicon is proved incomplete, so other sentences may have gains too, rather
        than give their unknown words categories that nothing else has.
        """
        closed, everything = np.flatnonzero(~self._finder.is_open), np.arange(len(self._numbers))
        is_incomplete = False
        while self._gain(needed_gains(self._finder, closed, self._pools)):
            is_incomplete = True
        if is_incomplete:
            self._gain(likely_gains(self._finder, self._pools[0]))
            self._gain(needed_gains(self._finder, everything, self._pools[:1]))

    def _gain(self, entries: Sequence[Entry]) -> bool:
        for word, category in entries:
            self.known[word].append(category)
        self._finder = self._new_finder()
        return bool(entries)

    def underivable(self) -> list[Sentence]:
        """The sentences that have no derivation although all their categories are given."""
        _, failed = self._finder.usable(np.flatnonzero(~self._finder.is_open), [])
        return [self.text.sentences[number] for number in failed]

    def estimate(self) -> dict[Sentence, Tagging]:
        """The likeliest tagging of each sentence, which is empty if the candidates give none."""
        text, finder = self.text, self._finder
        self._options = options = self._usable_options()
        if not len(options.tokens):
            return dict.fromkeys(text.sentences, ())
        estimator = Estimator(finder.priors(), options)
        found = estimator.run(self.setting.k)
        self._shares = found.shares
        self._chosen = found.chosen
        shares = estimator.shares()
        words = map(text.vocabulary.__getitem__, estimator.entry_words.tolist())
        categories = map(text.categories.__getitem__, estimator.entry_categories.tolist())
        self.shares = dict(zip(zip(words, categories, strict=True), shares.tolist(), strict=True))
        chosen = options.where(found.chosen)
        best = [text.categories[number] for number in chosen.categories.tolist()]
        starts = np.searchsorted(chosen.tokens, text.starts).tolist()
        return {s: tuple(best[starts[n] : starts[n + 1]]) for s, n in self._numbers.items()}

    def _usable_options(self) -> Options:
        finder, everything = self._finder, np.arange(len(self.text.sentences))
        options, failed = finder.usable(everything, self._pools[0])
        failed = failed[finder.is_open[failed]]
        if len(self._pools) == 1 or not len(failed):
            return options
        return Options.joined([options, finder.usable(failed, self._pools[1])[0]])

    def offer(self, taggings: Mapping[Sentence, Tagging]) -> None:
        """Add a tagging to the widest options of each of some sentences."""
        for sentence, tagging in taggings.items():
            self._offers.setdefault(sentence, []).append(tagging)
            self._widened[sentence] = len(_LEAST_SHARES) - 1

    def widen(self, sentence: Sentence) -> Scores | None:
        """More options for a sentence than it got last time, or None if it has had all.

        A list of categories is used in full at last, so that a failure is a proof.
        """
        level = self._widened[sentence]
        self._widened[sentence] += 1
        has_list = self.setting.categories is not None
        if level < len(_LEAST_SHARES):
            scores = self._likely(sentence, _LEAST_SHARES[level])
        elif level == len(_LEAST_SHARES) and has_list:
            scores = self._listed(sentence, may_gain=False)
        elif level == len(_LEAST_SHARES) + 1 and has_list and self.setting.extend:
            scores = self._listed(sentence, may_gain=True)
        else:
            return None
        for tagging in self._offers.get(sentence, []):
            for own, category in zip(scores, tagging, strict=True):
                own.setdefault(category, _UNLIKELY)
        return scores

    def _listed(self, sentence: Sentence, may_gain: bool) -> list[dict[Category, float]]:
        """The options of a sentence in which each free token may take the whole list."""
        scores = self._likely(sentence, 0.0)
        for at, word in enumerate(sentence.words):
            if (sentence, at) not in self.fixed and (may_gain or word not in self.known):
                scores[at] = dict.fromkeys(self._pools[0], _UNLIKELY) | scores[at]
        return scores

    def _likely(self, sentence: Sentence, least: float) -> list[dict[Category, float]]:
        """The given options of a sentence, and the others that have more than this share."""
        text, options = self.text, self._options
        scores = [dict.fromkeys(self.known.get(word, ()), _UNLIKELY) for word in sentence.words]
        for at in range(len(scores)):
            if (sentence, at) in self.fixed:
                scores[at] = {self.fixed[sentence, at]: 0.0}
        first = int(text.starts[self._numbers[sentence]])
        for option in range(*np.searchsorted(options.tokens, [first, first + len(scores)])):
            own, share = scores[options.tokens[option] - first], self._shares[option]
            category = text.categories[options.categories[option]]
            if share > least or self._chosen[option] or category in own:
                own[category] = log(max(share, 1e-20))
        return scores
