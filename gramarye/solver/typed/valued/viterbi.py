"""The cheapest categories for the words of one typed sentence, by Viterbi's algorithm.

A type with n slashes has 2^n categories, so they are not listed. They are asked for from the top:

    cost(word, c)   = what the word charges for c
    cost(phrase, c) = min over its steps, and candidates a for the argument, of
                      cost(functor, slash a c) + cost(argument, a)

The candidates are the likeliest category of the argument's type, the parts of c, and the parts of
the categories that the sentence's words have already. Only the last are needed for a sentence that
a lexicon derives, so that test is exact.
"""

import math
from functools import cache
from typing import NamedTuple

from gramarye.base.budget import spend
from gramarye.encodings.typed.equations import BACKWARD, Values
from gramarye.grammar.types import TRUTH, Type
from gramarye.solver.typed.valued.prior import CategoryPrior

#: What each step down a word's list of categories costs, so that the commoner one wins a tie.
_RANK = 0.01
#: What a word that modifies the words before it pays for each, so that it attaches low in a tie.
_REACH = 1e-4
#: The most categories that are asked of one phrase. Only a type with many arguments has more.
_ASKED = 100


class Offer(NamedTuple):
    """A word's categories, and what it charges for another beyond that one's prior."""

    categories: tuple[Values, ...]
    surcharge: float


class Reading(NamedTuple):
    """A category for each word, and each step's slash, functor and argument, bottom up.

    A functor or argument is the position of its head word.
    """

    categories: tuple[Values, ...]
    steps: tuple[tuple[int, int, int], ...]


#: One way to give a phrase a category: a step, and the categories of its functor and argument.
_Way = tuple[int, int, int, Values, Values]


class Reader:
    """A parser for one prior. Sentences with the same types and offers are read only once."""

    def __init__(self, prior: CategoryPrior) -> None:
        self.pretreatment = prior.pretreatment
        self.listed = (
            None if prior.problem.setting.categories is None else prior.problem.variables.listed
        )
        self.prior = prior
        self.read = cache(self._read)

    def _read(self, types: tuple[Type, ...], offers: tuple[Offer, ...]) -> Reading | None:
        """The cheapest reading, or None if the offers allow none."""
        phrases = self.pretreatment.skeleton(types)
        if not phrases:
            return None
        goal = (self.pretreatment.axiom,) * self.pretreatment.size(TRUTH)
        asked = self._ask(types, offers, goal)
        costs: list[dict[Values, float]] = []
        chosen: list[dict[Values, _Way]] = []
        widths: list[int] = []
        for (type_, position, steps), wanted in zip(phrases, asked, strict=True):
            widths.append(widths[steps[0][1]] + widths[steps[0][2]] if steps else 1)
            cheapest: dict[Values, float] = {}
            chosen.append({})
            for category, ways in wanted.items():
                least = math.inf
                if position is not None:
                    least = self._charge(type_, offers[position], category)
                for way in ways:
                    slash, functor, argument, head, taken = way
                    cost = costs[functor][head] + costs[argument][taken]
                    if (
                        slash == BACKWARD
                        and widths[functor] == 1
                        and phrases[argument].type is type_
                    ):
                        cost += _REACH * widths[argument]
                    if cost < least - 1e-9:
                        least, chosen[-1][category] = cost, way
                cheapest[category] = least
            costs.append(cheapest)
        return None if costs[-1][goal] == math.inf else self._unpacked(types, chosen, goal)

    def _charge(self, type_: Type, offer: Offer, category: Values) -> float:
        if not category:
            return 0.0
        if category in offer.categories:
            return _RANK * offer.categories.index(category)
        if self.listed is not None and category not in self.listed.get(type_, ()):
            return math.inf
        return offer.surcharge + self.prior.cost(type_, category)

    def _ask(
        self, types: tuple[Type, ...], offers: tuple[Offer, ...], goal: Values
    ) -> list[dict[Values, list[_Way]]]:
        """The categories that are asked of each phrase, with the ways to give it each."""
        phrases, parts = self.pretreatment.skeleton(types), self.pretreatment.parts
        offered: dict[Type, dict[Values, None]] = {}
        for type_, offer in zip(types, offers, strict=True):
            listed = (
                self.listed.get(type_, ()) if self.listed and offer.surcharge < math.inf else ()
            )
            for category in (*offer.categories, *listed):
                for part_type, some in parts(type_, category).items():
                    offered.setdefault(part_type, {}).update(some)
        is_open = any(offer.surcharge < math.inf for offer in offers)
        asked: list[dict[Values, list[_Way]]] = [{} for _ in phrases]
        asked[-1][goal] = []
        for (type_, _, steps), wanted in zip(reversed(phrases), reversed(asked), strict=True):
            for slash, functor, argument in steps:
                taken_type = phrases[argument].type
                usual = {self.prior.likeliest(taken_type): None, **offered.get(taken_type, {})}
                spend(2 * len(wanted) * len(usual))
                for category, ways in wanted.items():
                    own = parts(type_, category).get(taken_type) if is_open else None
                    for taken in usual | own if own else usual:
                        head = (slash, *taken, *category)
                        if self._may_ask(asked[functor], head, offered, phrases[functor].type):
                            asked[functor].setdefault(head, [])
                            asked[argument].setdefault(taken, [])
                            ways.append((slash, functor, argument, head, taken))
        return asked

    @staticmethod
    def _may_ask(
        asked: dict[Values, list[_Way]],
        category: Values,
        offered: dict[Type, dict[Values, None]],
        type_: Type,
    ) -> bool:
        return len(asked) < _ASKED or category in asked or category in offered.get(type_, ())

    def _unpacked(
        self, types: tuple[Type, ...], chosen: list[dict[Values, _Way]], goal: Values
    ) -> Reading:
        phrases = self.pretreatment.skeleton(types)
        categories: list[Values] = [()] * len(types)
        used = [(len(phrases) - 1, goal)]
        for number, category in used:
            if way := chosen[number].get(category):
                used += (way[1], way[3]), (way[2], way[4])
        heads: dict[int, int] = {}
        steps = []
        for number, category in reversed(used):
            if (position := phrases[number].position) is not None:
                heads[number], categories[position] = position, category
            else:
                slash, functor, argument, _, _ = chosen[number][category]
                heads[number] = heads[functor]
                steps.append((slash, heads[functor], heads[argument]))
        return Reading(tuple(categories), tuple(steps))
