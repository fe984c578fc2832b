"""A hypothesis for a plain corpus: a term for each slot of each word."""

from functools import cached_property

from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.notation import Notation
from gramarye.grammar.terms import TermList
from gramarye.solver.hypothesis import Hypothesis


class RigidHypothesis(Hypothesis):
    """A hypothesis for a plain corpus. A variable that is left keeps its first name."""

    def __init__(self, problem: RigidProblem, terms: TermList) -> None:
        self._problem = problem
        self._terms = terms

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._problem.lexicon(self._terms)

    @property
    def substitution(self) -> dict[str, str]:
        return self._problem.substitution(self._problem.named(self._terms))

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(next(self.lexicon.derivations(s)) for s in self._problem.positives)

    # A listing spends most of its time in these two, so they go around the lexicon where they can.

    def grammar(self) -> list[dict[str, str]]:
        problem = self._problem
        if problem.has_sets:
            return super().grammar()
        pairs = zip(problem.words, map(problem.coder.text, self._terms.terms()), strict=False)
        return [{"word": word, "category": text} for word, text in pairs]

    def text(self, notation: Notation = "lambek") -> str:
        problem = self._problem
        if problem.has_sets or notation != "lambek" or not problem.words:
            return super().text(notation)
        template: str = problem.template
        return template % tuple(map(problem.coder.text, self._terms.terms()))
