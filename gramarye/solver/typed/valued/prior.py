r"""How likely each category of a type is, given the entries of a lexicon.

The entries of each type are draws from a Dirichlet process, whose base builds a category from
likely parts and favours modifiers (Baldridge 2008):

    P(c | type)     = (entries with c + base(c)) / (entries of the type + 1)
    base(slash A B) = P(slash | type) * P(A | its type) * P(B | its type, A)

Types cannot tell ``(A\S)/A`` from ``A\(S/A)``, so the two are counted as one. A penalty then
makes the first the likelier: the argument on the right is taken first.
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

from gramarye.encodings.typed.equations import BACKWARD, FORWARD, SLASHES, Values
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.skeleton import Skeleton
from gramarye.grammar.types import Function, Type

#: The chance that a function from a type to itself gives the category that it takes.
_MODIFIER = 0.95
#: The nats added for each argument on the left that is taken before one on the right.
_LEFT_FIRST = 3.0


def slash_votes(skeletons: Iterable[Skeleton]) -> Counter[tuple[Type, int]]:
    """For each type and slash, the phrases that can be a functor with that slash alone."""
    votes: Counter[tuple[Type, int]] = Counter()
    for phrases in skeletons:
        uses = {(functor, slash) for phrase in phrases for slash, functor, _ in phrase.steps}
        for functor, slash in uses:
            if (functor, FORWARD + BACKWARD - slash) not in uses:
                votes[phrases[functor].type, slash] += 1
    return votes


class CategoryPrior:
    """The cost in nats of giving a category to one more word of its type."""

    def __init__(
        self,
        problem: TypedProblem,
        votes: Counter[tuple[Type, int]],
        entries: Iterable[tuple[Type, Values]] = (),
    ) -> None:
        self.problem = problem
        self.pretreatment = problem.pretreatment
        self.votes = votes
        self.cost = cache(self._cost)
        self.likeliest = cache(self._likeliest)
        self.right_first = cache(self._right_first)
        self._log_chance = cache(self._log_chance_of)
        self.counts: dict[Type, Counter[Values]] = {}
        for type_, category in entries:
            self.counts.setdefault(type_, Counter())[self.right_first(type_, category)[0]] += 1

    def _cost(self, type_: Type, category: Values) -> float:
        normal, swaps = self.right_first(type_, category)
        return _LEFT_FIRST * swaps - self._log_chance(type_, normal)

    def _likeliest(self, type_: Type) -> Values:
        """The category that a part of this type gets where nothing asks for another."""
        options = list(self.counts.get(type_, ()))
        if isinstance(type_, Function):
            parts = self.likeliest(type_.argument) + self.likeliest(type_.result)
            options += [self.right_first(type_, (s, *parts))[0] for s in self.problem.slashes]
        elif self.pretreatment.size(type_):
            variables = self.problem.variables
            options.append((variables.constants[variables.names[type_][0]],))
        return min(options, key=lambda category: self.cost(type_, category), default=())

    def _log_chance_of(self, type_: Type, category: Values) -> float:
        if not category:
            return 0.0
        counts = self.counts.get(type_, Counter())
        base = self._log_base(type_, category)
        drawn = math.log(counts[category] + math.exp(base)) if counts[category] else base
        return drawn - math.log(counts.total() + 1)

    def _log_base(self, type_: Type, category: Values) -> float:
        if not isinstance(type_, Function) or category[0] not in SLASHES:
            return math.log(0.5)
        argument, result = self.pretreatment.sides(type_, category)
        votes = self.votes[type_, FORWARD] + self.votes[type_, BACKWARD]
        slash = math.log((self.votes[type_, category[0]] + 1) / (votes + 2))
        given = self._log_chance(type_.result, result)
        if type_.argument is type_.result:
            given += math.log(1 - _MODIFIER)
            if result == argument:
                given = math.log(_MODIFIER + math.exp(given))
        return slash + self._log_chance(type_.argument, argument) + given

    def _right_first(self, type_: Type, category: Values) -> tuple[Values, int]:
        """The category that takes arguments of one type on the right first, and the swaps to it."""
        if not isinstance(type_, Function) or category[0] not in SLASHES:
            return category, 0
        sides = self.pretreatment.sides
        argument, result = sides(type_, category)
        argument, inside = self.right_first(type_.argument, argument)
        result, after = self.right_first(type_.result, result)
        then = type_.result
        is_left_first = category[0] == BACKWARD and result[:1] == (FORWARD,)
        if is_left_first and isinstance(then, Function) and then.argument is type_.argument:
            second, rest = sides(then, result)
            result, more = self.right_first(then, (BACKWARD, *argument, *rest))
            return (FORWARD, *second, *result), inside + after + more + 1
        return (category[0], *argument, *result), inside + after
