"""What an engine for plain corpora adds to the contract. A solution is a list of terms."""

from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import partial, reduce
from itertools import filterfalse
from typing import Self

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import TermList
from gramarye.solver.completion.answers import Completed
from gramarye.solver.engine import Engine, check_held, most_general_of, tally
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import remembered, used
from gramarye.solver.rigid.agreement import in_common
from gramarye.solver.rigid.candidates import Candidates
from gramarye.solver.rigid.hypothesis import RigidHypothesis
from gramarye.solver.rigid.subsumption import Variants, instance_within, more_general, subsumes

#: The memory for the hypotheses that a listing has given, and for the fingerprint of each.
_HELD_BYTES, _BYTES_EACH = 2_000_000_000, 160
#: The most hypotheses that can be listed, and so counted.
LISTABLE = _HELD_BYTES // _BYTES_EACH


class RigidEngine(Engine):
    """An engine for plain corpora and structures. A new one needs only :meth:`unifiers`."""

    problem: RigidProblem

    def __init__(self, problem: RigidProblem, seed: int = 0, earlier: Self | None = None) -> None:
        """``earlier`` solved the first of these sentences, and its work may be taken over."""
        self.problem = problem
        self.seed = seed

    @abstractmethod
    def unifiers(self) -> Iterable[TermList]:
        """The canonical solution of every choice of parses that has one.

        One may come more than once, and may derive a negative example.
        """

    def unbounded_solutions(self, most_general: bool) -> Iterable[TermList]:
        """Each hypothesis once, whatever its number of subcategories."""
        problem = self.problem
        found = self.distinct(self.unifiers())
        if not most_general:
            return found
        if problem.has_sets:
            return most_general_of(found, partial(subsumes, problem))
        return (each for each in found if more_general(problem, each) is None)

    def distinct(self, unifiers: Iterable[TermList]) -> Iterator[TermList]:
        """Each once, up to renaming, unless it derives a negative example."""
        problem = self.problem
        seen: set[Hashable] = set()
        variants = Variants(problem) if problem.has_sets else None
        for each in unifiers:
            if (key := each.fingerprint()) in seen:
                continue
            seen.add(key)
            if not len(seen) & 1023:
                whole = 2 * each.symbols + _BYTES_EACH if variants else 0
                check_held(len(seen), "the listing", _HELD_BYTES // (_BYTES_EACH + whole))
            if variants and variants.first_of(each) is not each:
                continue
            if not (problem.negatives and problem.derives_negative(each)):
                yield each

    def solutions(self, most_general: bool) -> Iterator[TermList]:
        """Each hypothesis once. No work is done before the first is asked for."""
        found = iter(self.unbounded_solutions(most_general))
        limit = self.problem.setting.max_categories
        yield from self._within(found, limit) if limit else found

    def _within(self, hypotheses: Iterator[TermList], limit: int) -> Iterator[TermList]:
        existing = fitting = False
        for hypothesis in hypotheses:
            existing = True
            used("merging of subcategories")
            if instance_within(self.problem, hypothesis, limit):
                fitting = True
                yield hypothesis
        if existing and not fitting:
            raise Unknown(f"no grammar has at most {limit} subcategories, though a larger one fits")

    @remembered
    def solution(self) -> TermList | None:
        """One hypothesis or, under a bound on subcategories, an instance within it."""
        found = next(self.solutions(False), None)
        limit = self.problem.setting.max_categories
        return instance_within(self.problem, found, limit) if found and limit else found

    @remembered
    def agreed(self) -> TermList:
        """In a consistent problem: the least general pattern of every hypothesis's named slots."""
        problem = self.problem
        # Variants all count, since they differ in which category a word's first occurrence has.
        found: Iterator[TermList] = filterfalse(problem.derives_negative, self.unifiers())
        if limit := problem.setting.max_categories:
            found = self._within(found, limit)
        return reduce(partial(in_common, problem), map(problem.named, found))

    def varied(self) -> Iterator[TermList]:
        """All hypotheses, perhaps with repeats, in an order in which the first few differ much."""
        return self.solutions(False)

    def find_candidates(self, table: Candidates) -> None:
        """In a consistent problem: fill in the categories that each word may have."""
        table.add_all(self.solutions(False))

    def any_solution(self) -> TermList | None:
        """A solution for a search to improve on, so that it may be the quickest to find."""
        return self.solution()

    def plausible(self) -> Completed | None:
        """A completion of the known words, if this engine makes them and soon finds one."""
        return None

    def confirm(self, suggestion: TermList) -> None:
        """Check in this engine's own way a hypothesis that another search has found."""

    def only(self, lines: Collection[int]) -> Self:
        return type(self)(self.problem.only(lines), self.seed)

    def is_consistent(self) -> bool:
        return self.solution() is not None

    def hypothesis(self) -> Hypothesis | None:
        found = self.solution()
        return None if found is None else RigidHypothesis(self.problem, found)

    def hypotheses(self, most_general: bool) -> Iterator[Hypothesis]:
        return map(partial(RigidHypothesis, self.problem), self.solutions(most_general))

    def count(self, most_general: bool) -> int:
        return tally(self.solutions(most_general))
