"""The further questions of rigid and k-valued learning. A solution is a coded state."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from itertools import count

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid import RigidProblem
from gramarye.grammar import unify as coded
from gramarye.solver import rigid_order
from gramarye.solver.engine import Engine, check_held, most_general_of


class RigidEngine(Engine[RigidProblem, str]):
    """An engine for plain corpora and structures."""

    @abstractmethod
    def states(self) -> Iterable[str]:
        """The hypothesis of every choice of parses that has one. It may come more than once."""

    def candidates(self, most_general: bool) -> Iterable[str]:
        """The hypotheses that are asked for, perhaps repeated."""
        problem = self.problem
        states = self.distinct(self.states())
        if not most_general:
            return states
        if problem.has_sets:
            return most_general_of(states, lambda a, b: rigid_order.subsumes(problem, a, b))
        return (state for state in states if rigid_order.more_general(problem, state) is None)

    def distinct(self, states: Iterable[str]) -> Iterator[str]:
        """Each state once, up to renaming, unless it derives a negative example."""
        problem = self.problem
        seen: set[str] = set()
        alike: dict[object, list[str]] = {}
        for state in states:
            if state in seen:
                continue
            seen.add(state)
            if not len(seen) & 1023:
                check_held(len(seen), self.name, 2_000_000_000 // (len(state) + 200))
            if problem.has_sets:
                others = alike.setdefault(rigid_order.outline(problem, state), [])
                if any(rigid_order.are_variants(problem, state, other) for other in others):
                    continue
                others.append(state)
            if not (problem.negatives and problem.derives_negative(state)):
                yield state

    def solutions(self, most_general: bool) -> Iterator[str]:
        found = iter(self.candidates(most_general))
        limit = self.problem.setting.max_categories
        return self._within(found, limit) if limit else found

    def _within(self, states: Iterator[str], limit: int) -> Iterator[str]:
        existing = fitting = False
        for state in states:
            existing = True
            if rigid_order.instance_within(self.problem, state, limit):
                fitting = True
                yield state
        if existing and not fitting:
            raise Unknown(f"no grammar has at most {limit} subcategories, though a larger one fits")

    @cached_property
    def first(self) -> str | None:
        """One solution, which need not be most general."""
        state = next(self.solutions(False), None)
        limit = self.problem.setting.max_categories
        return rigid_order.instance_within(self.problem, state, limit) if state and limit else state

    @cached_property
    def agreed(self) -> str:
        """In a problem with a solution: the least general pattern of every one's named slots."""
        problem = self.problem
        limited = problem.setting.max_categories
        states = self.solutions(False) if limited else self.states()
        named = (problem.named(state) for state in states if not problem.derives_negative(state))
        return reduce(self.generalised, named)

    def generalised(self, a: str, b: str) -> str:
        """What two states have in common, with the initial variables' names where they remain."""
        problem = self.problem
        initial = problem.initial_named
        pattern = coded.generalise(a, b, map(coded.variable, count(problem.fresh(initial))))
        renamed = coded.unify(initial, initial, pattern)
        assert renamed is not None
        return problem.canonical(renamed)
