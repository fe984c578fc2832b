"""The space of a typed corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, Self

from gramarye.base.budget import MILLION
from gramarye.base.errors import choose
from gramarye.encodings.setting import ANY_K, Setting
from gramarye.encodings.typed import export
from gramarye.encodings.typed.categories import pattern
from gramarye.encodings.typed.equations import holds
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.variables import SlashVariables
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Entry
from gramarye.solver import explanation
from gramarye.solver.answers import Count, Explanation, Summary, WordReport
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import watch
from gramarye.solver.ranking.best import Best
from gramarye.solver.ranking.best_typed import best_typed
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.registry import engine_class
from gramarye.solver.space import Format, SearchOptions, Space, Strength, timed
from gramarye.solver.typed import causes
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.hypothesis import TypedHypothesis
from gramarye.solver.typed.valued.engine import ValuedEngine, valued_engine
from gramarye.solver.typed.valued.rivals import unrelated_pair

#: The steps that a summary gives to each of its questions: so many, and more for each sentence.
_SUMMARY_STEPS, _STEPS_A_SENTENCE = MILLION, 100
#: With several categories for a word and type, only a small space gives its answers soon.
_VALUED_STEPS = MILLION // 4


class TypedSpace(Space):
    """The grammars with at most k categories for each word and type (Tellier, section 4)."""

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
        # New words could wake an idle negative example, and a repair leaves gaps in the numbers.
        if earlier and (self.dropped or any(sentence.negative for sentence in earlier.corpus)):
            earlier = None
        variables = SlashVariables(corpus, setting, earlier.problem.variables if earlier else None)
        lines = [sentence.line for sentence in self.sentences] if self.dropped else None
        #: The solver-neutral constraints.
        self.problem: TypedProblem = TypedProblem(variables, lines)
        make = engine_class("typed", search.engine)
        if variables.is_valued:
            self.engine = valued_engine(self.problem, search.seed, make)
        else:
            self.engine = make(self.problem, search.seed, earlier and earlier.engine)

    @timed
    def best(
        self, *, max_length: int | None = None, rounds: int | None = None, split: bool = True
    ) -> Best:
        self._require_grammar()
        return best_typed(self.engine, max_length, rounds, split)

    def hypothesis(self) -> Hypothesis:
        return self._best_hypothesis() if self.setting.extend else super().hypothesis()

    def extended(self, hypothesis: Hypothesis) -> list[Entry]:
        """A known word that comes with a new type gains nothing: it is a new token."""
        gained, known = super().extended(hypothesis), self.problem.variables.known
        types = hypothesis.lexicon.homomorphism() if gained else {}
        return [entry for entry in gained if (entry.word, types[entry.category]) in known]

    @timed
    def least_k(self) -> Self:
        if self.is_consistent():
            return self
        if not (unbounded := self._with_k(ANY_K)).is_consistent():
            return unbounded
        return next(space for space in map(self._with_k, count(2)) if space.is_consistent())

    def _with_k(self, k: int) -> Self:
        return type(self)(self.corpus, replace(self.setting, k=k), self.search, self.dropped)

    @timed
    def rivals(self, up_to: Strength = "renaming", *, max_length: int = LENGTH) -> list[Hypothesis]:
        pair = None
        if up_to == "renaming" and isinstance(self.engine, ValuedEngine) and self.is_consistent():
            pair = unrelated_pair(self.engine)
        return pair or super().rivals(up_to, max_length=max_length)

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
            found = replace(
                basis,
                constraints=self.constraints(),
                entries=list(self._word_reports()),
                forced=len(self.engine.forced()),
                unique_slashes=self._has_unique_slashes(),
            )
            return explanation.with_rivals(self, found, self.rivals(), max_length)

        return explanation.explain(self, basis, agreement, repair)

    def _has_unique_slashes(self) -> bool | None:
        if self.problem.variables.is_valued:
            return explanation.optional(_SUMMARY_STEPS, lambda: self.is_unique("slashes"))
        return self.is_unique("slashes") if self.problem.variables_are_slashes else None

    def _word_reports(self) -> Iterator[WordReport]:
        problem, agreed = self.problem, self.engine.agreed()
        needed = self.engine.needed() if isinstance(self.engine, ValuedEngine) else {}
        for (word, type_), variables in problem.entries.items():
            assert type_ is not None
            terms = tuple([agreed.get(variable, variable) for variable in variables])
            some = needed.get((word, type_), [terms])
            initial, *now = (pattern(problem, type_, iter(each)) for each in (variables, *some))
            still_open = tuple([f"x{term}" for term in dict.fromkeys(some[-1]) if term >= 0])
            yield WordReport(word, initial, ", ".join(now), still_open)

    @timed
    def summary(self) -> Summary:
        self._require_grammar()
        steps = _SUMMARY_STEPS + _STEPS_A_SENTENCE * len(self.corpus)
        if self.problem.variables.is_valued:
            steps = _VALUED_STEPS
        with watch() as method:
            forced = explanation.optional(steps, lambda: len(self.engine.forced()))
        found = explanation.summarise(self, steps)
        methods = found.methods if forced is None else {**found.methods, "forced": method}
        k = self.setting.k if self.setting.k > 1 else None
        variables = len(self.problem.owners)
        return replace(found, k=k, variables=variables, forced=forced, methods=methods)

    @timed
    def export(self, to: Format) -> str:
        choose("to", to, "smtlib", "dimacs", "latex")
        return export.WRITERS[to](self._of_slashes())

    def _of_slashes(self) -> TypedProblem:
        return self.engine.sets if isinstance(self.engine, ValuedEngine) else self.problem

    @timed
    def formula(self) -> Any:
        """The constraints for sympy, over ``x1``, ``x2``, …, each true for ``/``."""
        from gramarye.encodings.typed import formulas  # sympy is slow to import.

        return formulas.formula(self._of_slashes().slash_system())
