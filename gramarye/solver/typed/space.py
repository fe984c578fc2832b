"""The space of a typed corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Self

from gramarye.base.budget import MILLION
from gramarye.base.errors import InputError, choose
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed import export
from gramarye.encodings.typed.categories import pattern
from gramarye.encodings.typed.equations import holds
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.variables import SlashVariables
from gramarye.grammar.corpus import Corpus
from gramarye.solver import explanation
from gramarye.solver.answers import Count, Explanation, Summary, WordReport
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import watch
from gramarye.solver.ranking.best import Best
from gramarye.solver.ranking.best_typed import best_typed
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.registry import engine_class
from gramarye.solver.space import Format, SearchOptions, Space, timed
from gramarye.solver.typed import causes
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.hypothesis import TypedHypothesis

#: The steps that a summary gives to each of its questions: so many, and more for each sentence.
_SUMMARY_STEPS, _STEPS_A_SENTENCE = MILLION, 100


class TypedSpace(Space):
    """The grammars with one category for each pair of word and type (Tellier, section 4)."""

    engine: TypedEngine

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: SearchOptions,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        super().__init__(corpus, setting, search, dropped)
        if setting.k > 1:
            raise InputError("`k` is for plain input; `class_` rigid ignores the types")
        # New words could wake an idle negative example, and a repair leaves gaps in the numbers.
        if earlier and (self.dropped or any(sentence.negative for sentence in earlier.corpus)):
            earlier = None
        variables = SlashVariables(corpus, setting, earlier.problem.variables if earlier else None)
        lines = [sentence.line for sentence in self.sentences] if self.dropped else None
        #: The solver-neutral constraints.
        self.problem: TypedProblem = TypedProblem(variables, lines)
        make = engine_class("typed", search.engine)
        self.engine = make(self.problem, search.seed, earlier and earlier.engine)

    @timed
    def best(self, *, max_length: int | None = None, rounds: int | None = None) -> Best:
        self._require_grammar()
        return best_typed(self.engine, max_length, rounds)

    def least_k(self) -> Self:
        return self

    def assignments(self, *, limit: int | None = None) -> Iterator[Hypothesis]:
        def search() -> Iterator[Hypothesis]:
            return (TypedHypothesis(self.problem, each) for each in self.engine.assignments())

        return self._stream(search, limit)

    @timed
    def size(self, *, hypotheses: bool = False, most_general: bool = False) -> Count:
        if hypotheses or most_general:
            return super().size(most_general=most_general)
        with watch() as method:
            size = Count(self.engine.count_assignments(), "assignments", method)
        if not size.count and not self.problem.is_boolean and self.is_consistent():
            note = "there is a hypothesis, but no assignment: some category must stay basic"
            return replace(size, note=note)
        return size

    @timed
    def constraints(self) -> list[str]:
        self._require_grammar()
        return self.problem.texts(self.engine.agreed())

    @timed
    def forced(self) -> dict[str, str]:
        self._require_grammar()
        forced = sorted(self.engine.forced().items())
        return {f"x{variable}": self.problem.term_text(slash) for variable, slash in forced}

    @timed
    def entails(self, constraint: str) -> bool:
        equations = self.problem.variables.equations(constraint)
        self._require_grammar()
        return holds(equations, self.engine.agreed())

    def cause(self, conflict: list[int]) -> str:
        return causes.cause(self.engine.only(conflict))

    @timed
    def explain(self, *, repair: bool = False, max_length: int = LENGTH) -> Explanation:
        owners = {f"x{variable}": word for variable, (word, _) in self.problem.owners.items()}
        basis = Explanation("none", False, owners, variables=len(owners))

        def agreement() -> Explanation:
            has_assignments = self.problem.variables_are_slashes
            return replace(
                basis,
                constraints=self.constraints(),
                entries=list(self._word_reports()),
                forced=len(self.engine.forced()),
                unique_slashes=self.is_unique("slashes") if has_assignments else None,
            )

        return explanation.explain(self, basis, agreement, repair, max_length)

    def _word_reports(self) -> Iterator[WordReport]:
        problem, agreed = self.problem, self.engine.agreed()
        for (word, type_), variables in problem.entries.items():
            assert type_ is not None
            terms = [agreed.get(variable, variable) for variable in variables]
            initial, now = (pattern(problem, type_, iter(each)) for each in (variables, terms))
            still_open = tuple([f"x{term}" for term in dict.fromkeys(terms) if term >= 0])
            yield WordReport(word, initial, now, still_open)

    @timed
    def summary(self) -> Summary:
        self._require_grammar()
        steps = _SUMMARY_STEPS + _STEPS_A_SENTENCE * len(self.corpus)
        with watch() as method:
            forced = explanation.optional(steps, lambda: len(self.engine.forced()))
        found = explanation.summarise(self, steps)
        methods = found.methods if forced is None else {**found.methods, "forced": method}
        return replace(found, variables=len(self.problem.owners), forced=forced, methods=methods)

    @timed
    def export(self, to: Format) -> str:
        choose("to", to, "smtlib", "dimacs", "latex")
        return export.WRITERS[to](self.problem)

    @timed
    def formula(self) -> Any:
        """The constraints for sympy, over ``x1``, ``x2``, …, each true for ``/``."""
        from gramarye.encodings.typed import formulas  # sympy is slow to import.

        return formulas.formula(self.problem.slash_system())
