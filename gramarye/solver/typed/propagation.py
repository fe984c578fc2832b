"""Constraint propagation for typed corpora, and the independent parts that it leaves.

An equation that all parses of a sentence share holds in every hypothesis. Applying it may remove
parses of other sentences, which then share more. This is unit propagation (Davis and Putnam 1960)
for forests of equations.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gramarye.base.budget import spend
from gramarye.base.deadline import time_left
from gramarye.encodings.typed.equations import Equation, Substitution, find, merged
from gramarye.encodings.typed.forest import (
    NO_PARSE,
    SETTLED,
    Constraint,
    EquationForest,
    Reduction,
    compact,
    pattern_of,
)


class Part(NamedTuple):
    """Some constraints, and for each of their variables the positions of those that have it."""

    constraints: Sequence[Constraint]
    occurs: dict[int, list[int]]

    @classmethod
    def of(cls, constraints: Iterable[Constraint]) -> "Part":
        """The distinct constraints, indexed."""
        distinct = list(dict.fromkeys(constraints))
        occurs: dict[int, list[int]] = {}
        for index, constraint in enumerate(distinct):
            for term in constraint.terms:
                if term in occurs:
                    occurs[term].append(index)
                else:
                    occurs[term] = [index]
        return cls(distinct, occurs)


class Reduced(NamedTuple):
    """The equations of every solution, and the constraints that still leave a choice."""

    settled: Substitution
    rest: list[Constraint]
    #: The position of each of the rest among the constraints that were propagated.
    origins: list[int]

    def binding(self) -> list[Constraint]:
        """Those of the rest that can fail. The others only add less general hypotheses."""
        return [constraint for constraint in self.rest if not constraint.forest.is_true]


@dataclass
class Blame:
    """A record of why propagation failed. With ``persist``, it goes on past each failure."""

    persist: bool
    #: The positions of the constraints that are to wait until all the others have had their turn.
    doubted: Collection[int] = ()
    #: The positions of the constraints that had no parse left.
    failed: list[int] = field(default_factory=list)
    #: For each bound variable, the position of the constraint that bound it, and its term.
    causes: dict[int, tuple[int, int]] = field(default_factory=dict)

    def suspects(self, part: Part) -> list[int]:
        """Failed constraints with all that led to their failure: a contradictory set."""
        found = list(self.failed)
        seen = set(found)
        unvisited = dict(self.causes)
        for index in found:
            for term in part.constraints[index].terms:
                while term in unvisited:
                    cause, term = unvisited.pop(term)
                    if cause not in seen:
                        seen.add(cause)
                        found.append(cause)
        return found


#: :func:`propagate` as a search calls it, or the same with a proof of each result.
Propagator = Callable[[Part, Equation | None], Reduced | None]


def propagate(
    part: Part, equation: Equation | None = None, blame: Blame | None = None
) -> Reduced | None:
    """Apply agreed equations until nothing changes; None means a contradiction.

    With ``equation``, the part is one that was reduced before, and that equation is added.
    """
    constraints: list[Constraint | None] = list(part.constraints)
    bound: Substitution = {}
    if equation is None:
        # Short sentences first, since what they settle shrinks the forests of long ones.
        agenda = sorted(range(len(constraints)), key=lambda i: len(part.constraints[i].terms))
        if blame:
            agenda.sort(key=blame.doubted.__contains__)
    else:
        bound[equation[0]] = equation[1]
        agenda = list(part.occurs[equation[0]])
    spend(2 * len(constraints) + 10 * len(agenda))
    waiting = set(agenda)
    # The constraints to wake when a variable is bound, once others have been merged into it.
    inherited: dict[int, list[int]] = {}

    def bind(a: int, b: int) -> None:
        bound[a] = b
        if blame:
            blame.causes[a] = index, b
        watchers = inherited.pop(a, None) or part.occurs[a]
        if b >= 0:
            if b not in inherited:
                inherited[b] = list(part.occurs[b])
            inherited[b] += watchers
        for other in watchers:
            if other not in waiting:
                waiting.add(other)
                agenda.append(other)

    for index in agenda:
        if not index & 255:
            time_left()
        forest, terms, negated = constraints[index] or part.constraints[index]
        terms = tuple([find(bound, term) if term in bound else term for term in terms])
        reduction = _negative(forest, terms) if negated else forest.reduced(terms)
        constraints[index] = None
        if reduction is None:
            if blame:
                blame.failed.append(index)
            if blame and blame.persist:
                continue
            return None
        implied, forest, positions = reduction
        for a, b in implied:
            a, b = find(bound, terms[a]), b if b < 0 else find(bound, terms[b])
            if a != b:
                bind(max(a, b), min(a, b))
        # A constraint that is done with stays in ``waiting``, so it never comes up again.
        if forest is not SETTLED:
            terms = tuple([find(bound, terms[at]) for at in positions])
            constraints[index] = Constraint(forest, terms, negated)
            waiting.remove(index)
    origins = [index for index, constraint in enumerate(constraints) if constraint]
    return Reduced(merged([bound]), list(filter(None, constraints)), origins)


def _negative(forest: EquationForest, terms: tuple[int, ...]) -> Reduction | None:
    """A negative example implies nothing. It fails once a parse holds, and goes when none can."""
    forest, positions, _ = compact(forest.nodes, pattern_of(terms))
    if forest.is_true:
        return None
    return Reduction((), SETTLED if forest is NO_PARSE else forest, positions)


def split(constraints: Iterable[Constraint]) -> list[Part]:
    """The connected parts, which share no variable and so are solved apart."""
    whole = Part.of(constraints)
    unseen = dict(whole.occurs)
    taken: set[int] = set()
    groups = []
    for first in range(len(whole.constraints)):
        if first in taken:
            continue
        taken.add(first)
        group = [first]
        for index in group:
            for term in whole.constraints[index].terms:
                for other in unseen.pop(term, ()):
                    if other not in taken:
                        taken.add(other)
                        group.append(other)
        groups.append(group)
    if len(groups) == 1:
        return [whole]
    return [Part.of([whole.constraints[index] for index in sorted(group)]) for group in groups]


def batches(parts: Iterable[Part], size: int) -> Iterator[list[Constraint]]:
    """Parts gathered to about ``size`` constraints: a solver costs to start, and more if large."""
    batch: list[Constraint] = []
    for part in parts:
        batch += part.constraints
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
