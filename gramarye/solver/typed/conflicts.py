"""Minimal conflicts of a typed corpus, from Z3's unsatisfiable cores."""

from collections.abc import Iterable

from gramarye.encodings.smtlib import asserted, conjunction, declared, disjunction
from gramarye.encodings.typed.forest import NO_PARSE, Constraint
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.smt import Booleans
from gramarye.grammar.sentence import Token
from gramarye.solver.conflicts import minimal_conflict
from gramarye.solver.method import shown_to_z3, used
from gramarye.solver.typed.propagation import Blame, Part, propagate
from gramarye.solver.z3_session import Session


class SwitchedSolver:
    """A solver in which the sentence on line 7 holds where ``s7`` does.

    Z3's time for each core grows with the sentences that it has, so they are added on demand.
    """

    def __init__(self, problem: TypedProblem, theory: Booleans, seed: int) -> None:
        self.problem = problem
        self.theory = theory
        self.session = Session(theory.logic, seed, theory.declare([]))
        self.lines: set[int] = set()
        self.variables: set[int] = set()
        self.negatives = {sentence.line: sentence for sentence in problem.negatives}
        #: The switches of the positive examples that have each token.
        self.providers: dict[Token, list[str]] = {}
        if self.negatives:
            for sentence in problem.positives:
                for token in sentence.tokens:
                    self.providers.setdefault(token, []).append(f"s{sentence.line}")
        self._load([("true", constraint) for constraint in problem.background()])

    def _load(self, guarded: list[tuple[str, Constraint]]) -> None:
        new = sorted({term for _, each in guarded for term in each.terms} - self.variables)
        self.variables.update(new)
        formulas = (f"(=> {guard} {self.theory.formula(each)})" for guard, each in guarded)
        self.session.add(
            declared(map(self.theory.term, new), self.theory.sort) + asserted(formulas)
        )

    def add(self, lines: Iterable[int]) -> list[str]:
        """The switches of those of these sentences that are new."""
        new = sorted(set(lines) - self.lines)
        self.lines.update(new)
        shown_to_z3(new)
        switches = [f"s{line}" for line in new]
        self.session.add(declared(switches))
        self._load([(self.guard(line), self.problem.constraints[line]) for line in new])
        return switches

    def guard(self, line: int) -> str:
        """A negative example excludes something only while positive ones bring its words."""
        tokens = self.problem.needed_by(self.negatives[line]) if line in self.negatives else []
        return conjunction([f"s{line}", *(disjunction(self.providers[token]) for token in tokens)])


def _suspects(problem: TypedProblem) -> list[int]:
    """Sentences that propagation shows to be contradictory; none if it cannot."""
    part = Part.of(problem.system())
    used("propagation")
    blame = Blame(persist=False)
    propagate(part, blame=blame)
    suspected = {part.constraints[index] for index in blame.suspects(part)}
    return [line for line, each in problem.constraints.items() if each in suspected]


def conflict(problem: TypedProblem, theory: Booleans, seed: int) -> list[int]:
    """A minimal set of sentences with no hypothesis, in a problem that has none."""
    lines = list(problem.constraints)
    if problem.is_boolean:
        alone = [line for line in lines if problem.constraints[line].forest is NO_PARSE]
        lines = alone[:1] or _suspects(problem) or lines
    solver = SwitchedSolver(problem, theory, seed)
    consistent = solver.session.check(solver.add(lines))
    assert not consistent
    core = sorted(int(switch[1:]) for switch in solver.session.core())
    return minimal_conflict(
        core, lambda some: not solver.session.check([f"s{line}" for line in some])
    )
