"""The space of a plain corpus, or of structures."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, Self

from gramarye.base.errors import choose
from gramarye.encodings import rigid_export
from gramarye.encodings.rigid import RigidProblem
from gramarye.encodings.setting import Setting
from gramarye.grammar import unify as coded
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.notation import Notation
from gramarye.solver.answers import Entry, Explanation, Summary
from gramarye.solver.best import Contest, improve_rigid
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.rigid_engine import RigidEngine
from gramarye.solver.rigid_reference import RigidReference
from gramarye.solver.rigid_z3 import RigidAuto, RigidZ3
from gramarye.solver.space import Format, Search, Space, lines_text, timed


class RigidHypothesis(Hypothesis):
    """A hypothesis for a plain corpus. A variable that is left keeps its first name."""

    def __init__(self, problem: RigidProblem, state: str) -> None:
        self._problem = problem
        self._state = state

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._problem.lexicon(self._state)

    @property
    def substitution(self) -> dict[str, str]:
        return self._problem.substitution(self._problem.named(self._state))

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(next(self.lexicon.derivations(s)) for s in self._problem.positives)

    # A listing spends most of its time in these two, so they go around the lexicon where they can.

    def grammar(self) -> list[dict[str, str]]:
        problem = self._problem
        if problem.has_sets:
            return super().grammar()
        pairs = zip(problem.words, self._state.split(" "), strict=True)
        return [{"word": word, "category": problem.coder[term]} for word, term in pairs]

    def text(self, notation: Notation = "lambek") -> str:
        problem = self._problem
        if problem.has_sets or notation != "lambek":
            return super().text(notation)
        template: str = problem.template
        return template % tuple(map(problem.coder.__getitem__, self._state.split(" ")))


class RigidSpace(Space):
    """At most k categories for each word (Tellier, section 3.1)."""

    _engine: RigidEngine

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: Search,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        super().__init__(corpus := corpus.untyped(), setting, search, dropped)
        #: The solver-neutral problem.
        self.problem = RigidProblem(corpus, setting)
        if self.dropped:
            self.problem = self.problem.only([sentence.line for sentence in self.sentences])
        engines: dict[str, type[RigidEngine]] = {
            "auto": RigidAuto,
            "z3": RigidZ3,
            "reference": RigidReference,
        }
        if search.engine == "csp":
            from gramarye.solver.rigid_csp import RigidCsp

            engines["csp"] = RigidCsp
        self._engine = engines[search.engine](self.problem, search.seed)
        if earlier and isinstance(earlier._engine, RigidZ3) and isinstance(self._engine, RigidZ3):
            self._engine.finder.resume(earlier._engine.finder)

    @property
    def notes(self) -> list[str]:
        return self.problem.notes()

    def _hypothesis(self, solution: Any) -> Hypothesis:
        return RigidHypothesis(self.problem, solution)

    @timed
    def forced(self) -> dict[str, str]:
        self._require_grammar()
        return self.problem.substitution(self._engine.agreed)

    def constraints(self) -> list[str]:
        pairs = self.forced().items()
        return [f"{b} = {a}" if b[0] == "x" and b[1:].isdigit() else f"{a} = {b}" for a, b in pairs]

    @timed
    def entails(self, constraint: str) -> bool:
        problem = self.problem
        wildcards = map(coded.variable, count(coded.number_of(coded.LAST_VARIABLE), -1))
        left, right = (
            " ".join(side)
            for side in zip(*problem.equations(constraint, wildcards, strict=False), strict=True)
        )
        self._require_grammar()
        pattern = coded.unify(problem.initial_named, left, right)
        return pattern is not None and coded.match(pattern, self._engine.agreed) is not None

    @timed
    def export(self, to: Format) -> str:
        choose("to", to, "smtlib", "dimacs", "latex")
        if to == "dimacs":
            return rigid_export.to_dimacs(
                self.problem, self.setting.max_categories or self._bound()
            )
        return (rigid_export.to_smtlib if to == "smtlib" else rigid_export.to_latex)(self.problem)

    def _bound(self) -> int:
        """A number of subcategories that is enough, if any is."""
        grammar = RigidZ3(self.problem, self.search.seed).grammar
        lexicon = grammar.lexicon() if grammar else self.setting.known or Lexicon([])
        return len(lexicon.subcategories()) + (0 if grammar else 7)

    @timed
    def least_k(self) -> Self:
        """The space with the least k that fits; or, if none does, one in which k is no obstacle."""
        uses = Counter(word for sentence in self.problem.positives for word in sentence.words)
        most = max([1, *(n for word, n in uses.items() if word not in self.problem.known)])
        rejected = {(s.words, s.structure) for s in self.problem.negatives}
        if any((s.words, s.structure) in rejected for s in self.problem.positives):
            most = 1
        for k in range(1, most + 1):
            space = self._with(self.corpus, replace(self.setting, k=k), self.dropped)
            if space.is_consistent():
                break
        return space

    def _improve(self, contest: Contest, rounds: int | None) -> None:
        improve_rigid(contest, self.problem, rounds)

    def summary(self) -> Summary:
        return replace(super().summary(), k=self.setting.k)

    def _explained(self, unique: bool) -> Explanation:
        problem, text = self.problem, self.problem.coder.__getitem__
        owners = {text(name): word for name, word in sorted(problem.owners.items())}
        if not self.is_consistent():
            return Explanation("none", False, owners)
        words = [word for word, terms in problem.initial.items() for term in terms if term]
        rows = zip(
            words, problem.initial_named.split(" "), self._engine.agreed.split(" "), strict=True
        )
        entries = [
            Entry(word, text(initial), text(now), tuple(map(text, coded.variables_in(now))))
            for word, initial, now in rows
        ]
        return Explanation("found", unique, owners, self.constraints(), entries)

    def _cause(self, conflict: list[int]) -> str:
        setting = self.setting
        kind = "rigid" if setting.k == 1 else f"{setting.k}-valued"
        kind += f", {setting.direction}-only" if setting.direction else ""
        given = " with what is known or assumed" if setting.known or setting.assume else ""
        against = [s.line for s in self.problem.negatives if s.line in conflict]
        if not against:
            return f"no {kind} grammar{given} derives {lines_text(conflict)}"
        others = [line for line in conflict if line not in against]
        basis = f" that derives {lines_text(others)}" if others else ""
        where = lines_text(against)
        return f"every {kind} grammar{given}{basis} derives a negative example, on {where}"
