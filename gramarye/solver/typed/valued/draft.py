"""A draft lexicon: a category for every use of a word, improved by local search.

Drafts only suggest. They keep to what is known, and aim at few entries and likely ones. Bounds,
assumptions and negative examples are for :mod:`gramarye.solver.typed.valued.search` to enforce.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import Values
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.sentence import Sentence, Token
from gramarye.grammar.types import Type
from gramarye.solver.typed.valued.prior import CategoryPrior, slash_votes
from gramarye.solver.typed.valued.viterbi import Offer, Reader, Reading

#: The nats that an extra entry costs: more than any prior, so that fewer entries come first.
EXTRA = 1e6
#: The passes of Viterbi training that fit the prior.
_PASSES = 2
#: An entry that more sentences use than these is not tried for removal.
_MOVED = 50
_NOTHING = Offer((), math.inf)

Entry = tuple[Token, Values]


class Example(NamedTuple):
    """The sentences that differ only in words with no variable, such as those of type ``e``."""

    types: tuple[Type, ...]
    #: The position and token of each word that has variables.
    tokens: tuple[tuple[int, Token], ...]
    sentences: list[Sentence]


def examples_of(problem: TypedProblem, sentences: Iterable[Sentence]) -> list[Example]:
    """The distinct examples, shortest first."""
    size = problem.pretreatment.size
    found: dict[tuple[tuple[Type, ...], tuple[tuple[int, Token], ...]], list[Sentence]] = {}
    for sentence in sentences:
        assert sentence.types is not None
        tokens = tuple([(at, token) for at, token in enumerate(sentence.tokens) if size(token[1])])
        found.setdefault((sentence.types, tokens), []).append(sentence)
    return sorted(
        (Example(*key, alike) for key, alike in found.items()), key=lambda e: len(e.types)
    )


class Draft:
    """A reading of each positive example that has one, and the entries that they use."""

    def __init__(self, problem: TypedProblem) -> None:
        self.problem = problem
        self.examples = examples_of(problem, problem.positives)
        self.readings: list[Reading | None] = [None] * len(self.examples)
        #: For each category of each token, the numbers of the examples that use it.
        self.users: dict[Token, dict[Values, dict[int, None]]] = {}
        #: The entries that are there even if no example uses them.
        self.given = {token: problem.known_values(token) for token in problem.variables.known}
        #: The tokens that can take no further category.
        self.closed: set[Token] = {token for token in self.given if not problem.room(token)}
        shapes = track(dict.fromkeys(each.types for each in self.examples), "Parsing types")
        self._votes = slash_votes(map(problem.pretreatment.skeleton, shapes))
        self.refit()

    # The lexicon.

    def categories(self, token: Token) -> list[Values]:
        """A token's categories: the given ones, and then the others from the commonest down."""
        users = self.users.get(token, {})
        own = sorted(users, key=lambda c: -len(users[c])) if len(users) > 1 else list(users)
        return list(dict.fromkeys([*self.given[token], *own])) if token in self.given else own

    def entries(self) -> list[Entry]:
        """Every token with each of its categories."""
        return [(token, c) for token in self.given | self.users for c in self.categories(token)]

    def extra(self, token: Token) -> int:
        """How many categories a token has beyond its first, or beyond its known ones."""
        free = len(self.problem.variables.known.get(token, ())) or 1
        return max(0, len(self.categories(token)) - free)

    def derives(self, example: Example) -> bool:
        """Whether the entries derive an example."""
        return (
            self.read(example, lambda token: Offer(tuple(self.categories(token)), math.inf))
            is not None
        )

    # Readings.

    def reset(self, readings: Sequence[Reading | None]) -> None:
        """Replace every reading."""
        self.users, self.readings = {}, [None] * len(readings)
        for number, reading in enumerate(readings):
            self.put(number, reading)

    def put(self, number: int, reading: Reading | None) -> None:
        """Replace an example's reading."""
        tokens = self.examples[number].tokens
        spend(len(tokens))
        if old := self.readings[number]:
            for at, token in tokens:
                users, category = self.users[token], old.categories[at]
                # A token that stands twice in the example may have left already.
                users.get(category, {}).pop(number, None)
                if users.get(category) == {}:
                    del users[category]
        self.readings[number] = reading
        for at, token in tokens if reading else ():
            assert reading is not None
            self.users.setdefault(token, {}).setdefault(reading.categories[at], {})[number] = None

    def read(self, example: Example, offer: Callable[[Token], Offer]) -> Reading | None:
        """The cheapest reading, given what each token offers."""
        spend(5 * len(example.types))
        offers = [_NOTHING] * len(example.types)
        for at, token in example.tokens:
            offers[at] = offer(token)
        return self.reader.read(example.types, tuple(offers))

    def reading_of(self, example: Example, categories: Mapping[int, Values]) -> Reading | None:
        """A reading in which the words at these positions have these categories."""
        offers = (Offer((categories.get(at, ()),), math.inf) for at in range(len(example.types)))
        return self.reader.read(example.types, tuple(offers))

    def offer(self, token: Token) -> Offer:
        """A token's entries, and a further one at the price of an extra entry."""
        return self._offer(token, self.categories(token))

    def without_extra(self, token: Token) -> Offer:
        """A token's entries, or any category if it has none."""
        categories = self.categories(token)
        return Offer(tuple(categories), math.inf if categories else 0.0)

    def _offer(self, token: Token, categories: Sequence[Values]) -> Offer:
        surcharge = math.inf if token in self.closed else EXTRA if categories else 0.0
        return Offer(tuple(categories), surcharge)

    # Learning.

    def refit(self) -> None:
        """Fit the prior to the entries."""
        entries = [(type_, category) for (_, type_), category in self.entries() if type_]
        self.prior = CategoryPrior(self.problem, self._votes, entries)
        self.reader = Reader(self.prior)

    def train(self) -> None:
        """Read each example by the prior alone, as if its words were new, and refit the prior."""
        for _ in range(_PASSES):
            for number, example in enumerate(track(self.examples, "Reading sentences")):
                self.put(number, self.read(example, self._as_if_new))
            self.refit()

    def _as_if_new(self, token: Token) -> Offer:
        return self._offer(token, self.given.get(token, ()))

    def improve(
        self, entries: Iterable[Entry], allowed: Callable[[Collection[Token]], bool]
    ) -> bool:
        """Try to do without each of these entries, and say whether the lexicon became cheaper.

        ``allowed`` judges the lexicon after a move that touched some tokens.
        """
        improved = False
        for token, category in track(entries, "Improving the lexicon"):
            numbers = list(self.users.get(token, {}).get(category, ()))
            if 0 < len(numbers) <= _MOVED:
                improved |= self._reread(numbers, allowed)
        return improved

    def _reread(self, numbers: list[int], allowed: Callable[[Collection[Token]], bool]) -> bool:
        """Take some examples out and read them anew. Keep that if it is cheaper."""
        tokens = dict.fromkeys(token for n in numbers for _, token in self.examples[n].tokens)
        before, old = self._cost(tokens), [self.readings[number] for number in numbers]
        for number in numbers:
            self.put(number, None)
        for number in numbers:
            self.put(number, self.read(self.examples[number], self.offer))
        is_whole = all(self.readings[number] for number in numbers)
        if is_whole and self._cost(tokens) < before - 1e-6 and allowed(tokens):
            return True
        for number, reading in zip(numbers, old, strict=True):
            self.put(number, reading)
        return False

    def _cost(self, tokens: Iterable[Token]) -> float:
        cost = self.prior.cost
        return sum(EXTRA + cost(token[1], c) for token in tokens for c in self.categories(token))
