"""Minimal conflicts and least repairs of a typed corpus, by Z3's unsatisfiable cores."""

from collections.abc import Collection, Iterable
from itertools import count

from gramarye.base.progress import task
from gramarye.encodings.forest import NO_PARSE, Constraint
from gramarye.encodings.parts import Blame, Part, batches, propagate, split
from gramarye.encodings.smtlib import Booleans, asserted, conjunction, declared, disjunction
from gramarye.encodings.typed import TypedProblem
from gramarye.grammar.sentence import Token
from gramarye.solver.engine import droppable, minimal
from gramarye.solver.z3_session import Session

_BATCH = 2000
_WITNESSES = 2


class _Switched:
    """A solver in which the sentence on line 7 holds where ``s7`` does.

    Z3's time for each core grows with the sentences that it has, so they are added on demand.
    """

    def __init__(self, problem: TypedProblem, theory: Booleans, seed: int) -> None:
        self.problem = problem
        self.theory = theory
        self.session = Session(theory.logic, seed, theory.declare([]))
        self.lines: set[int] = set()
        self.variables: set[int] = set()
        self.negatives = {s.line: s for s in problem.sentences if s.negative}
        self.providers: dict[Token, list[str]] = {}
        for sentence in problem.sentences if self.negatives else ():
            for token in () if sentence.negative else sentence.tokens:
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
        switches = [f"s{line}" for line in new]
        self.session.add(declared(switches))
        self._load([(self.guard(line), self.problem.constraints[line]) for line in new])
        return switches

    def guard(self, line: int) -> str:
        """A negative example excludes something only while positive ones bring its words."""
        tokens = self.problem.supports(self.negatives[line]) if line in self.negatives else []
        return conjunction([f"s{line}", *(disjunction(self.providers[token]) for token in tokens)])


def _suspects(problem: TypedProblem, lines: Collection[int], all_: bool = True) -> list[int]:
    """Sentences among these that propagation shows to be contradictory; none if it cannot.

    With ``all_``, those of every contradiction, and a few more for each of its variables: one
    witness against a wrong sentence does not show which of the two to drop.
    """
    part = Part.of([*problem.background(), *map(problem.constraints.__getitem__, lines)])
    blame = Blame(persist=all_)
    propagate(part, blame=blame)
    found = blame.suspects(part)
    for index in blame.failed if all_ else ():
        found += (
            n for term in part.constraints[index].terms for n in part.occurs[term][:_WITNESSES]
        )
    suspected = {part.constraints[index] for index in found}
    return [line for line in lines if problem.constraints[line] in suspected]


def conflict(problem: TypedProblem, theory: Booleans, seed: int) -> list[int]:
    """A minimal set of sentences with no hypothesis, in a problem that has none."""
    lines = list(problem.constraints)
    if problem.is_boolean:
        alone = [line for line in lines if problem.constraints[line].forest is NO_PARSE]
        lines = alone[:1] or _suspects(problem, lines, all_=False) or lines
    solver = _Switched(problem, theory, seed)
    consistent = solver.session.check(solver.add(lines))
    assert not consistent
    core = sorted(int(switch[1:]) for switch in solver.session.core())
    return minimal(core, lambda some: not solver.session.check([f"s{line}" for line in some]))


def drop(problem: TypedProblem, theory: Booleans, seed: int) -> list[int]:
    """The fewest sentences without which there is a hypothesis."""
    with task("Repairing") as progress:
        dropped: list[int] = []
        groups = [list(problem.constraints)]
        if problem.is_boolean and groups[0]:
            lines: dict[Constraint, list[int]] = {}
            for line, constraint in problem.constraints.items():
                lines.setdefault(constraint, []).append(line)
            groups = [
                sorted(line for constraint in batch for line in lines.get(constraint, ()))
                for batch in batches(split(problem.system()), _BATCH)
            ]
        progress.total = len(groups)
        for group in groups:
            dropped += _fewest(_Switched(problem, theory, seed), group, seed)
            progress.done += 1
        return sorted(dropped)


def _fewest(solver: _Switched, lines: list[int], seed: int) -> list[int]:
    """MaxSAT by resolving cores (MaxRes), over no more of the sentences than prove the bound."""
    problem, session = solver.problem, solver.session
    fresh = (f"r{number}" for number in count())
    wanted: dict[str, None] = {}
    more = (problem.is_boolean and _suspects(problem, lines)) or lines
    while True:
        wanted.update(dict.fromkeys(solver.add(more)))
        while not session.check(list(wanted)):
            # One of the core must fail; each of the new switches says that no second one does.
            first, *others = droppable(session.core())
            del wanted[first]
            for switch in others:
                del wanted[switch]
                spared, both = next(fresh), next(fresh)
                meanings = (
                    f"(=> {spared} (or {first} {switch}))",
                    f"(=> {both} (and {first} {switch}))",
                )
                session.add(declared([spared, both]) + asserted(meanings))
                wanted[spared], first = None, both
        model = session.model()
        dropped = {line for line in solver.lines if model.get(f"s{line}") != "true"}
        kept = [line for line in lines if line not in dropped]
        if len(solver.lines) == len(lines):
            return sorted(dropped)
        if not (more := _suspects(problem, kept)):
            system = [*problem.background(), *map(problem.constraints.__getitem__, kept)]
            reduced = propagate(Part.of(system))
            theory = solver.theory
            if reduced and Session(theory.logic, seed, theory.script(reduced.binding())).check():
                return sorted(dropped)
            more = lines
