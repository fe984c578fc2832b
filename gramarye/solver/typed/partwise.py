"""Engines that solve the independent parts left by propagation, and multiply their answers."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice, product
from typing import NamedTuple, Self

from gramarye.base.budget import spend
from gramarye.base.errors import Unknown
from gramarye.base.progress import task, track
from gramarye.encodings.typed.equations import (
    SLASHES,
    Equation,
    Substitution,
    common,
    merged,
    projected,
)
from gramarye.encodings.typed.forest import Constraint
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.solver.answers import LowerBound
from gramarye.solver.engine import tally
from gramarye.solver.method import remembered, used
from gramarye.solver.typed.counting import AssignmentCounter, PartCounts
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.propagation import Part, Reduced, propagate, split

#: An engine lists the assignments of a part this small to count them; a larger one is split.
_LISTED_VARIABLES = 6
#: The most hypotheses of one part that are listed for a count, and their constraints in all.
_LISTED_HYPOTHESES, _LISTED_PARSES = 5000, 100_000

#: Distinct constraints, each with the lines of the sentences that come to it.
Sources = dict[Constraint, list[int]]


class _Progress(NamedTuple):
    """What propagation made of the first so many sentences."""

    sentences: int
    settled: Substitution
    sources: Sources


class PartwiseEngine(TypedEngine):
    """An engine that needs only to solve one part at a time."""

    def __init__(self, problem: TypedProblem, seed: int = 0, earlier: Self | None = None) -> None:
        super().__init__(problem, seed)
        self._counts: PartCounts = earlier._counts if earlier else {}
        self._progress: _Progress = earlier._progress if earlier else _Progress(0, {}, {})

    @abstractmethod
    def model(self) -> Substitution | None:
        """Any instance of a hypothesis, or None if there is none."""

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

    def count_small(self, part: Part) -> int | None:
        """The assignments of a part that is small enough to list them."""
        return tally(self.assignments_of(part)) if len(part.occurs) <= _LISTED_VARIABLES else None

    def propagate(self, part: Part, equation: Equation | None = None) -> Reduced | None:
        """The propagation that a result depends on. An engine may prove each step."""
        return propagate(part, equation)

    @remembered
    def reduced(self) -> Reduced | None:
        """The constraints on hypotheses, propagated. Only new sentences cost anything."""
        used("propagation")
        done, settled, sources = self._progress
        new: list[tuple[Constraint, list[int]]] = [(each, []) for each in self.problem.background()]
        new += [(c, [line]) for line, c in islice(self.problem.constraints.items(), done, None)]
        if settled:
            new = [(_under(settled, constraint), lines) for constraint, lines in new]
        sources = _gathered([*sources.items(), *new])
        with task("Propagating"):
            found = self.propagate(Part.of(sources))
        if found is None:
            return None
        lines = list(sources.values())
        sources = _gathered(zip(found.rest, (lines[at] for at in found.origins), strict=True))
        settled = merged([settled, found.settled]) if settled else found.settled
        self._progress = _Progress(len(self.problem.constraints), settled, sources)
        return found._replace(settled=settled)

    def consistent_reduction(self) -> Reduced:
        """The same, in a problem that has a hypothesis."""
        reduced = self.reduced()
        assert reduced is not None
        return reduced

    def lines_of(self, constraints: Iterable[Constraint]) -> Iterator[int]:
        """The lines of the sentences of which propagation left these constraints."""
        return (line for each in constraints for line in self._progress.sources.get(each, ()))

    @remembered
    def reduced_for_slashes(self) -> Reduced | None:
        """The constraints on assignments, propagated."""
        system = self.problem.slash_system()
        used("propagation")
        return (
            self.reduced() if system == self.problem.system() else self.propagate(Part.of(system))
        )

    def parts(self, most_general: bool) -> list[Part]:
        """The parts, smallest first."""
        reduced = self.consistent_reduction()
        parts = (
            split(reduced.binding()) if most_general else map(self._repeated, split(reduced.rest))
        )
        return sorted(parts, key=lambda part: len(part.occurs))

    def _repeated(self, part: Part) -> Part:
        """A part with a constraint for each sentence, since equal ones may choose different parses.

        A copy matters only if it adds an equation, so there need be no more copies than variables.
        """
        constraints: list[Constraint] = []
        for each in part.constraints:
            copies = min(len(self._progress.sources[each]), len(each.terms))
            constraints += [each] * (1 if each.negated else max(1, copies))
        return part._replace(constraints=constraints)

    @remembered
    def solution(self) -> Substitution | None:
        with task("Solving"):
            model = self.model()
            return None if model is None else self.hypothesis_over(model)

    def hypothesis_over(self, model: Substitution) -> Substitution:
        """A most general hypothesis of which a model of the whole problem is an instance."""
        reduced = self.consistent_reduction()
        return merged([reduced.settled, self.generalised(reduced.binding(), model)])

    def generalised(self, constraints: Sequence[Constraint], model: Substitution) -> Substitution:
        """The same for some constraints. What is more general derives no more negative examples."""
        reduced = propagate(Part.of(c.within(model) for c in constraints if not c.negated))
        assert reduced is not None
        return merged([reduced.settled, self.least_of(split(reduced.binding()))])

    def solutions(self, most_general: bool) -> Iterator[Substitution]:
        if (first := self.solution()) is None:
            return
        settled = self.consistent_reduction().settled
        listing = partial(self.hypotheses_of, most_general=most_general)
        for choice in _lazy_product(first, self.parts(most_general), listing):
            spend(len(first))
            yield merged([settled, *choice])

    def count(self, most_general: bool) -> int:
        if not self.is_consistent():
            return 0
        total = 1
        for part in track(self.parts(most_general), "Counting"):
            try:
                most = min(_LISTED_HYPOTHESES, _LISTED_PARSES // len(part.constraints))
                total *= tally(self.hypotheses_of(part, most_general), most)
            except Unknown as unknown:
                listed = unknown.partial.at_least if isinstance(unknown.partial, LowerBound) else 1
                unknown.partial = LowerBound(total * max(listed, 1))
                raise
        return total

    def assignments(self) -> Iterator[Substitution]:
        if (reduced := self.reduced_for_slashes()) is None:
            return
        parts = split(reduced.binding())
        if (first := self.assignment_of(parts)) is None:
            return
        taken = set(reduced.settled).union(*(part.occurs for part in parts))
        free = [variable for variable in self.problem.owners if variable not in taken]
        for choice in _lazy_product(first, parts, self.assignments_of):
            for slashes in product(SLASHES, repeat=len(free)):
                yield merged([reduced.settled, *choice, dict(zip(free, slashes, strict=True))])

    def count_assignments(self) -> int:
        if (reduced := self.reduced_for_slashes()) is None:
            return 0
        counter = AssignmentCounter(self._counts, self.propagate, self.count_small)
        return counter.count(reduced, len(self.problem.owners))

    @remembered
    def agreed(self) -> Substitution:
        parts = track(self.parts(True), "Comparing hypotheses")
        shared = [reduce(common, self.hypotheses_of(part, True)) for part in parts]
        return merged([self.consistent_reduction().settled, *shared])


def _under(settled: Substitution, constraint: Constraint) -> Constraint:
    return constraint._replace(terms=tuple([settled.get(t, t) for t in constraint.terms]))


def _gathered(pairs: Iterable[tuple[Constraint, list[int]]]) -> Sources:
    sources: Sources = {}
    for constraint, lines in pairs:
        sources.setdefault(constraint, []).extend(lines)
    return sources


def _lazy_product(
    first: Substitution, parts: Sequence[Part], listing: Callable[[Part], Iterator[Substitution]]
) -> Iterator[list[Substitution]]:
    """Every choice of a solution for each part, counted through like an odometer.

    It starts from a solution of the whole, and no part is listed before its turn to change.
    """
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
