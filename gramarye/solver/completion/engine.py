"""The engines for a plain corpus with known words or a list of categories."""

from collections.abc import Iterator
from itertools import chain

from gramarye.base.budget import MILLION, within_budget
from gramarye.encodings.setting import ANY_K
from gramarye.grammar.terms import TermList, variables_in
from gramarye.solver.completion.answers import FEW_KNOWN, Completed, Refuted
from gramarye.solver.conflicts import minimal_conflict
from gramarye.solver.method import remembered
from gramarye.solver.rigid.auto_engine import RigidAuto
from gramarye.solver.rigid.z3_engine import RigidZ3

#: With few known entries: the steps that the general solver may take to tell if there is a
#: grammar, and that completion may then take to find a more plausible one.
_GENERAL_STEPS, _COMPLETION_STEPS = 3 * MILLION, 5 * MILLION
_STEPS_A_TOKEN = 2000


class CompletingZ3(RigidZ3):
    """The Z3 engine, whose one hypothesis is a plausible one, and is found at real sizes."""

    @property
    def _needs_completion(self) -> bool:
        setting = self.problem.setting
        is_loose = setting.k == ANY_K  # Then statistics alone nearly always find a grammar.
        return is_loose or setting.is_for_completion or len(setting.known or ()) > FEW_KNOWN

    @remembered
    def completion(self) -> Completed | Refuted:
        """A plausible grammar, or lines that have none."""
        from gramarye.solver.completion.completion import complete  # numpy is slow to import.

        if self.problem.start is None:
            self.grammar()
            return Refuted([])
        found = complete(self.problem, self.seed)
        if isinstance(found, Completed):
            self.confirm(found.terms)
        return found

    @remembered
    def _general_verdict(self) -> bool | None:
        """Whether there is a grammar, if the general solver soon knows."""
        if self._needs_completion:
            return None
        return within_budget(_GENERAL_STEPS, super().is_consistent)

    def is_consistent(self) -> bool:
        verdict = self._general_verdict()
        return isinstance(self.completion(), Completed) if verdict is None else verdict

    @remembered
    def plausible(self) -> Completed | None:
        found: Completed | Refuted | None
        if (verdict := self._general_verdict()) is None:
            found = self.completion()
        else:
            tokens = sum(len(sentence.words) for sentence in self.problem.positives)
            steps = _COMPLETION_STEPS + _STEPS_A_TOKEN * tokens
            found = within_budget(steps, self.completion) if verdict else None
        return found if isinstance(found, Completed) else None

    def solution(self) -> TermList | None:
        if found := self.plausible():
            return found.terms
        return super().solution() if self.is_consistent() else None

    def any_solution(self) -> TermList | None:
        return self.solution()

    def solutions(self, most_general: bool) -> Iterator[TermList]:
        self.problem.setting.require_encodable()
        return super().solutions(most_general)

    def agreed(self) -> TermList:
        self.problem.setting.require_encodable()
        return super().agreed()

    def _conflict(self) -> list[int]:
        if self._general_verdict() is not None:
            return super()._conflict()
        refuted = self.completion()
        assert isinstance(refuted, Refuted)
        return minimal_conflict(refuted.lines, lambda lines: not self._fits(lines))

    def _drop(self) -> list[int]:
        """The examples that the known words alone get wrong must go, so they go at once."""
        problem, known = self.problem, self.problem.setting.known
        has_variables = variables_in(*chain.from_iterable(problem.initial.known.values()))
        if not known or problem.setting.extend or has_variables:
            return super()._drop()
        closed = (s for s in problem.sentences if all(word in known for word in s.words))
        wrong = {s.line for s in closed if known.accepts(s) == s.negative}
        if not wrong:
            return super()._drop()
        return sorted([*wrong, *self.only([n for n in problem.lines if n not in wrong]).drop()])


class CompletingAuto(CompletingZ3, RigidAuto):
    """The same for the default engine."""
