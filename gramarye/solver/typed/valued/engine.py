"""The engines for typed corpora in which a word and type may have several categories."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Self

from gramarye.encodings.typed.equations import Substitution, Values
from gramarye.encodings.typed.problem import Categories, TypedProblem
from gramarye.encodings.typed.slots import SetProblem, UseProblem
from gramarye.grammar.sentence import Token
from gramarye.solver.engine import check_held, most_general_of
from gramarye.solver.method import remembered
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.valued.generalisation import Generalisation
from gramarye.solver.typed.valued.instances import distinct, subsumes
from gramarye.solver.typed.valued.search import LexiconSearch


class ValuedEngine(TypedEngine):
    """Answers each question by giving a problem over slots to an engine of the class ``inner``."""

    def __init__(self, problem: TypedProblem, seed: int, inner: type[TypedEngine]) -> None:
        super().__init__(problem, seed)
        self.inner = inner

    @cached_property
    def uses(self) -> UseProblem:
        """The problem with every most general hypothesis, and few others."""
        return UseProblem(self.problem.variables, self.problem.kept)

    @cached_property
    def sets(self) -> SetProblem:
        """The problem of the assignments."""
        return SetProblem(self.problem.variables, self.problem.kept)

    @cached_property
    def _on_uses(self) -> TypedEngine:
        return self.inner(self.uses, self.seed)

    @cached_property
    def _on_sets(self) -> TypedEngine:
        return self.inner(self.sets, self.seed)

    def of(self, problem: TypedProblem) -> Self:
        return type(self)(problem, self.seed, self.inner)

    def _listed(self, problem: UseProblem, most_general: bool) -> Iterator[Categories]:
        return map(problem.categories, self.inner(problem, self.seed).solutions(most_general))

    @remembered
    def solution(self) -> Substitution | None:
        found = self._on_uses.solution()
        return None if found is None else self.problem.numbered(self.uses.categories(found))

    def near(self, most_general: bool) -> Iterator[Categories]:
        """Some hypotheses that are quick to list, with repeats. They need not be most general."""
        return self._listed(self.uses, True) if most_general else iter(())

    def solutions(self, most_general: bool) -> Iterator[Substitution]:
        if not self.is_consistent():
            return
        if most_general:
            yield from map(self.problem.numbered, most_general_of(self._held(), subsumes))
        else:
            yield from map(self.problem.numbered, distinct(chain(self.near(False), self._all())))

    def _all(self) -> Iterator[Categories]:
        problem = UseProblem(self.problem.variables, self.problem.kept, merging=True)
        yield from self._listed(problem, False)

    def _held(self) -> Iterator[Categories]:
        for held, hypothesis in enumerate(distinct(self._listed(self.uses, True))):
            check_held(held * len(hypothesis), "the search for the most general")
            yield hypothesis

    @remembered
    def search(self) -> LexiconSearch:
        """The search for a likely lexicon, with its first draft."""
        return LexiconSearch(self.problem, self.seed, self.inner.checks_with_z3)

    def improvements(self) -> Iterator[tuple[Generalisation, bool]]:
        """In a consistent problem: ever smaller lexicons, and whether each is proved least.

        Here the proof is that all the hypotheses have been listed.
        """
        problem, search, first = self.problem, self.search(), self.solution()
        assert first is not None
        fewest = math.inf
        for categories in chain([problem.categories_in(first)], self._all()):
            if problem.extra_entries(categories) < fewest:
                search.take(categories)
                found = Generalisation(search.draft)
                fewest = problem.extra_entries(found.drafted)
                yield found, False
            if not fewest:
                break
        yield found, True

    def assignments(self) -> Iterator[Substitution]:
        found = map(self.sets.categories, self._on_sets.assignments())
        return map(self.problem.numbered, found)

    def count_assignments(self) -> int:
        return self._on_sets.count_assignments()

    @remembered
    def agreed_uses(self) -> Categories:
        """In a consistent problem: each token's uses, under the equations of every hypothesis."""
        return self.uses.categories(self._on_uses.agreed())

    @remembered
    def agreed(self) -> Substitution:
        """The equations that hold of all a token's categories, as those of its first."""
        return _of_every_category(self.problem.entries, self.agreed_uses())

    def needed(self) -> Categories:
        """For each token, the categories that every hypothesis has, then what its others share."""
        agreed, found = self.agreed(), {}
        for token, some in self.agreed_uses().items():
            found[token] = [category for category in some if max(category, default=-1) < 0]
            if len(found[token]) < len(some):
                found[token].append(tuple([agreed.get(x, x) for x in self.problem.entries[token]]))
        return found

    def _conflict(self) -> list[int]:
        return self._on_uses.conflict()

    def _drop(self) -> list[int]:
        return self._on_uses.drop()


class SearchingEngine(ValuedEngine):
    """The same for Z3, which need not see every sentence to find a hypothesis or a conflict."""

    @remembered
    def _found(self) -> Generalisation | None:
        return Generalisation(self.search().draft) if self.search().run(minimise=False) else None

    @remembered
    def solution(self) -> Substitution | None:
        found = self._found()
        return None if found is None else self.problem.numbered(found.categories())

    def near(self, most_general: bool) -> Iterator[Categories]:
        found = self._found()
        assert found is not None
        problem = UseProblem(self.problem.variables, self.problem.kept, partition=found.partition())
        return self._listed(problem, most_general)

    def improvements(self) -> Iterator[tuple[Generalisation, bool]]:
        found, search = self._found(), self.search()
        assert found is not None
        if self.problem.extra_entries(found.drafted):
            yield found, False
            search.run(minimise=True)
            found = Generalisation(search.draft)
        yield found, True

    def _conflict(self) -> list[int]:
        few = UseProblem(self.problem.variables, self.search().refuted)
        return self.inner(few, self.seed).conflict()


def valued_engine(problem: TypedProblem, seed: int, inner: type[TypedEngine]) -> ValuedEngine:
    """The engine that keeps to the solver of ``inner``."""
    return (SearchingEngine if inner.uses_z3 else ValuedEngine)(problem, seed, inner)


def _of_every_category(
    entries: Mapping[Token, range], categories: Mapping[Token, Sequence[Values]]
) -> Substitution:
    """Two variables of a token are equal if they are so in each of its categories.

    A variable equals a constant, or one of another token, if it does so in all the categories.
    """
    least: dict[object, int] = {}
    found = {}
    for token, own in entries.items():
        for variable, terms in zip(own, zip(*categories[token], strict=True), strict=True):
            if len(set(terms)) > 1:
                found[variable] = least.setdefault((token, terms), variable)
            else:
                found[variable] = terms[0] if terms[0] < 0 else least.setdefault(terms[0], variable)
    return {variable: term for variable, term in found.items() if variable != term}
