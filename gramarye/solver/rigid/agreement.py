"""What all hypotheses of a plain space agree on: their least general generalisation.

It is found by widening a pattern with each hypothesis that is no instance of it. A search for such
a hypothesis can leave a branch as soon as that is an instance, since all below it are too.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from gramarye.base.budget import spend, within_budget
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import TermList, variables_from
from gramarye.solver.rigid.depth_first import DepthFirstSearch

#: The steps of the first search, and how many searches that widen nothing are tried.
_FIRST_STEPS, _ATTEMPTS = 100_000, 6


def in_common(problem: RigidProblem, a: TermList, b: TermList) -> TermList:
    """What two hypotheses share, with the initial variables' names where they remain."""
    initial = problem.initial_named
    pattern = a.generalised(b, variables_from(problem.initial.first_fresh))
    renamed = initial.unified(zip(initial, pattern, strict=True))
    assert renamed is not None
    return problem.canonical(renamed)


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
        """Widen it by depth-first searches. True if one ended, so that it covers the space."""
        problem, search = self.problem, DepthFirstSearch(self.problem)
        attempts = 0
        while attempts < _ATTEMPTS:
            before = self.pattern
            focus = [problem.words[slot] for slot in problem.spread(before).constrained()]
            reordered = search.reordered(focus, self._random)
            if within_budget(_FIRST_STEPS << attempts, partial(self._to_the_end, reordered)):
                return True
            attempts += self.pattern == before
        return False

    def _to_the_end(self, search: DepthFirstSearch) -> bool:
        for hypothesis in search.unifiers(prune=lambda _, each: self._covers(each)):
            if not self._covers(hypothesis) and not self.problem.derives_negative(hypothesis):
                self._confirm(hypothesis)
                self.take(hypothesis)
        return True

    def _covers(self, hypothesis: TermList) -> bool:
        spend(3 + self.pattern.symbols // 5)
        return self.pattern.match(self.problem.named(hypothesis)) is not None
