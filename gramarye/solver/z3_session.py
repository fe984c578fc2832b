"""The one place that talks to Z3 (de Moura and Bjørner 2008): scripts in, verdicts out."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from gramarye.base.budget import OverBudget, spend, steps_left
from gramarye.base.deadline import abandonable, time_left
from gramarye.base.errors import Unknown
from gramarye.encodings.smtlib import asserted
from gramarye.solver.method import Z3, used

_VALUE = re.compile(r"\(define-fun (\S+) \(\) (?:\w+|\(_ BitVec \d+\))\s+([^\s()]+)\)")
_WISHES = 300
_LARGEST = 2**31 - 1
#: What a solver's start and a check cost in steps, and Z3's units of resource in a step.
_START_STEPS, _CHECK_STEPS, _UNITS_A_STEP = 4000, 100, 2


class Session:
    """A Z3 solver with a context of its own, so that no earlier search can change its answers."""

    def __init__(self, logic: str, seed: int = 0, script: str = "") -> None:
        import z3  # Not at the top: many commands never start a solver.

        spend(_START_STEPS)
        self.z3 = z3
        self.context = self.z3.Context()
        self.solver = self.z3.SolverFor(logic, ctx=self.context)
        self.solver.set(random_seed=seed % 2**31)
        #: The declared Boolean with a name, as a term of Z3's C interface.
        self.literal = cache(partial(_literal, z3, self.context, z3.BoolSort(self.context)))
        self._timeout = _LARGEST
        #: Z3's count of resources when it was last read, and whether a limit on them is set.
        self._units: int | None = 0
        self._limited = False
        self.add(script)

    def add(self, script: str) -> None:
        """Run SMT-LIB declarations and assertions."""
        spend(len(script) // 8)
        self.solver.from_string(script)

    def allow_conflicts(self, budget: int) -> None:
        """Let each check raise :class:`OverBudget` after so many conflicts."""
        self.solver.set(max_conflicts=min(budget, _LARGEST))

    def randomise(self, booleans: bool) -> None:
        """Make each model far from the last. Z3's solver for Booleans has an option of its own."""
        self.solver.set(**({"phase": "random"} if booleans else {"phase_selection": 5}))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Take back at the end what is asserted inside."""
        self.solver.push()
        try:
            yield
        finally:
            self.solver.pop()

    def terms(self, names: Collection[str]) -> dict[str, Any]:
        """The values of these constants in the last model, as Z3's own terms."""
        model = self.solver.model()
        return {decl.name(): model[decl] for decl in model.decls() if decl.name() in names}

    def check(self, assumptions: Sequence[str] = ()) -> bool:
        """Whether there is a model in which these Booleans are true."""
        # Solver.check spends longer on checking the sorts of many assumptions than on solving.
        array = (self.z3.Ast * len(assumptions))(*map(self.literal, assumptions))
        self._allow()
        context, solver = self.context.ref(), self.solver.solver
        return self._decided(
            self.z3.Z3_solver_check_assumptions(context, solver, len(array), array)
        )

    def grant(self, wishes: Mapping[str, float]) -> bool:
        """Whether there is a model; if so, assert as many of these Booleans as it soon can.

        They are tried a few at a time, the strongest first, and of each unsatisfiable core the
        weakest is given up. Those asserted cost the later checks nothing.
        """
        names = sorted(wishes, key=wishes.__getitem__, reverse=True)
        some: list[str] = []
        for start in range(0, len(names) or 1, _WISHES):
            self.add(asserted(some))
            some = names[start : start + _WISHES]
            while not self.check(some):
                if not (core := set(self.core())):
                    return False
                some.remove(next(name for name in reversed(some) if name in core))
        return True

    def consequences(self, names: Iterable[str]) -> dict[str, bool]:
        """Those of these Booleans that have the same value in every model, with that value."""
        assumptions, variables, found = (self.z3.AstVector(ctx=self.context) for _ in range(3))
        for name in names:
            self.z3.Z3_ast_vector_push(self.context.ref(), variables.vector, self.literal(name))
        self._allow()
        vectors = assumptions.vector, variables.vector, found.vector
        self._decided(
            self.z3.Z3_solver_get_consequences(self.context.ref(), self.solver.solver, *vectors)
        )
        literals = re.findall(r"\(=> true (\(not )?([^\s()]+)", found.sexpr())
        return {name: not negated for negated, name in literals}

    def _allow(self) -> None:
        """Hand Z3 what is left of the user's time limit and of the budget."""
        used(Z3)
        spend(_CHECK_STEPS)
        left = time_left()
        timeout = _LARGEST if left == math.inf else min(_LARGEST, math.ceil(left * 1000))
        # Setting an option takes longer than an easy search, so a little slack is allowed.
        if not timeout <= self._timeout <= timeout + 200:
            self._timeout = timeout
            self.solver.set(timeout=timeout)
        if (steps := steps_left()) is not None:
            self.solver.set(rlimit=min(_LARGEST, _UNITS_A_STEP * (steps + 1)))
            self._units = self._units_so_far() if self._units is None else self._units
        elif self._limited:
            self.solver.set(rlimit=0)
        self._limited = steps is not None

    def _units_so_far(self) -> int:
        statistics = self.solver.statistics()
        names = statistics.keys()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in names else 0

    def _decided(self, result: int) -> bool:
        """A check's verdict. Z3 says "canceled" for a limit and for Ctrl-C alike."""
        before, self._units = self._units, None
        if self._limited and before is not None:
            self._units = self._units_so_far()
            spend((self._units - before) // _UNITS_A_STEP)
        if result != self.z3.Z3_L_UNDEF:
            return bool(result == self.z3.Z3_L_TRUE)
        time_left()
        reason = self.solver.reason_unknown()
        if "interrupted" in reason or "cancel" in reason:
            raise KeyboardInterrupt
        raise (OverBudget if "conflicts" in reason else Unknown)(f"Z3 gave up: {reason}")

    def model(self) -> dict[str, str]:
        """The last model. Z3 leaves out constants whose value does not matter."""
        return dict(_VALUE.findall(self.solver.model().sexpr()))

    def core(self) -> list[str]:
        """Assumptions of the last check that cannot all hold. They need not be the fewest."""
        names: list[str] = self.solver.unsat_core().sexpr().strip("()").split()[1:]
        return names


def _literal(z3: Any, context: Any, sort: Any, name: str) -> Any:
    """The declared Boolean with this name, kept until its context goes. ``z3.Bool`` is slower."""
    term = z3.Z3_mk_const(context.ref(), z3.Z3_mk_string_symbol(context.ref(), name), sort.ast)
    z3.Z3_inc_ref(context.ref(), term)
    return term


def bit_blast(script: str) -> str:
    """A script over bit-vectors as DIMACS, by Z3's tactics."""
    import z3

    context = z3.Context()

    def clauses() -> str:
        goal = z3.Goal(ctx=context)
        goal.add(z3.parse_smt2_string(script, ctx=context))
        (result,) = z3.Then("simplify", "bit-blast", "tseitin-cnf", ctx=context)(goal)
        return str(result.dimacs())

    try:
        return abandonable(clauses)
    except BaseException:
        context.interrupt()
        raise
