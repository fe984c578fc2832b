"""What all hypotheses of a plain space agree on: their least general generalisation.

It is found by widening a pattern with each hypothesis that is no instance of it. A search for such
a hypothesis can leave a branch as soon as that is an instance, since all below it are too.
The pattern is proved a few words at a time, so that branches end early.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from gramarye.base.budget import spend, within_budget
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import Term, TermList, variables_from, variables_in
from gramarye.solver.rigid.depth_first import DepthFirstSearch

#: The steps of the first search, and how many rounds that widen nothing are tried.
_FIRST_STEPS, _ATTEMPTS = 50_000, 6


def in_common(problem: RigidProblem, a: TermList, b: TermList) -> TermList:
    """What two hypotheses share, with the initial variables' names where they remain."""
    initial = problem.initial_named
    pattern = a.generalised(b, variables_from(problem.initial.first_fresh))
    renamed = initial.unified(zip(initial, pattern, strict=True))
    assert renamed is not None
    return problem.canonical(renamed)


class _Claim(NamedTuple):
    """That in every hypothesis the terms of some slots are an instance of a pattern."""

    slots: tuple[int, ...]
    pattern: TermList


class Widening:
    """A pattern for the named slots of the hypotheses met so far."""

    def __init__(
        self,
        problem: RigidProblem,
        pattern: TermList,
        seed: int,
        confirm: Callable[[TermList], None],
    ) -> None:
        """``confirm`` checks each hypothesis that the search suggests."""
        self.problem, self.pattern = problem, pattern
        self._confirm = confirm
        self._random = Random(seed)

    def take(self, hypothesis: TermList) -> None:
        """Widen the pattern to cover a hypothesis."""
        spend(20 + hypothesis.symbols)
        self.pattern = in_common(self.problem, self.pattern, self.problem.named(hypothesis))

    def search(self) -> bool:
        """Widen it by depth-first searches. True if they prove that it covers the space."""
        search = DepthFirstSearch(self.problem)
        proved: set[_Claim] = set()
        attempts = 0
        while claims := [claim for claim in self._claims() if claim not in proved]:
            if attempts == _ATTEMPTS:
                return False
            before = self.pattern
            for claim in claims:
                if within_budget(_FIRST_STEPS << attempts, partial(self._holds, claim, search)):
                    proved.add(claim)
                if self.pattern != before:
                    break
            attempts += self.pattern == before
        return True

    def _claims(self) -> Iterator[_Claim]:
        """The pattern in pieces: each slot, with the first slots that have its variables."""
        spread = self.problem.spread(self.pattern)
        first: dict[Term, int] = {}
        for slot, term in spread.constrained().items():
            spend(10 + spread.symbols // 20)
            holders = {first.setdefault(name, slot) for name in variables_in(term)}
            slots = tuple(sorted({slot, *holders}))
            yield _Claim(slots, spread.part(slots))

    def _holds(self, claim: _Claim, search: DepthFirstSearch) -> bool:
        """Whether every hypothesis bears a claim out. One that does not widens the pattern."""
        problem = self.problem

        def is_instance(hypothesis: TermList) -> bool:
            spend(10)
            return claim.pattern.match(hypothesis.part(claim.slots)) is not None

        assert problem.start is not None
        if is_instance(problem.start):
            return True
        search = search.reordered([problem.words[slot] for slot in claim.slots], self._random)
        for hypothesis in search.unifiers(prune=lambda _, each: is_instance(each)):
            if not is_instance(hypothesis) and not problem.derives_negative(hypothesis):
                self._confirm(hypothesis)
                self.take(hypothesis)
                return False
        return True
