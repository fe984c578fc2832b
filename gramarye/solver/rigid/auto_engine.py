"""The default engine for plain corpora: Z3 where a search needs it, and otherwise no solver."""

from collections.abc import Iterable, Iterator

from gramarye.base.budget import within_budget
from gramarye.grammar.terms import TermList
from gramarye.solver.method import remembered
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.z3_engine import STALL_STEPS, RigidZ3, unless_stalled

#: The steps that depth-first search may take for a hypothesis, with no grammar to start from.
_TRIAL_STEPS = 600_000
_FEW_SENTENCES = 100
#: The words of a corpus that is not worth importing Z3 for.
_TINY = 10


class RigidAuto(RigidZ3):
    """The Z3 engine, except that it trusts the chart, and lists depth first where that is quick."""

    trusts_search = True

    def confirm(self, suggestion: TermList) -> None:
        """Unification has checked it."""

    def confirmed(self, grammar: GroundGrammar | None) -> GroundGrammar | None:
        return grammar

    @remembered
    def grammar(self) -> GroundGrammar | None:
        """With negative examples, a few sentences are first searched depth first.

        Z3 starts from few subcategories, which overgenerate, and rules out one parse at a time.
        """
        problem = self.problem
        is_few = len(problem.positives) <= _FEW_SENTENCES
        if is_few and problem.negatives and (found := self._found_depth_first()):
            return GroundGrammar.of(problem, found)
        return super().grammar()

    @remembered
    def _found_depth_first(self) -> TermList | None:
        """A hypothesis, if depth-first search soon finds one. It keeps to no bound on size."""
        if self.problem.setting.max_categories:
            return None
        search = self.distinct(DepthFirstSearch(self.problem).unifiers())
        return within_budget(_TRIAL_STEPS, lambda: next(search, None))

    def _tiny_solution(self) -> TermList | None:
        """A hypothesis of a few words, which depth-first search finds before Z3 could start."""
        words = sum(len(sentence.words) for sentence in self.problem.sentences)
        return self._found_depth_first() if words <= _TINY else None

    def is_consistent(self) -> bool:
        return self._tiny_solution() is not None or super().is_consistent()

    def any_solution(self) -> TermList | None:
        return self._tiny_solution() or self.solution()

    def unifiers(self) -> Iterator[TermList]:
        """Search depth first, and turn to Z3 only where that stalls before it has found much."""
        search = DepthFirstSearch(self.problem)
        if self.is_small and (yield from unless_stalled(search.unifiers(), _TRIAL_STEPS)):
            return
        if (grammar := self.grammar()) is None:
            return
        if not (yield from unless_stalled(search.unifiers(grammar), STALL_STEPS)):
            yield from self.from_models(grammar)

    def unbounded_solutions(self, most_general: bool) -> Iterable[TermList]:
        # In a large rigid space few hypotheses are most general, and Z3 goes straight to those.
        is_plain = not self.problem.has_sets and not self.problem.setting.max_categories
        if most_general and is_plain and not self.is_small:
            return super().unbounded_solutions(most_general)
        return RigidEngine.unbounded_solutions(self, most_general)
