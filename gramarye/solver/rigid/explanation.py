"""Explaining a consistent plain space in stages, so that a time limit leaves what is proved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from gramarye.base.budget import MILLION, spend, within_budget
from gramarye.base.deadline import share_of_time
from gramarye.base.errors import Unknown
from gramarye.grammar.terms import TermList, variables_in
from gramarye.solver.answers import Explanation, PartialExplanation, WordReport
from gramarye.solver.explanation import with_rivals
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.rigid.candidates import Candidates
from gramarye.solver.rigid.hypothesis import RigidHypothesis
from gramarye.solver.rigid.subsumption import unrelated_pair

if TYPE_CHECKING:
    from gramarye.solver.rigid.space import RigidSpace

#: The steps of a first look for two rivals, before the candidates.
_GLANCE_STEPS = 2 * MILLION
#: The most candidates that are reported of a list that is not complete.
_REPORTED = 100


def explain(space: "RigidSpace", basis: Explanation, max_length: int) -> Explanation:
    """The rivals, each word's candidates, and what all hypotheses agree on."""
    table = Candidates(space.problem)
    rivals: list[Hypothesis] | None = None
    agreed = space.problem.initial_named
    try:
        rivals = within_budget(_GLANCE_STEPS, space.rivals)
        # A list may be incomplete, so the end of its time is not the end of the explanation.
        with suppress(Unknown), share_of_time(0.5):
            space.engine.find_candidates(table)
        spend(0)
        rivals = rivals or unrelated_rivals(space, table.witnesses) or space.rivals()
        table.settle(agreed := space.engine.agreed())
    except Unknown as unknown:
        unique = None if rivals is None else len(rivals) == 1
        entries = list(_word_reports(table, agreed))
        unknown.partial = PartialExplanation(entries, unique, _witnesses(rivals or []))
        raise
    entries, constraints = list(_word_reports(table, agreed)), space.problem.constraints(agreed)
    found = replace(basis, constraints=constraints, entries=entries, witnesses=_witnesses(rivals))
    return with_rivals(space, found, rivals, max_length)


def unrelated_rivals(space: "RigidSpace", among: Iterable[TermList]) -> list[Hypothesis]:
    """Two of these hypotheses that show that the space is not unique, or none."""
    return [RigidHypothesis(space.problem, each) for each in unrelated_pair(space.problem, among)]


def _witnesses(rivals: list[Hypothesis]) -> list[Hypothesis] | None:
    return rivals if len(rivals) > 1 else None


def _word_reports(table: Candidates, agreed: TermList) -> Iterator[WordReport]:
    problem, text = table.problem, table.problem.coder.text
    words = [word for word, term in zip(problem.words, problem.initial_terms, strict=True) if term]
    for word, initial, now in zip(words, problem.initial_named, agreed, strict=False):
        complete = word in table.complete
        candidates = table.smallest_first(word)[: None if complete else _REPORTED]
        still_open = tuple(map(text, variables_in(now)))
        yield WordReport(
            word, text(initial), text(now), still_open, tuple(map(text, candidates)), complete
        )
