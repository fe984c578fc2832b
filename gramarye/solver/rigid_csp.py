"""The python-constraint engine for small plain corpora."""

from collections.abc import Iterator

from gramarye.encodings import csp
from gramarye.encodings.rigid import Parse
from gramarye.encodings.rigid_parses import parses_of
from gramarye.solver.rigid_engine import RigidEngine
from gramarye.solver.typed_csp import Steps

_DOMAIN = 60_000


class RigidCsp(RigidEngine):
    """One variable for each sentence, whose values are its parses; together they must unify."""

    name = "csp"

    def states(self) -> Iterator[str]:
        problem, steps = self.problem, Steps()
        if (start := problem.start) is None:
            return
        purpose = "for the csp engine; use --engine z3"
        domains = [parses_of(problem, sentence, _DOMAIN, purpose) for sentence in problem.positives]
        if not domains:
            yield start
        if not domains or not all(domains):
            return

        def agree(parses: list[Parse]) -> bool:
            steps.take(2 * len(parses))
            return problem.extended(start, parses) is not None

        for choice in csp.choice_problem(domains, agree, steps.take).getSolutionIter():
            state = problem.extended(start, (domains[n][choice[n]] for n in sorted(choice)))
            assert state is not None
            yield state
