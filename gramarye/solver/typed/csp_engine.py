"""The python-constraint engine for typed corpora."""

from collections.abc import Iterable, Iterator, Sequence

from gramarye.encodings.csp import choice_problem
from gramarye.encodings.typed.csp import agreement, slash_problem
from gramarye.encodings.typed.equations import FORWARD, Substitution, merged
from gramarye.encodings.typed.forest import demand
from gramarye.solver.engine import CspSteps, most_general_of
from gramarye.solver.method import CSP, used
from gramarye.solver.typed.engine import subsumes
from gramarye.solver.typed.partwise import PartwiseEngine
from gramarye.solver.typed.propagation import Part


class TypedCsp(PartwiseEngine):
    """The engine in which python-constraint chooses the slashes, or the parses, of each part."""

    def model(self) -> Substitution | None:
        if self.reduced() is None:
            return None
        return _one_of_each(map(self._models, self.parts(True)))

    def _models(self, part: Part) -> Iterator[Substitution]:
        """A part's solutions, after those that take every argument on the right first."""
        wishes = [demand([(x, FORWARD)]) for x in part.occurs if x in self.right_first]
        listing = self.assignments_of if self.problem.is_boolean else self._distinct
        if wishes:
            yield from listing(Part.of([*wishes, *part.constraints]))
        yield from listing(part)

    def assignment_of(self, parts: Sequence[Part]) -> Substitution | None:
        return _one_of_each(map(self.assignments_of, parts))

    def hypotheses_of(self, part: Part, most_general: bool) -> Iterator[Substitution]:
        found = self._distinct(part)
        return iter(most_general_of(found, subsumes)) if most_general else found

    def _distinct(self, part: Part) -> Iterator[Substitution]:
        parses = [each.alternatives() for each in part.constraints if not each.negated]
        agree = agreement([each for each in part.constraints if each.negated])
        if not parses:
            yield {}
            return
        used(CSP)
        steps = CspSteps()
        seen: set[frozenset[tuple[int, int]]] = set()
        problem = choice_problem(parses, agree, lambda: steps.take(len(parses) + len(seen) // 8))
        for choice in problem.getSolutionIter() if all(parses) else ():
            found = merged(parses[sentence][parse] for sentence, parse in choice.items())
            if (key := frozenset(found.items())) not in seen:
                seen.add(key)
                yield found

    def assignments_of(self, part: Part) -> Iterator[Substitution]:
        used(CSP)
        steps = CspSteps()
        problem = slash_problem(part.constraints, lambda: steps.take(1 + len(part.occurs) // 50))
        for assignment in problem.getSolutionIter():
            steps.taken = 0
            yield assignment


def _one_of_each(streams: Iterable[Iterator[Substitution]]) -> Substitution | None:
    found = []
    for stream in streams:
        if (one := next(stream, None)) is None:
            return None
        found.append(one)
    return merged(found)
