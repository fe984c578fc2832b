"""The space of a typed corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Self

from gramarye.base.errors import InputError, choose, quoted
from gramarye.encodings import typed_export
from gramarye.encodings.equations import holds
from gramarye.encodings.forest import NO_PARSE
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed import TypedProblem
from gramarye.encodings.typed_lexicon import pattern
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Token
from gramarye.render.text import listed
from gramarye.solver.answers import Count, Entry, Explanation, Summary
from gramarye.solver.best import Contest, improve_typed
from gramarye.solver.hypothesis import Hypothesis, TypedHypothesis
from gramarye.solver.space import Format, Search, Space, lines_text, timed
from gramarye.solver.typed_engine import PartwiseEngine, TypedEngine
from gramarye.solver.typed_reference import TypedReference
from gramarye.solver.typed_z3 import TypedAuto, TypedZ3

_BLAMED_TOKENS = 30


class TypedSpace(Space):
    """One category for each pair of word and type (Tellier, section 4)."""

    _engine: TypedEngine

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: Search,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        super().__init__(corpus, setting, search, dropped)
        # New words could wake an idle negative example, and a repair leaves gaps in the numbers.
        if earlier and (self.dropped or any(sentence.negative for sentence in earlier.corpus)):
            earlier = None
        #: The solver-neutral constraints.
        self.problem: TypedProblem = TypedProblem(
            corpus, setting, earlier.problem if earlier else None
        )
        if self.dropped:
            self.problem = self.problem.only([sentence.line for sentence in self.sentences])
        self._engine = self._engine_for(self.problem)
        if (
            earlier
            and isinstance(self._engine, PartwiseEngine)
            and isinstance(earlier._engine, PartwiseEngine)
        ):
            self._engine.resume(earlier._engine)
        self._moment = 1 + len(corpus) / 10_000

    def _engine_for(self, problem: TypedProblem) -> TypedEngine:
        if self.search.engine == "csp":
            from gramarye.solver.typed_csp import TypedCsp

            return TypedCsp(problem, self.search.seed)
        engines: dict[str, type[TypedEngine]] = {
            "auto": TypedAuto,
            "z3": TypedZ3,
            "reference": TypedReference,
        }
        return engines[self.search.engine](problem, self.search.seed)

    @property
    def notes(self) -> list[str]:
        return self.problem.notes()

    def _hypothesis(self, solution: Any) -> Hypothesis:
        return TypedHypothesis(self.problem, solution)

    def assignments(self, *, limit: int | None = None) -> Iterator[Hypothesis]:
        return self._stream(self._engine.assignments, limit)

    @timed
    def size(self, *, hypotheses: bool = False, most_general: bool = False) -> Count:
        if hypotheses or most_general:
            return super().size(most_general=most_general)
        engine = "direct" if self.search.engine == "auto" else self.engine
        size = Count(self._engine.count_assignments(), "assignments", engine)
        if not size.count and not self.problem.is_boolean and self.is_consistent():
            note = "there is a hypothesis, but no assignment: some category must stay basic"
            return replace(size, note=note)
        return size

    @timed
    def constraints(self) -> list[str]:
        self._require_grammar()
        return self.problem.texts(self._engine.agreed)

    @timed
    def forced(self) -> dict[str, str]:
        self._require_grammar()
        forced = sorted(self._engine.forced.items())
        return {f"x{variable}": self.problem.term_text(slash) for variable, slash in forced}

    @timed
    def entails(self, constraint: str) -> bool:
        equations = self.problem.equations(constraint)
        self._require_grammar()
        return holds(equations, self._engine.agreed)

    @timed
    def export(self, to: Format) -> str:
        choose("to", to, "smtlib", "dimacs", "latex")
        return typed_export.WRITERS[to](self.problem)

    @timed
    def formula(self) -> Any:
        """The constraints for sympy, over ``x1``, ``x2``, …, each true for ``/``."""
        from gramarye.encodings import formulas

        return formulas.formula(self.problem.slash_system())

    @timed
    def summary(self) -> Summary:
        forced = self._soon(lambda: len(self.forced()))
        return replace(super().summary(), variables=len(self.problem.owners), forced=forced)

    def _improve(self, contest: Contest, rounds: int | None) -> None:
        improve_typed(contest, self._engine, rounds)

    def _explained(self, unique: bool) -> Explanation:
        problem = self.problem
        owners = {f"x{variable}": word for variable, (word, _) in problem.owners.items()}
        if not self.is_consistent():
            return Explanation("none", False, owners, variables=len(owners))
        agreed = self._engine.agreed
        entries = []
        for (word, type_), variables in problem.entries.items():
            assert type_ is not None
            terms = [agreed.get(variable, variable) for variable in variables]
            initial, now = (pattern(problem, type_, iter(each)) for each in (variables, terms))
            still = tuple([f"x{term}" for term in dict.fromkeys(terms) if term >= 0])
            entries.append(Entry(word, initial, now, still))
        try:
            unique_slashes = self.is_unique("slashes")
        except InputError:
            unique_slashes = None
        return Explanation(
            "found",
            unique,
            owners,
            self.constraints(),
            entries,
            len(owners),
            len(self._engine.forced),
            unique_slashes,
        )

    def _cause(self, conflict: list[int]) -> str:
        problem = self.problem.only(conflict)
        where = lines_text(conflict)
        if negative := [sentence.line for sentence in problem.sentences if sentence.negative]:
            others = [line for line in conflict if line not in negative]
            basis = f"that derives {lines_text(others)}" if others else "that the options allow"
            return (
                f"every grammar {basis} also derives a negative example, on {lines_text(negative)}"
            )
        if problem.constraints[conflict[0]].forest is NO_PARSE:
            rule = f" by {self.setting.direction} application" if self.setting.direction else ""
            return f"the types on {where} cannot reach t{rule}"
        tokens = [token for sentence in problem.sentences for token in sentence.tokens]
        shared = [token for token in dict.fromkeys(tokens) if tokens.count(token) > 1]
        if self._fits(problem, None):
            return f"{where} cannot be derived with what is known or assumed"
        blamed = [quoted(t[0]) for t in shared[:_BLAMED_TOKENS] if self._fits(problem, t)]
        if not blamed:
            return f"no choice of slashes derives {where}"
        return f"{listed(blamed, 'or')} would need two categories of one type to derive {where}"

    def _fits(self, problem: TypedProblem, freed: Token | None) -> bool:
        """Whether the sentences alone have a grammar, with each use of ``freed`` a new word."""
        sentences = []
        for sentence in problem.sentences:
            words = (
                f"{token[0]} {sentence.line} {at}" if token == freed else token[0]
                for at, token in enumerate(sentence.tokens)
            )
            sentences.append(replace(sentence, words=tuple(words)))
        corpus = replace(self.corpus, sentences=tuple(sentences))
        setting = Setting(direction=self.setting.direction)
        return self._engine_for(TypedProblem(corpus, setting)).satisfiable()
