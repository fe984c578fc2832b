"""Listing rigid hypotheses from Z3's models, at an even pace."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gramarye.encodings.category_sorts import Sort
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


def listing(
    problem: RigidProblem, sort: Sort, seed: int, most_general: bool = False
) -> Iterator[str]:
    """The hypothesis of each choice of parses that has a model of this sort; some come again."""
    encoding = whole(problem, sort, exact=True)
    session = Session(sort.logic, seed, encoding.script())
    assert problem.start is not None
    cubes: list[tuple[list[str], list[_Found]]] = [([], [])]
    forbidden: list[str] = []
    while cubes:
        cube, found = cubes.pop()
        with session.scope():
            session.add(asserted([*cube, *forbidden, *(each.block for each in found)]))
            while session.check():
                model = session.model()
                parses = [encoding.parse(sentence, model) for sentence in problem.positives]
                state = problem.extended(problem.start, parses)
                assert state is not None
                if derived := _derived_negatives(problem, state):
                    clauses = [f"(not {encoding.holds(parse)})" for parse in derived]
                    forbidden += clauses
                    session.add(asserted(clauses))
                    continue
                pairs = zip(problem.positives, parses, strict=True)
                switches = [name for pair in pairs for name in encoding.switches(*pair)]
                if most_general:
                    state = rigid_order.most_general_over(problem, state)
                    same = encoding.matches(state)
                else:
                    same = _same(encoding, state, switches)
                yield state
                found.append(_Found(frozenset(switches), f"(not {same})"))
                if len(found) >= _BLOCKED and (cut := _cut(found)):
                    cubes.append(
                        ([*cube, f"(not {cut})"], [f for f in found if cut not in f.switches])
                    )
                    cubes.append(([*cube, cut], [f for f in found if cut in f.switches]))
                    break
                session.add(asserted([found[-1].block]))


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
