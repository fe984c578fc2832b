"""The python-constraint engine for small plain corpora."""

from collections.abc import Iterator

from gramarye.encodings import csp
from gramarye.encodings.rigid.parses import parses_of
from gramarye.encodings.rigid.problem import Parse
from gramarye.grammar.terms import TermList
from gramarye.solver.engine import CspSteps
from gramarye.solver.method import CSP, used
from gramarye.solver.rigid.engine import RigidEngine

_DOMAIN = 60_000


class RigidCsp(RigidEngine):
    """The engine with a variable for each sentence, whose values are parses that must unify."""

    def unifiers(self) -> Iterator[TermList]:
        problem, steps = self.problem, CspSteps()
        if (start := problem.start) is None:
            return
        purpose = "for the csp engine; use `engine` z3"
        domains = [parses_of(problem, sentence, _DOMAIN, purpose) for sentence in problem.positives]
        if not domains:
            yield start
        if not domains or not all(domains):
            return

        def agree(parses: list[Parse]) -> bool:
            steps.take(2 * len(parses))
            return problem.extended(start, parses) is not None

        used(CSP)
        for choice in csp.choice_problem(domains, agree, steps.take).getSolutionIter():
            found = problem.extended(start, (domains[n][choice[n]] for n in sorted(choice)))
            assert found is not None
            yield found
