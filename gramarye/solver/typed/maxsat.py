"""The fewest typed sentences to drop: MaxSAT by MaxRes (Narodytska and Bacchus 2014), on Z3."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count

from gramarye.base.progress import track
from gramarye.encodings.smtlib import asserted, declared
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation
from gramarye.encodings.typed.forest import Constraint
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.smt import Booleans
from gramarye.solver.conflicts import breakable
from gramarye.solver.method import shown_to_z3, used
from gramarye.solver.typed.conflicts import SwitchedSolver
from gramarye.solver.typed.propagation import Blame, Part, batches, propagate, split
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
    review = _Review(problem, lines) if problem.is_boolean else None
    blamed = review.blamed(lines) if review else []
    while True:
        soft.wanted.update(dict.fromkeys(solver.add(blamed or lines)))
        while not session.check(list(soft.wanted)):
            soft.resolve(breakable(session.core()))
        model = session.model()
        dropped = {line for line in solver.lines if model.get(f"s{line}") != "true"}
        if review is None or len(solver.lines) == len(lines):
            return sorted(dropped)
        blamed = review.blamed([line for line in lines if line not in dropped])
        if not blamed and review.rest_fits(solver.theory, seed):
            return sorted(dropped)


class _Review:
    """Propagation that goes on past each contradiction, to find the sentences that Z3 needs.

    A sentence whose slash most others contradict is propagated last, so that it is the one to fail.
    """

    def __init__(self, problem: TypedProblem, lines: list[int]) -> None:
        used("propagation")
        self.problem = problem
        #: For each variable and slash, the constraints all of whose parses ask for that.
        self.voters: dict[Equation, list[Constraint]] = {}
        for constraint in dict.fromkeys(problem.constraints[line] for line in lines):
            for equation in constraint.fixed().items():
                self.voters.setdefault(equation, []).append(constraint)
        self.outvoted = {
            constraint
            for (x, slash), voters in self.voters.items()
            if len(voters) < len(self.voters.get((x, FORWARD + BACKWARD - slash), ()))
            for constraint in voters
        }
        self._rest: list[Constraint] | None = None
        self._open: list[int] = []

    def blamed(self, lines: list[int]) -> list[int]:
        """Those of these lines that fail or lead to a failure, with witnesses against them.

        A slash gets one more witness than it has opponents, or Z3 would drop the witnesses.
        """
        constraints = self.problem.constraints
        part = Part.of([*self.problem.background(), *map(constraints.__getitem__, lines)])
        doubted = {at for at, each in enumerate(part.constraints) if each in self.outvoted}
        blame = Blame(persist=True, doubted=doubted)
        reduced = propagate(part, blame=blame)
        assert reduced is not None
        suspected = {part.constraints[index] for index in blame.suspects(part)}
        failures = Counter(x for index in blame.failed for x in part.constraints[index].terms)
        for x, times in failures.items():
            suspected.update(self.voters.get((x, reduced.settled.get(x, x)), [])[: times + 1])
        pairs = zip(reduced.rest, reduced.origins, strict=True)
        still_open = {part.constraints[at] for each, at in pairs if not each.forest.is_true}
        self._rest = None if blame.failed else reduced.binding()
        self._open = [line for line in lines if constraints[line] in still_open]
        return [line for line in lines if constraints[line] in suspected]

    def rest_fits(self, theory: Booleans, seed: int) -> bool:
        """Whether the choices that the last propagation left have a solution."""
        shown_to_z3(self._open)
        rest = self._rest
        return rest is not None and Session(theory.logic, seed, theory.script(rest)).check()
