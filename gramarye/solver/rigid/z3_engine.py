"""The Z3 engine for plain corpora: every answer is a model or a proof from Z3."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Self

from gramarye.base.budget import MILLION, within_budget
from gramarye.base.progress import task
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.rigid.smt import count_applications
from gramarye.grammar.terms import TermList, subterms
from gramarye.solver.method import remembered
from gramarye.solver.rigid import conflicts
from gramarye.solver.rigid.agreement import Widening
from gramarye.solver.rigid.candidates import Candidates, WordSearches
from gramarye.solver.rigid.certificates import Certifier, confirm_contradiction
from gramarye.solver.rigid.core_search import CoreSearch
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.enumeration import ModelEnumerator
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.subsumption import is_admitted, most_general_over

#: The applications up to which the complete encoding of a whole corpus is quick to solve.
SMALL = 1500
#: The steps that depth-first search from a grammar may take for one of its first hypotheses. Past
#: those, Z3 would take longer to list them again than any stall is likely to.
STALL_STEPS, _WATCHED = 3 * MILLION, 200
#: The steps for candidates: from a listing; to give each word enough; and to find smaller ones.
_LISTING_STEPS, _ENOUGH_STEPS, _SMALLER_STEPS = 300_000, 12 * MILLION, 4 * MILLION
_STEPS_A_WORD = 250_000
#: How many grammars Z3 finds afresh, where a listing would only give near neighbours.
_VARIED = 4


class RigidZ3(RigidEngine):
    """Z3 chooses or checks the parses, and unification turns them into a hypothesis."""

    #: Whether the end of a depth-first search counts as a proof, without Z3.
    trusts_search = False

    def __init__(self, problem: RigidProblem, seed: int = 0, earlier: Self | None = None) -> None:
        super().__init__(problem, seed)
        self.is_small = count_applications(problem) <= SMALL
        self._search = CoreSearch(problem, seed, self.trusts_search)
        #: Hypotheses that the search for candidates has met, which differ in many words.
        self._met: list[TermList] = []
        self._certifier = Certifier(problem, seed)
        if earlier:
            self._search.resume(earlier._search)

    def confirmed(self, grammar: GroundGrammar | None) -> GroundGrammar | None:
        """The result of a core search, once Z3 has checked the part that was not its own."""
        if grammar:
            self._certifier.confirm([grammar])
        elif self.problem.start is None:
            confirm_contradiction(self.problem, self.seed)
        return grammar

    def confirm(self, suggestion: TermList) -> None:
        self.confirmed(GroundGrammar.of(self.problem, suggestion))

    @remembered
    def grammar(self) -> GroundGrammar | None:
        """A grammar without variables, or None if there is proved to be none."""
        return self.confirmed(self._search.find())

    def is_consistent(self) -> bool:
        return self.grammar() is not None

    @remembered
    def solution(self) -> TermList | None:
        if (grammar := self.grammar()) is None:
            return None
        found, limit = grammar.hypothesis(), self.problem.setting.max_categories
        if not limit and not self.problem.has_sets and self.is_small:
            return most_general_over(self.problem, found)
        if limit and len(subterms(found)) > limit:
            return grammar.instance_of(found)
        return found

    def unifiers(self) -> Iterator[TermList]:
        """In a large space, what search suggests and Z3 confirms; then what Z3 finds itself."""
        if (grammar := self.grammar()) is None:
            return
        if not self.is_small:
            search = DepthFirstSearch(self.problem).unifiers(grammar)
            suggested = self.distinct(unless_stalled(search, STALL_STEPS))
            yield from self._certifier.confirmed(suggested)
        yield from self.from_models(grammar)

    def from_models(self, grammar: GroundGrammar) -> Iterator[TermList]:
        """The unifiers of all models that Z3 finds, beginning with a grammar's."""
        yield grammar.hypothesis()
        if self.is_small or self.problem.has_sets:
            yield from ModelEnumerator(self.problem, self.seed).hypotheses()
            return
        # The complete encoding stalls on a large corpus, unless its categories are all but given.
        patterns = []
        for found in self._mutually_apart(most_general=False):
            yield found
            patterns.append(found)
        enumerator = ModelEnumerator(self.problem, self.seed)
        for pattern in patterns:
            yield from enumerator.instances(pattern)

    def unbounded_solutions(self, most_general: bool) -> Iterable[TermList]:
        if not most_general or self.problem.has_sets or not self.is_consistent():
            return super().unbounded_solutions(most_general)
        if not self.is_small:
            return self._mutually_apart(most_general=True)
        return self.distinct(ModelEnumerator(self.problem, self.seed).hypotheses(True))

    def _mutually_apart(self, most_general: bool) -> Iterator[TermList]:
        """Hypotheses of which none is an instance of an earlier one, until there is no other."""
        grammar = self.grammar()
        search = self._search.fork()
        while grammar:
            found = grammar.hypothesis()
            if most_general:
                found = most_general_over(self.problem, found)
            yield found
            grammar = self.confirmed(search.find_another(found))

    @remembered
    def agreed(self) -> TermList:
        """Widen one hypothesis by each further one that is no instance of it, until none is."""
        problem = self.problem
        if problem.setting.max_categories:
            return super().agreed()
        first = self.grammar()
        assert first is not None
        widening = Widening(problem, problem.named(first.hypothesis()), self.seed, self.confirm)
        for hypothesis in self._met:
            widening.take(hypothesis)
        if widening.search() and self.trusts_search:
            return widening.pattern
        search = self._search.fork()
        while grammar := self.confirmed(search.find_another(problem.spread(widening.pattern))):
            widening.take(grammar.hypothesis())
        return widening.pattern

    def varied(self) -> Iterator[TermList]:
        if not self.is_small:
            apart = islice(self._mutually_apart(most_general=False), _VARIED)
            yield from (
                each
                for each in unless_stalled(apart, STALL_STEPS)
                if is_admitted(self.problem, each)
            )
        yield from self.solutions(False)

    def find_candidates(self, table: Candidates) -> None:
        """List a small space. In a large one, search for each word within a budget."""
        problem = self.problem
        assert problem.start is not None
        self._met = table.witnesses
        listing_steps = _LISTING_STEPS if self.trusts_search else 10 * _LISTING_STEPS
        if within_budget(listing_steps, lambda: table.add_all(self.solutions(False))):
            return
        table.settle(problem.named(problem.start))
        within_budget(
            10 * _LISTING_STEPS, lambda: [*map(table.add, islice(self.varied(), _VARIED))]
        )
        searches = WordSearches(table, self.seed, self.confirm, self.trusts_search)
        within_budget(_ENOUGH_STEPS, lambda: searches.run(until_enough=True))
        further = min(_SMALLER_STEPS, _STEPS_A_WORD * len(problem.slots))
        within_budget(further, lambda: searches.run(until_enough=False))

    def _conflict(self) -> list[int]:
        whole = self.problem
        if whole.setting.max_categories:  # A proof of "none" does not rest on the bound.
            whole = RigidProblem.of(whole.corpus, replace(whole.setting, max_categories=None))

        def fits(lines: list[int]) -> bool:
            return type(self)(whole.only(lines), self.seed).is_consistent()

        with task("Finding a minimal conflict"):
            return conflicts.conflict(self._search, fits)


def unless_stalled(search: Iterator[TermList], steps: int) -> Generator[TermList, None, bool]:
    """All that a search gives, and True; or False once one of its first takes too many steps."""
    for _ in range(_WATCHED):
        found = within_budget(steps, lambda: list(islice(search, 1)))
        if not found:
            return found is not None
        yield from found
    yield from search
    return True
