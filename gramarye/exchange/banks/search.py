"""Finding a derivation for a bank that gives only each word's category.

Application alone is tried first. Any other sentence gets its cheapest derivation under the rules
of ``combinators``, by best-first chart parsing (Knuth 1977, "A generalization of Dijkstra's
algorithm"): phrases leave an agenda in order of cost, so a costly rule is seldom explored.
A long sentence costs so much in all that it would be, and so is first searched within a beam.
"""

import heapq
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from gramarye.base.budget import MILLION, spend, within_budget
from gramarye.exchange.banks import combinators, phrase
from gramarye.exchange.banks.categories import CONJUNCTION, NOUN, NOUN_PHRASE, bare, category
from gramarye.exchange.banks.combinators import Step, binary_steps, root_steps, unary_steps
from gramarye.exchange.banks.phrase import Phrase
from gramarye.exchange.banks.recategorisation import recategorised
from gramarye.exchange.banks.reduction import Placed, Underivable, reduce_to
from gramarye.grammar.category import Category, S, Under
from gramarye.render.text import listed

#: The work allowed for one sentence.
SEARCH_STEPS = 3 * MILLION
#: A sentence of more words than this is long.
_LONG = 25
#: In the beam, a phrase costs at most this more than the cheapest one over the same words.
_BEAM_WIDTH = 13
#: And it costs at most this, and so much for each of its words: a narrow beam, then a wider one.
_BEAM_ALLOWANCE, _BEAM_RATES = 20, (1, 3)
#: The punctuation that may stand for a conjunction.
_COMMAS = frozenset(",;:")
_COMPOSITIONS = phrase.COMPOSITION, phrase.CROSSED_COMPOSITION


def derived(labels: Sequence[str]) -> Placed:
    """An AB derivation for a sentence with these categories, or :class:`Underivable`."""
    words = [Phrase(found, place=at) for at, text in enumerate(labels) if (found := category(text))]
    if plain := _by_application(words):
        return plain
    commas = {
        position: Phrase(CONJUNCTION, place=word.place - 1)
        for position, word in enumerate(words)
        if position and labels[word.place - 1] in _COMMAS
    }
    root = within_budget(SEARCH_STEPS, lambda: _searched(words, commas))
    if root is None:
        raise Underivable(f"the search for a derivation passed its limit of {SEARCH_STEPS:,} steps")
    places, reduction = recategorised(root.phrase)
    return Placed(places, reduction._replace(ambiguous=root.ambiguous))


def _by_application(words: Sequence[Phrase]) -> Placed | None:
    """The derivation in which nothing changes but as few one-word nouns as can be."""
    own = [bare(word.category) for word in words]
    reduction = reduce_to(S, [[NOUN, NOUN_PHRASE] if each is NOUN else [each] for each in own])
    if reduction is None:
        return None
    changed = sum(old is not new for old, new in zip(own, reduction.items, strict=True))
    reduction = reduction._replace(rules=(phrase.BARE_NOUN,) * changed)
    return Placed(tuple(word.place for word in words), reduction)


class _Item(NamedTuple):
    """A phrase over the words from ``start`` to ``end``, and whether another is as cheap."""

    phrase: Phrase
    start: int
    end: int
    cost: int
    ambiguous: bool = False


def _searched(words: Sequence[Phrase], commas: dict[int, Phrase]) -> _Item:
    for rate in _BEAM_RATES if len(words) > _LONG else ():
        with suppress(Underivable):
            return _Search(words, commas, rate).cheapest()
    return _Search(words, commas, None).cheapest()


#: Items with the same span and category can stand for each other, unless just one is a conjunct.
_Key = tuple[int, int, Category, bool]


class _Search:
    """The chart and the agenda of one sentence.

    ``commas`` has those before a word, by position. ``rate`` is the beam's, if there is one.
    """

    def __init__(
        self, words: Sequence[Phrase], commas: dict[int, Phrase], rate: int | None
    ) -> None:
        self.length, self.commas, self.rate = len(words), commas, rate
        #: The least cost so far of each span, for the beam.
        self.least: dict[tuple[int, int], int] = {}
        self.best: dict[_Key, _Item] = {}
        self.agenda: list[tuple[int, int, int, _Key]] = []
        self.order = count()
        #: The finished items, by the position where they start and where they end.
        self.starting: list[list[_Item]] = [[] for _ in range(self.length + 1)]
        self.ending: list[list[_Item]] = [[] for _ in range(self.length + 1)]
        for at, word in enumerate(words):
            self._offer(_Item(word, at, at + 1, 0))

    def cheapest(self) -> _Item:
        """The cheapest ``S`` over all the words."""
        while self.agenda:
            cost, length, _, key = heapq.heappop(self.agenda)
            item = self.best[key]
            if item.cost < cost:
                continue
            if length == self.length and bare(item.phrase.category) is S:
                return item
            before, after = self.ending[item.start], self.starting[item.end]
            spend(10 + len(before) + len(after))
            for left in before:
                self._join(left, item)
            for right in after:
                self._join(item, right)
            self.starting[item.start].append(item)
            if not _is_conjunct(item.phrase):
                self.ending[item.end].append(item)
                self._change(item)
        raise Underivable(self._cause())

    def _offer(self, item: _Item) -> None:
        spend(3)
        if self.rate and not self._in_beam(item, self.rate):
            return
        key = item.start, item.end, item.phrase.category, _is_conjunct(item.phrase)
        rival = self.best.get(key)
        if rival is None or item.cost < rival.cost:
            self.best[key] = item
            # At one cost the shorter come first, so an item knows of its ties before it is used.
            heapq.heappush(self.agenda, (item.cost, item.end - item.start, next(self.order), key))
        elif item.cost == rival.cost:
            self.best[key] = rival._replace(ambiguous=True)

    def _in_beam(self, item: _Item, rate: int) -> bool:
        span, length = (item.start, item.end), item.end - item.start
        least = self.least[span] = min(self.least.get(span, item.cost), item.cost)
        highest = min(least + _BEAM_WIDTH, _BEAM_ALLOWANCE + rate * length)
        return item.cost <= highest or length == self.length

    def _join(self, left: _Item, right: _Item) -> None:
        first, second = left.phrase, right.phrase
        if _is_conjunct(first):
            return
        parts = first, second
        made = [
            (Phrase(step.category, step.rule, parts, step.functor), _cost(step, parts))
            for step in binary_steps(first.category, second.category)
            if not _is_conjunct(second) or (step.rule == phrase.APPLICATION and step.functor)
        ]
        if first.category is CONJUNCTION and not _is_conjunct(second):
            made.append((_conjunct(first, second), combinators.CONJUNCTION_COST))
        for joined, cost in made:
            cost += left.cost + right.cost
            self._offer(
                _Item(joined, left.start, right.end, cost, left.ambiguous or right.ambiguous)
            )

    def _change(self, item: _Item) -> None:
        """Apply the rules that take one phrase."""
        old, length = item.phrase, item.end - item.start
        steps = list(unary_steps(old.category, one_word=length == 1))
        if old.rule in (phrase.TYPE_CHANGING, phrase.TURNED_MODIFIER):
            steps.clear()
        elif length == self.length:
            steps += root_steps(old.category)
        for step in steps:
            new = Phrase(step.category, step.rule, (old,))
            self._offer(item._replace(phrase=new, cost=item.cost + step.cost))
        if comma := self.commas.get(item.start):
            new = _conjunct(comma, old)
            self._offer(item._replace(phrase=new, cost=item.cost + combinators.COMMA_COST))

    def _cause(self) -> str:
        """Name the fewest phrases that cover the sentence, and of those the cheapest."""
        covers: list[tuple[int, int, list[Category]]] = [(0, 0, [])]
        for items in self.ending[1:]:
            options = []
            for item in items:
                pieces, cost, names = covers[item.start]
                options.append((pieces + 1, cost + item.cost, [*names, bare(item.phrase.category)]))
            covers.append(min(options, key=lambda option: option[:2]))
        names = covers[-1][2]
        if len(names) == 1:
            return f"it reduces to {names[0]}, which is no sentence"
        return f"no rule joins its phrases {listed(names, most=6)}"


def _cost(step: Step, parts: tuple[Phrase, Phrase]) -> int:
    chained = step.rule in _COMPOSITIONS and parts[step.functor].rule in _COMPOSITIONS
    return step.cost + combinators.CHAINING_COST * chained


def _conjunct(conjunction: Phrase, joined: Phrase) -> Phrase:
    modifier = Under(joined.category, joined.category)
    return Phrase(modifier, phrase.COORDINATION, (conjunction, joined))


def _is_conjunct(candidate: Phrase) -> bool:
    """Whether it is a conjunction with its right conjunct, which only a left one can join."""
    return candidate.rule == phrase.COORDINATION
