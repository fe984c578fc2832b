"""The space of a plain corpus, or of structures."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Self

from gramarye.base import limits
from gramarye.base.errors import InputError, choose, require
from gramarye.encodings.rigid import export
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.setting import ANY_K, Setting
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.terms import variable
from gramarye.solver import explanation
from gramarye.solver.answers import Count, Estimate, Explanation, Summary
from gramarye.solver.completion.answers import FEW_KNOWN
from gramarye.solver.explanation import lines_text
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import watch
from gramarye.solver.ranking.best import Best
from gramarye.solver.ranking.best_rigid import best_rigid
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.registry import ENGINES, engine_class
from gramarye.solver.rigid import estimation
from gramarye.solver.rigid.core_search import CoreSearch
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.explanation import explain, unrelated_rivals
from gramarye.solver.rigid.greedy_extension import fits_anything
from gramarye.solver.space import ESTIMATE_STEPS, Format, SearchOptions, Space, Strength, timed
from gramarye.solver.z3_session import bit_blast

#: The steps that a summary gives to each of its questions.
_SUMMARY_STEPS = 250_000
#: With many known words and more sentences than these, those steps are never enough.
_MANY = 1000
#: The steps for seeing whether known words could gain categories that resolve a conflict.
_EXTENSION_STEPS = 3_000_000
#: The subcategories beyond the known ones in the DIMACS export of a corpus with no grammar.
_SPARE_ROWS = 7


class RigidSpace(Space):
    """The grammars with at most k categories for each word (Tellier, section 3.1)."""

    engine: RigidEngine

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: SearchOptions,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        super().__init__(corpus.untyped(), setting, search, dropped)
        #: The solver-neutral problem.
        self.problem = RigidProblem.of(self.corpus, setting)
        if self.dropped:
            self.problem = self.problem.only([sentence.line for sentence in self.sentences])
        make = engine_class(_learner(setting, search.engine), search.engine)
        self.engine = make(self.problem, search.seed, earlier and earlier.engine)

    @timed
    def least_k(self) -> Self:
        problem = self.problem
        uses = Counter(word for sentence in problem.positives for word in sentence.words)
        most = max([1, *(n for word, n in uses.items() if word not in problem.initial.known)])
        rejected = {(s.words, s.structure) for s in problem.negatives}
        if any((s.words, s.structure) in rejected for s in problem.positives):
            most = 1
        for k in range(1, most + 1):
            space = type(self)(self.corpus, replace(self.setting, k=k), self.search, self.dropped)
            if space.is_consistent():
                break
        return space

    @timed
    def best(
        self, *, max_length: int | None = None, rounds: int | None = None, split: bool = True
    ) -> Best:
        self._require_grammar()
        return best_rigid(self.engine, max_length, rounds)

    @timed
    def size(self, *, hypotheses: bool = False, most_general: bool = False) -> Count:
        with watch() as method:
            found = self.engine.solutions(most_general)
            estimate = partial(self.estimate, most_general=most_general)
            size = estimation.count(self.problem, found, estimate)
        return Count(size, "most general hypotheses" if most_general else "hypotheses", method)

    @timed
    def estimate(self, *, most_general: bool = False, steps: int = ESTIMATE_STEPS) -> Estimate:
        require("steps", steps, 1)
        self.setting.require_encodable()
        return estimation.estimate(self.engine, most_general, steps)

    @timed
    def forced(self) -> dict[str, str]:
        self._require_grammar()
        return self.problem.substitution(self.engine.agreed())

    @timed
    def constraints(self) -> list[str]:
        self._require_grammar()
        return self.problem.constraints(self.engine.agreed())

    @timed
    def rivals(self, up_to: Strength = "renaming", *, max_length: int = LENGTH) -> list[Hypothesis]:
        # With sets, no hypothesis is known to be most general until all have been compared.
        has_shortcut = up_to == "renaming" and self.problem.has_sets
        found = unrelated_rivals(self, self.engine.varied()) if has_shortcut else None
        return found or super().rivals(up_to, max_length=max_length)

    @timed
    def entails(self, constraint: str) -> bool:
        # Counted down from the last variable, these cannot clash with any that the user wrote.
        wildcards = map(variable, count(limits.VARIABLES, -1))
        equations = self.problem.initial.equations(constraint, wildcards, strict=False)
        self._require_grammar()
        pattern = self.problem.initial_named.unified(equations)
        return pattern is not None and pattern.match(self.engine.agreed()) is not None

    def cause(self, conflict: list[int]) -> str:
        setting = self.setting
        kind = {1: "rigid", ANY_K: "categorial"}.get(setting.k, f"{setting.k}-valued")
        kind += f", {setting.direction}-only" if setting.direction else ""
        given = " with what is known or assumed" if setting.known or setting.assume else ""
        against = [s.line for s in self.problem.negatives if s.line in conflict]
        given += " and with the listed categories" if setting.categories is not None else ""
        cure = "; `extend` would resolve this" if self._extension_resolves(conflict) else ""
        if not against:
            return f"no {kind} grammar{given} derives {lines_text(conflict)}{cure}"
        others = [line for line in conflict if line not in against]
        basis = f" that derives {lines_text(others)}" if others else ""
        where = lines_text(against)
        return f"every {kind} grammar{given}{basis} derives a negative example, on {where}{cure}"

    def _extension_resolves(self, conflict: list[int]) -> bool:
        """Whether these lines would have a grammar if known words could gain categories."""
        setting = self.setting
        if not setting.known or setting.extend:
            return False
        extending = replace(setting, extend=True, max_categories=None)
        problem = RigidProblem.of(self.corpus, extending).only(conflict)
        engine = engine_class("completion", "auto")(problem, self.search.seed)
        return bool(explanation.optional(_EXTENSION_STEPS, engine.is_consistent))

    @timed
    def explain(self, *, repair: bool = False, max_length: int = LENGTH) -> Explanation:
        problem, text = self.problem, self.problem.coder.text
        named = sorted(problem.initial.owners.items())
        basis = Explanation("none", False, {text(x): w for x, w in named if w in problem.slots})

        agreement = partial(explain, self, basis, max_length)
        return explanation.explain(self, basis, agreement, repair)

    @timed
    def summary(self) -> Summary:
        self._require_grammar()
        k = max([self.setting.k, *map(len, self.problem.initial.known.values())])
        is_too_large = len(self.setting.known or ()) > FEW_KNOWN and len(self.sentences) > _MANY
        found = explanation.summarise(self, 0 if is_too_large else _SUMMARY_STEPS)
        return replace(found, k=k, trivial=fits_anything(self.problem))

    @timed
    def export(self, to: Format) -> str:
        choose("to", to, "smtlib", "dimacs", "latex")
        self.setting.require_encodable()
        if to == "dimacs":
            size = self.setting.max_categories or self._enough_subcategories()
            return export.to_dimacs(self.problem, size, bit_blast)
        return (export.to_smtlib if to == "smtlib" else export.to_latex)(self.problem)

    def _enough_subcategories(self) -> int:
        """A number of subcategories that is enough, if any is."""
        if grammar := CoreSearch(self.problem, self.search.seed).find():
            return len(grammar.lexicon().subcategories())
        return len((self.setting.known or Lexicon([])).subcategories()) + _SPARE_ROWS


def _learner(setting: Setting, engine: str) -> str:
    """Known words are completed from, by the engines that can do so."""
    can_complete = engine in ENGINES["completion"]
    if setting.is_for_completion and not can_complete:
        raise InputError("`extend` and `categories` need `engine` auto or z3 for plain input")
    has_seed = setting.known or setting.is_for_completion
    return "completion" if has_seed and can_complete and not setting.max_categories else "rigid"
