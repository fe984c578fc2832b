"""The few categories that known words must gain, so that every sentence is derived."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from gramarye.base.budget import within_budget
from gramarye.base.graphs import reachable
from gramarye.grammar.category import Category
from gramarye.grammar.lexicon import Entry, derive
from gramarye.grammar.sentence import Sentence
from gramarye.solver.completion.answers import Tagging
from gramarye.solver.completion.estimation import Estimator
from gramarye.solver.completion.inside_outside import Ints
from gramarye.solver.completion.options import OptionFinder
from gramarye.solver.completion.selection import Selection
from gramarye.solver.completion.text import Options, sums
from gramarye.solver.conflicts import least_hitting_set

#: The score of using a gain: where it need only be likely, and where fewer are always better.
_LIKELY, _NEEDED = -7.0, -30.0
#: A gain is a way to derive a sentence if it has this much of the posterior there.
_LEAST_SHARE = 1e-3
#: The expected uses above which a gain is likely.
_SEVERAL = 1.5
#: The steps for proving the least set of gains among sentences that have some in common.
_EXACT_STEPS = 20_000

#: The entries of which any one would derive a sentence, each with its posterior.
_Ways = Mapping[Entry, float]


def likely_gains(finder: OptionFinder, pool: Sequence[Category]) -> list[Entry]:
    """The gains that several sentences use, although each use has a high price."""
    text = finder.text
    options, _ = finder.usable(np.arange(len(text.sentences)), pool, _LIKELY)
    estimator = Estimator(finder.priors(_LIKELY), options)
    uses = sums(estimator.entries, estimator.run().shares * estimator.is_gain)
    words, categories = estimator.entry_words, estimator.entry_categories
    return [
        Entry(text.vocabulary[words[entry]], text.categories[categories[entry]])
        for entry in np.flatnonzero(uses > _SEVERAL)
    ]


def needed_gains(
    finder: OptionFinder, sentences: Ints, pools: Sequence[Sequence[Category]]
) -> list[Entry]:
    """Entries for those of some sentences that are underivable, from the first pool that has some.

    Sentences that lack one entry come first, since their gains may serve the others too.
    """
    text = finder.text
    options, failed = finder.usable(sentences, pools[0])
    parts, left = [options], failed
    for pool in pools:
        if len(left):
            options, left = finder.usable(left, pool, _NEEDED)
            parts.append(options)
    if len(left) == len(failed):
        return []
    options = Options.joined(parts)
    estimator = Estimator(finder.priors(_NEEDED), options)
    found = estimator.run()

    def entry(option: int) -> Entry:
        word = text.vocabulary[text.word_of[options.tokens[option]]]
        return Entry(word, text.categories[options.categories[option]])

    sentence_of = text.sentence_of[options.tokens]
    chosen = np.flatnonzero(estimator.is_gain & found.chosen)
    lacks_one = np.bincount(sentence_of[chosen], minlength=len(text.sentences)) == 1
    if not lacks_one.any():
        return list(dict.fromkeys(map(entry, chosen.tolist())))
    is_way = (
        estimator.is_gain & lacks_one[sentence_of] & ((found.shares > _LEAST_SHARE) | found.chosen)
    )
    ways: dict[int, dict[Entry, float]] = {}
    for option in np.flatnonzero(is_way).tolist():
        ways.setdefault(sentence_of[option], {})[entry(option)] = found.shares[option]
    return [gain for part in _connected(list(ways.values())) for gain in _fewest(part)]


def _connected(sentences: list[_Ways]) -> Iterator[list[_Ways]]:
    """The groups of sentences that share ways, at any remove."""
    served: defaultdict[Entry, list[int]] = defaultdict(list)
    for number, ways in enumerate(sentences):
        for entry in ways:
            served[entry].append(number)
    seen: set[int] = set()
    for first in range(len(sentences)):
        if first not in seen:
            group = reachable(
                [first], lambda at: (n for e in sentences[at] for n in served.pop(e, []))
            )
            seen.update(group)
            yield [sentences[number] for number in group]


def _fewest(sentences: list[_Ways]) -> list[Entry]:
    """The fewest entries that give each sentence a way: a minimum hitting set, if soon found."""
    greedy = _greedy(sentences)
    sets = [sorted(ways, key=ways.__getitem__) for ways in sentences]
    exact = within_budget(_EXACT_STEPS, partial(least_hitting_set, sets, 0))
    return exact if exact and len(exact) < len(greedy) else greedy


def _greedy(sentences: list[_Ways]) -> list[Entry]:
    """Take in turn the entry that serves most sentences (Johnson 1974), if it is likely there."""
    chosen = []
    while sentences:
        worth: defaultdict[Entry, float] = defaultdict(float)
        for ways in sentences:
            for entry, share in ways.items():
                worth[entry] += 1 + share
        chosen.append(best := max(worth, key=worth.__getitem__))
        sentences = [ways for ways in sentences if best not in ways]
    return chosen


def drop_needless_gains(selection: Selection, known: Container[str]) -> None:
    """Take back each gain, the least used first, whose sentences the other entries derive."""
    lexicon = selection.lexicon()
    users: defaultdict[tuple[str, Category], dict[Sentence, None]] = defaultdict(dict)

    def use(sentence: Sentence, tagging: Tagging) -> None:
        selection.taggings[sentence] = tagging
        for entry in zip(sentence.words, tagging, strict=True):
            if entry[0] in known and entry not in selection.given:
                users[entry][sentence] = None

    for sentence, tagging in selection.taggings.items():
        use(sentence, tagging)
    for word, category in sorted(users, key=lambda entry: len(users[entry])):
        uses = lexicon[word].pop(category)
        retagged = _derived(users[word, category], lexicon)
        if retagged is None:
            lexicon[word][category] = uses
        for sentence, tagging in (retagged or {}).items():
            use(sentence, tagging)


def _derived(
    sentences: Iterable[Sentence], lexicon: Mapping[str, Iterable[Category]]
) -> dict[Sentence, Tagging] | None:
    """A tagging of each sentence, or None if one has none."""
    found = {}
    for sentence in sentences:
        derivation = next(derive(sentence, [lexicon[word] for word in sentence.words]), None)
        if derivation is None:
            return None
        found[sentence] = derivation.categories
    return found
