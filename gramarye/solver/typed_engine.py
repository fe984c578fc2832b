"""The further questions of typed learning, and engines that solve a corpus part by part."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import islice, product

from gramarye.base.errors import Unknown
from gramarye.base.progress import task, track
from gramarye.encodings.equations import SLASHES, Substitution, common, holds, merged, projected
from gramarye.encodings.forest import Constraint
from gramarye.encodings.parts import Part, Reduced, propagate, split
from gramarye.encodings.typed import TypedProblem
from gramarye.solver.counting import count_assignments
from gramarye.solver.engine import Engine, tally

#: An engine lists the assignments of a part this small to count them; a larger one is split.
_LISTED_VARIABLES = 6
#: The most hypotheses of one part that are listed for a count, and their constraints in all.
_LISTED_HYPOTHESES, _LISTED_PARSES = 5000, 100_000


class TypedEngine(Engine[TypedProblem, Substitution]):
    """An engine for typed corpora."""

    @abstractmethod
    def assignments(self) -> Iterator[Substitution]:
        """Each way to give every variable a slash that derives the corpus."""

    def count_assignments(self) -> int:
        """How many assignments there are."""
        return tally(self.assignments())

    @cached_property
    def agreed(self) -> Substitution:
        """In a problem with a solution: the equations of every hypothesis."""
        return reduce(common, self.solutions(True))

    @cached_property
    def forced(self) -> Substitution:
        """Those of the agreed equations that give a slash."""
        return {variable: term for variable, term in self.agreed.items() if term in SLASHES}


def subsumes(general: Substitution, instance: Substitution) -> bool:
    """Whether the second hypothesis is an instance of the first."""
    return holds(general.items(), instance)


class PartwiseEngine(TypedEngine):
    """Solves the independent parts that propagation leaves, and multiplies their answers."""

    def __init__(self, problem: TypedProblem, seed: int = 0) -> None:
        super().__init__(problem, seed)
        #: The counts of the parts met so far.
        self.counts: dict[Hashable, int] = {}
        self._before: tuple[Reduced, int] | None = None

    @abstractmethod
    def model(self) -> Substitution | None:
        """Any instance of a hypothesis, for a problem in which propagation finds no conflict."""

    @abstractmethod
    def hypotheses_of(self, part: Part, most_general: bool) -> Iterator[Substitution]:
        """Each hypothesis of a part once."""

    @abstractmethod
    def assignments_of(self, part: Part) -> Iterator[Substitution]:
        """Each assignment of a part's variables once."""

    @abstractmethod
    def assignment_of(self, parts: Sequence[Part]) -> Substitution | None:
        """One assignment of the variables of all these parts."""

    def least_of(self, parts: Sequence[Part]) -> Substitution:
        """A most general hypothesis of parts in which no two parses contradict each other."""
        return merged(next(self.hypotheses_of(part, True)) for part in parts)

    @cached_property
    def reduced(self) -> Reduced | None:
        """The constraints on hypotheses, propagated."""
        with task("Propagating"):
            if self._before is None:
                return propagate(Part.of(self.problem.system()))
            (settled, rest), known = self._before
            new = [
                *self.problem.background(),
                *islice(self.problem.constraints.values(), known, None),
            ]
            filled = (c._replace(terms=tuple([settled.get(t, t) for t in c.terms])) for c in new)
            more = propagate(Part.of([*rest, *filled]))
            return more and Reduced(merged([settled, more.settled]), more.rest)

    def resume(self, earlier: "PartwiseEngine") -> None:
        """Start from what was worked out for the first of this problem's sentences."""
        self.counts = earlier.counts
        reduced = earlier.__dict__.get("reduced")
        self._before = (reduced, len(earlier.problem.constraints)) if reduced else earlier._before

    @cached_property
    def reduced_for_slashes(self) -> Reduced | None:
        """The constraints on assignments, propagated."""
        system = self.problem.slash_system()
        return self.reduced if system == self.problem.system() else propagate(Part.of(system))

    @cached_property
    def first(self) -> Substitution | None:
        with task("Solving"):
            if self.reduced is None or (model := self.model()) is None:
                return None
            return merged([self.reduced.settled, self.generalised(self.reduced.binding(), model)])

    def generalised(self, constraints: Sequence[Constraint], model: Substitution) -> Substitution:
        """A most general hypothesis of which a model is an instance.

        Negative examples can be left aside: what is more general derives no more.
        """
        reduced = propagate(Part.of(c.within(model) for c in constraints if not c.negated))
        assert reduced is not None
        return merged([reduced.settled, self.least_of(split(reduced.binding()))])

    def parts(self, most_general: bool) -> list[Part]:
        """The parts, smallest first."""
        assert self.reduced is not None
        parts = split(self.reduced.binding() if most_general else self.reduced.rest)
        return sorted(parts, key=lambda part: len(part.occurs))

    def solutions(self, most_general: bool) -> Iterator[Substitution]:
        if (first := self.first) is None or self.reduced is None:
            return
        listing = partial(self.hypotheses_of, most_general=most_general)
        for choice in _product(first, self.parts(most_general), listing):
            yield merged([self.reduced.settled, *choice])

    def count(self, most_general: bool) -> int:
        if not self.satisfiable():
            return 0
        total = 1
        for part in track(self.parts(most_general), "Counting"):
            try:
                most = min(_LISTED_HYPOTHESES, _LISTED_PARSES // len(part.constraints))
                total *= tally(self.hypotheses_of(part, most_general), most)
            except Unknown as unknown:
                found = unknown.partial["at_least"]
                assert isinstance(found, int)
                raise Unknown(str(unknown), at_least=total * max(found, 1)) from None
        return total

    def assignments(self) -> Iterator[Substitution]:
        if (reduced := self.reduced_for_slashes) is None:
            return
        parts = split(reduced.binding())
        if (first := self.assignment_of(parts)) is None:
            return
        taken = set(reduced.settled).union(*(part.occurs for part in parts))
        free = [variable for variable in self.problem.owners if variable not in taken]
        for choice in _product(first, parts, self.assignments_of):
            for slashes in product(SLASHES, repeat=len(free)):
                yield merged([reduced.settled, *choice, dict(zip(free, slashes, strict=True))])

    def count_assignments(self) -> int:
        def listed(part: Part) -> int | None:
            return (
                tally(self.assignments_of(part)) if len(part.occurs) <= _LISTED_VARIABLES else None
            )

        return count_assignments(
            self.reduced_for_slashes, len(self.problem.owners), self.counts, listed
        )

    @cached_property
    def agreed(self) -> Substitution:
        assert self.reduced is not None
        parts = track(self.parts(True), "Comparing hypotheses")
        shared = [reduce(common, self.hypotheses_of(part, True)) for part in parts]
        return merged([self.reduced.settled, *shared])


def _product(
    first: Substitution, parts: Sequence[Part], listing: Callable[[Part], Iterator[Substitution]]
) -> Iterator[list[Substitution]]:
    """Every choice of a solution for each part. No part is listed before its turn to change."""
    seen = [[projected(first, part.occurs)] for part in parts]
    streams: dict[int, Iterator[Substitution]] = {}
    digits = [0] * len(parts)
    while True:
        yield [items[digit] for items, digit in zip(seen, digits, strict=True)]
        for place, items in enumerate(seen):
            digits[place] += 1
            if digits[place] == len(items):
                if place not in streams:
                    streams[place] = filter(items[0].__ne__, listing(parts[place]))
                items += islice(streams[place], 1)
            if digits[place] < len(items):
                break
            digits[place] = 0
        else:
            return
