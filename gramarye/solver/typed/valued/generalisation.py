"""From a draft, in which every slash is chosen, to the hypothesis that its parses need."""

from collections import Counter
from collections.abc import Iterator, Mapping

from gramarye.encodings.typed.equations import SLASHES, Equation, Substitution, Values, merged
from gramarye.encodings.typed.problem import Categories
from gramarye.encodings.typed.slots import Partition
from gramarye.grammar.types import TRUTH, BasicType, Function, Type
from gramarye.solver.typed.hypothesis import Uses
from gramarye.solver.typed.valued.draft import Draft, Entry, Example
from gramarye.solver.typed.valued.viterbi import Reading

#: The type that serves for nouns as well as verbs, and so may stand for a basic category.
_PROPERTY = Function(BasicType("e"), TRUTH)
#: A free slash stays a basic category if it is that of this part of the words of that type.
_BASIC_SHARE = 0.1


class Generalisation:
    """The most general hypothesis with a draft's parses, and its entries for each use."""

    def __init__(self, draft: Draft) -> None:
        self.problem = problem = draft.problem
        self.read = [(e, r) for e, r in zip(draft.examples, draft.readings, strict=True) if r]
        #: The draft's categories, and the variables of each.
        self.drafted = {token: draft.categories(token) or [()] for token in problem.entries}
        self.slots: dict[Entry, range] = {
            (token, category): problem.slot(token, number)
            for token, categories in self.drafted.items()
            for number, category in enumerate(categories)
        }
        equations = [self._parse(example, reading) for example, reading in self.read]
        self.solution: Substitution = merged([*equations, self._given()])

    def _parse(self, example: Example, reading: Reading) -> Iterator[Equation]:
        rest = [range(0)] * len(example.types)
        for at, token in example.tokens:
            rest[at] = self.slots[token, reading.categories[at]]
        root = 0
        for slash, root, argument in reading.steps:
            own, taken = rest[root], rest[argument]
            yield own[0], slash
            yield from zip(own[1:], taken, strict=False)
            rest[root] = own[1 + len(taken) :]
        yield from ((x, self.problem.pretreatment.axiom) for x in rest[root])

    def _given(self) -> Iterator[Equation]:
        problem = self.problem
        for (token, category), own in self.slots.items():
            if problem.setting.categories or category in problem.known_values(token):
                yield from zip(own, category, strict=True)
            yield from problem.assumed_of(token, own)

    def partition(self) -> Partition:
        """Which of its token's categories each word of each sentence has."""
        found = {}
        for example, reading in self.read:
            numbers = [0] * len(example.types)
            for at, token in example.tokens:
                numbers[at] = self.drafted[token].index(reading.categories[at])
            found.update({sentence.line: numbers for sentence in example.sentences})
        return found

    def uses(self) -> Uses:
        """How often the corpus uses each category of each token."""
        found = {token: [0] * len(categories) for token, categories in self.drafted.items()}
        partition = self.partition()
        for sentence in self.problem.positives:
            for token, number in zip(sentence.tokens, partition[sentence.line], strict=True):
                found[token][number] += 1
        return found

    def likeliest(self) -> Categories:
        """The instance in which each free slash is the draft's, but for those of common nouns.

        A few words are likelier to have a common category than one of their own.
        """
        solution = self.solution
        firsts = [own[0] for (token, _), own in self.slots.items() if token[1] is _PROPERTY]
        words = Counter(solution.get(x, x) for x in firsts)
        basic = {x for x, times in words.items() if x >= 0 and times >= _BASIC_SHARE * len(firsts)}
        filled: dict[int, int] = {}
        for (token, category), own in self.slots.items():
            terms = tuple([solution.get(x, x) for x in own])
            if terms and max(terms) >= 0:
                filled.update(self._filled(token[1], terms, category, basic))
        return self.categories(filled)

    def _filled(
        self, type_: Type | None, terms: Values, drafted: Values, basic: set[int]
    ) -> Iterator[Equation]:
        if isinstance(type_, Function) and drafted[0] in SLASHES and terms[0] not in basic:
            sides = self.problem.pretreatment.sides
            yield terms[0], drafted[0]
            parts = (type_.argument, type_.result), sides(type_, terms), sides(type_, drafted)
            for part in zip(*parts, strict=True):
                yield from self._filled(*part, basic)

    def categories(self, filled: Mapping[int, int] | None = None) -> Categories:
        """Each token's categories, with some free variables filled in."""
        found: Categories = {token: [] for token in self.drafted}
        for (token, _), own in self.slots.items():
            terms = [self.solution.get(x, x) for x in own]
            found[token].append(tuple(map(filled.get, terms, terms) if filled else terms))
        return found
