"""Listing rigid hypotheses from Z3's models, at an even pace."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gramarye.encodings.category_sorts import Datatypes
from gramarye.encodings.rigid import Parse, RigidProblem
from gramarye.encodings.rigid_smt import Encoding, whole
from gramarye.encodings.smtlib import asserted, conjunction
from gramarye.solver import rigid_order
from gramarye.solver.z3_session import Session

#: Each found hypothesis is blocked by a clause that slows the next search. After this many, the
#: space is cut in two, and each half is searched with its own clauses alone.
_BLOCKED = 128


class _Found(NamedTuple):
    switches: frozenset[str]
    block: str


class Lister:
    """The complete encoding of a whole corpus. It may give a hypothesis more than once."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem = problem
        self.encoding = whole(problem, Datatypes(problem), exact=True)
        self.session = Session(self.encoding.sort.logic, seed, self.encoding.script())
        self.forbidden: list[str] = []

    def instances(self, state: str) -> Iterator[str]:
        """The hypotheses that have a model among the instances of a state."""
        return self.hypotheses(within=[self.encoding.matches(state)])

    def hypotheses(self, most_general: bool = False, within: Sequence[str] = ()) -> Iterator[str]:
        """The hypothesis of each choice of parses that has one."""
        session = self.session
        cubes: list[tuple[list[str], list[_Found]]] = [(list(within), [])]
        while cubes:
            cube, found = cubes.pop()
            with session.scope():
                session.add(asserted([*cube, *self.forbidden, *(each.block for each in found)]))
                while chosen := self._next():
                    state, switches = chosen
                    if most_general:
                        state = rigid_order.most_general_over(self.problem, state)
                        same = self.encoding.matches(state)
                    else:
                        same = _same(self.encoding, state, switches)
                    yield state
                    found.append(_Found(frozenset(switches), f"(not {same})"))
                    if len(found) >= _BLOCKED and (cut := _cut(found)):
                        for side, holds in (f"(not {cut})", False), (cut, True):
                            cubes.append(
                                ([*cube, side], [f for f in found if (cut in f.switches) == holds])
                            )
                        break
                    session.add(asserted([found[-1].block]))

    def _next(self) -> tuple[str, list[str]] | None:
        """The hypothesis of the next model that derives no negative example, and its switches."""
        problem, encoding = self.problem, self.encoding
        assert problem.start is not None
        while self.session.check():
            model = self.session.model()
            parses = [encoding.parse(sentence, model) for sentence in problem.positives]
            state = problem.extended(problem.start, parses)
            assert state is not None
            clauses = [f"(not {encoding.holds(p)})" for p in _derived_negatives(problem, state)]
            if not clauses:
                pairs = zip(problem.positives, parses, strict=True)
                return state, [name for pair in pairs for name in encoding.switches(*pair)]
            self.forbidden += clauses
            self.session.add(asserted(clauses))
        return None


def _derived_negatives(problem: RigidProblem, state: str) -> list[Parse]:
    lexicon = problem.lexicon(state) if problem.negatives else None
    return [
        rigid_order.parse_of(problem, state, sentence, next(lexicon.derivations(sentence)))
        for sentence in problem.negatives
        if lexicon and lexicon.accepts(sentence)
    ]


def _same(encoding: Encoding, state: str, switches: list[str]) -> str:
    """A formula that only models of this hypothesis satisfy.

    An ambiguous lexicon comes from exponentially many choices of parses. All have only its own
    derivations, and categories that are its instances; no other hypothesis has both.
    """
    problem = encoding.problem
    if len(problem.words) > len(problem.slots) or len(problem.positives) == 1:
        return conjunction(switches)
    lexicon = problem.lexicon(state)
    if all(lexicon.count_parses(sentence) == 1 for sentence in problem.positives):
        return conjunction(switches)
    derived = [encoding.derived(sentence, lexicon) for sentence in problem.positives]
    return conjunction([*derived, encoding.matches(state)])


def _cut(found: Iterable[_Found]) -> str | None:
    """The switch that best halves what has been found."""
    found = list(found)
    uses = Counter(name for each in found for name in each.switches)
    best = min(uses, key=lambda name: (abs(2 * uses[name] - len(found)), name), default=None)
    return best if best and uses[best] < len(found) else None
