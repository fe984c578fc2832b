"""The default engine for plain corpora: Z3 where a search needs it, and otherwise no solver."""

from collections.abc import Iterable, Iterator

from gramarye.base.budget import within_budget
from gramarye.encodings.rigid.smt import count_applications
from gramarye.grammar.terms import TermList
from gramarye.solver.method import remembered
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.z3_engine import RigidZ3

#: The applications up to which depth-first search is tried, and its steps to a first hypothesis.
_MEDIUM, _TRIAL_STEPS = 50_000, 600_000


class RigidAuto(RigidZ3):
    """The Z3 engine, except that it trusts the chart, and lists depth first where that is quick."""

    def confirmed(self, grammar: GroundGrammar | None) -> GroundGrammar | None:
        return grammar

    @remembered
    def _suits_depth_first(self) -> bool:
        """Whether depth-first search soon finds a hypothesis, or that there is none."""

        def trial() -> bool:
            next(self.distinct(DepthFirstSearch(self.problem).unifiers()), None)
            return True

        small_enough = count_applications(self.problem) <= _MEDIUM
        return small_enough and bool(within_budget(_TRIAL_STEPS, trial))

    def unifiers(self) -> Iterator[TermList]:
        if self._suits_depth_first():
            return DepthFirstSearch(self.problem).unifiers()
        return super().unifiers()

    def unbounded_solutions(self, most_general: bool) -> Iterable[TermList]:
        # In a large rigid space few hypotheses are most general, and Z3 goes straight to those.
        too_many = most_general and not self.problem.has_sets and not self.is_small
        if not too_many and self._suits_depth_first():
            return RigidEngine.unbounded_solutions(self, most_general)
        return super().unbounded_solutions(most_general)
