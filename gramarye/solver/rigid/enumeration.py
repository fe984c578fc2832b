"""Listing plain hypotheses from Z3's models, with a blocking clause for each (McMillan 2002).

One check gives a batch of models. Blocking clauses slow the next search, so after a while the
space is cut in two on one Boolean, and each half is searched with its own clauses alone.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.encodings.rigid.smt import Script, whole_corpus
from gramarye.encodings.rigid.sorts import Datatypes
from gramarye.encodings.smtlib import asserted, conjunction
from gramarye.grammar.terms import TermList
from gramarye.solver.method import shown_to_z3
from gramarye.solver.rigid.subsumption import most_general_over, parse_of
from gramarye.solver.z3_models import Models
from gramarye.solver.z3_session import Session

#: The hypotheses that are blocked before a space is cut.
_BLOCKED = 512


class _Blocked(NamedTuple):
    """A hypothesis that has been given: the Booleans of its parses, and the clause against it."""

    switches: frozenset[str]
    clause: str


class ModelEnumerator:
    """The complete encoding of a whole corpus. It may give a hypothesis more than once."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem = problem
        self.script = whole_corpus(problem, Datatypes(problem), exact=True)
        self.session = Session(self.script.sort.logic, seed, self.script.flush())
        #: Clauses against the ways in which negative examples have been derived so far.
        self.forbidden: dict[str, None] = {}
        self._models = Models(self.session, self.script.switches)
        #: How many models the next check is to give.
        self._batch = 1

    def instances(self, pattern: TermList) -> Iterator[TermList]:
        """The hypotheses that have a model among the instances of a pattern."""
        return self.hypotheses(within=[self.script.matches(pattern)])

    def hypotheses(
        self, most_general: bool = False, within: Sequence[str] = ()
    ) -> Iterator[TermList]:
        """The hypothesis of each choice of parses that has one, and satisfies ``within``."""
        shown_to_z3(self.problem.lines)
        cubes: list[tuple[list[str], list[_Blocked]]] = [(list(within), [])]
        while cubes:
            cube, blocked = cubes.pop()
            with self.session.scope():
                self.session.add(asserted([*cube, *self.forbidden, *(b.clause for b in blocked)]))
                cut = yield from self._until_cut(blocked, most_general)
            if cut:
                cubes.append(
                    ([*cube, f"(not {cut})"], [b for b in blocked if cut not in b.switches])
                )
                cubes.append(([*cube, cut], [b for b in blocked if cut in b.switches]))

    def _until_cut(
        self, blocked: list[_Blocked], most_general: bool
    ) -> Generator[TermList, None, str | None]:
        """List until there is no other hypothesis, or else return the Boolean to cut on."""
        script = self.script
        while True:
            models, has_more = self._models.some(self._batch)
            fresh: dict[TermList, _Blocked] = {}
            for switches in models:
                if (found := self._hypothesis(switches)) is None:
                    continue
                if most_general:
                    found = most_general_over(self.problem, found)
                if found not in fresh:
                    yield found
                    same = script.matches(found) if most_general else _same(script, found, switches)
                    fresh[found] = _Blocked(frozenset(switches), f"(not {same})")
            if not has_more:
                return None
            # Where many parses give one hypothesis, a clause against it saves more than a batch.
            is_fruitful = 2 * len(fresh) > len(models)
            self._batch = min(2 * self._batch, _BLOCKED) if is_fruitful else -(-self._batch // 4)
            blocked += fresh.values()
            if len(blocked) >= _BLOCKED and (cut := _halving_switch(blocked)):
                return cut
            self.session.add(asserted(each.clause for each in fresh.values()))

    def _hypothesis(self, switches: list[str]) -> TermList | None:
        """The hypothesis of a model's parses. If it derives a negative example, forbid that."""
        problem, script = self.problem, self.script
        assert problem.start is not None
        found = problem.extended(problem.start, script.parses(switches))
        if found is None:
            return None
        clauses = [f"(not {script.holds(p)})" for p in _derived_negatives(problem, found)]
        if new := [clause for clause in clauses if clause not in self.forbidden]:
            self.forbidden.update(dict.fromkeys(new))
            self.session.add(asserted(new))
        return None if clauses else found


def _derived_negatives(problem: RigidProblem, found: TermList) -> list[Parse]:
    """A parse of each negative example that a hypothesis derives."""
    if not problem.negatives:
        return []
    lexicon = problem.lexicon(found)
    derived = filter(lexicon.accepts, problem.negatives)
    return [parse_of(problem, found, s, next(lexicon.derivations(s))) for s in derived]


def _same(script: Script, found: TermList, switches: list[str]) -> str:
    """A formula that only models of this hypothesis satisfy.

    An ambiguous lexicon comes from exponentially many choices of parses. All have only its own
    derivations, and categories that are its instances; no other hypothesis has both.
    """
    problem = script.problem
    if len(problem.words) > len(problem.slots) or len(problem.positives) == 1:
        return conjunction(switches)
    lexicon = problem.lexicon(found)
    if all(lexicon.count_parses(sentence) == 1 for sentence in problem.positives):
        return conjunction(switches)
    derived = [script.derived(sentence, lexicon) for sentence in problem.positives]
    return conjunction([*derived, script.matches(found)])


def _halving_switch(blocked: list[_Blocked]) -> str | None:
    """The Boolean that best halves the hypotheses."""
    uses = Counter(name for each in blocked for name in each.switches)
    best = min(uses, key=lambda name: (abs(2 * uses[name] - len(blocked)), name), default=None)
    return best if best and uses[best] < len(blocked) else None
