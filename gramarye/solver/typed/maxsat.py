"""The fewest typed sentences to drop: MaxSAT by MaxRes (Narodytska and Bacchus 2014), on Z3."""

from collections.abc import Callable, Iterable
from itertools import count

from gramarye.base.progress import track
from gramarye.encodings.smtlib import asserted, declared
from gramarye.encodings.typed.forest import Constraint
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.smt import Booleans
from gramarye.solver.conflicts import breakable
from gramarye.solver.method import shown_to_z3
from gramarye.solver.typed.conflicts import SwitchedSolver, suspects
from gramarye.solver.typed.propagation import Part, batches, propagate, split
from gramarye.solver.z3_session import Session

_BATCH = 2000


class MaxRes:
    """Booleans of which as many as possible are to hold, relaxed one core at a time."""

    def __init__(self, add: Callable[[str], None]) -> None:
        """``add`` gives a script to the solver."""
        self.add = add
        #: The Booleans to assume. A model of them all is optimal.
        self.wanted: dict[str, None] = {}
        self._fresh = (f"r{number}" for number in count())

    def give_up(self, core: Iterable[str]) -> None:
        """Stop asking for these."""
        for name in core:
            del self.wanted[name]

    def resolve(self, core: list[str]) -> None:
        """One of a core must fail. Replace it by Booleans that say that no second one does."""
        self.give_up(core)
        first, *others = core
        for name in others:
            spared, both = next(self._fresh), next(self._fresh)
            meanings = f"(=> {spared} (or {first} {name}))", f"(=> {both} (and {first} {name}))"
            self.add(declared([spared, both]) + asserted(meanings))
            self.wanted[spared], first = None, both


def drop(problem: TypedProblem, theory: Booleans, seed: int) -> list[int]:
    """The fewest sentences without which there is a hypothesis."""
    dropped: list[int] = []
    for lines in track(_independent_groups(problem), "Repairing"):
        dropped += _fewest(SwitchedSolver(problem, theory, seed), lines, seed)
    return sorted(dropped)


def _independent_groups(problem: TypedProblem) -> list[list[int]]:
    """Groups of lines that can be repaired apart. Negative examples tie everything together."""
    if not problem.is_boolean or not problem.sentences:
        return [problem.lines]
    lines: dict[Constraint, list[int]] = {}
    for line, constraint in problem.constraints.items():
        lines.setdefault(constraint, []).append(line)
    return [
        sorted(line for constraint in batch for line in lines.get(constraint, ()))
        for batch in batches(split(problem.system()), _BATCH)
    ]


def _fewest(solver: SwitchedSolver, lines: list[int], seed: int) -> list[int]:
    """Repair the sentences that propagation blames, and add more until the rest fit too."""
    problem, session = solver.problem, solver.session
    soft = MaxRes(session.add)
    blamed = suspects(problem, lines) if problem.is_boolean else []
    while True:
        soft.wanted.update(dict.fromkeys(solver.add(blamed or lines)))
        while not session.check(list(soft.wanted)):
            soft.resolve(breakable(session.core()))
        model = session.model()
        dropped = {line for line in solver.lines if model.get(f"s{line}") != "true"}
        if len(solver.lines) == len(lines):
            return sorted(dropped)
        kept = [line for line in lines if line not in dropped]
        blamed = suspects(problem, kept)
        if not blamed and _fit(problem, kept, solver.theory, seed):
            return sorted(dropped)


def _fit(problem: TypedProblem, lines: list[int], theory: Booleans, seed: int) -> bool:
    """Whether these sentences have a hypothesis."""
    constraints = {problem.constraints[line]: line for line in lines}
    part = Part.of([*problem.background(), *constraints])
    if (reduced := propagate(part)) is None:
        return False
    pairs = zip(reduced.rest, reduced.origins, strict=True)
    still_open = {part.constraints[at] for each, at in pairs if not each.forest.is_true}
    shown_to_z3(line for line in lines if problem.constraints[line] in still_open)
    return Session(theory.logic, seed, theory.script(reduced.binding())).check()
