"""The python-constraint engine for typed corpora."""

from collections.abc import Iterable, Iterator, Sequence

from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.encodings import csp
from gramarye.encodings.equations import Substitution, merged
from gramarye.encodings.parts import Part
from gramarye.solver.engine import most_general_of
from gramarye.solver.typed_engine import PartwiseEngine, subsumes


class Steps:
    """Ends a search that python-constraint cannot finish in reasonable time."""

    LIMIT = 2_000_000

    def __init__(self) -> None:
        self.taken = 0

    def take(self, steps: int = 1) -> None:
        """Count some work."""
        time_left()
        self.taken += steps
        if self.taken > self.LIMIT:
            raise Unknown("this problem is beyond the csp engine; use --engine z3")


class TypedCsp(PartwiseEngine):
    """python-constraint chooses slashes for assignments, and parses for hypotheses."""

    name = "csp"

    def model(self) -> Substitution | None:
        if self.problem.is_boolean:
            return self.assignment_of(self.parts(True))
        return _one_of_each(self._distinct(part) for part in self.parts(True))

    def assignment_of(self, parts: Sequence[Part]) -> Substitution | None:
        return _one_of_each(map(self.assignments_of, parts))

    def hypotheses_of(self, part: Part, most_general: bool) -> Iterator[Substitution]:
        found = self._distinct(part)
        return iter(most_general_of(found, subsumes)) if most_general else found

    def _distinct(self, part: Part) -> Iterator[Substitution]:
        parses = [each.alternatives() for each in part.constraints if not each.negated]
        agree = csp.typed_agreement([each for each in part.constraints if each.negated])
        if not parses:
            yield {}
            return
        steps = Steps()
        seen: set[frozenset[tuple[int, int]]] = set()
        problem = csp.choice_problem(
            parses, agree, lambda: steps.take(len(parses) + len(seen) // 8)
        )
        for choice in problem.getSolutionIter() if all(parses) else ():
            found = merged(parses[sentence][parse] for sentence, parse in choice.items())
            if (key := frozenset(found.items())) not in seen:
                seen.add(key)
                yield found

    def assignments_of(self, part: Part) -> Iterator[Substitution]:
        steps = Steps()
        problem = csp.slash_problem(
            part.constraints, lambda: steps.take(1 + len(part.occurs) // 50)
        )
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
