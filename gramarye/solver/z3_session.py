"""The one place that talks to Z3: scripts in; sat, unsat or an exception out."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown

_VALUE = re.compile(r"\(define-fun (\S+) \(\) (?:\w+|\(_ BitVec \d+\))\s+([^\s()]+)\)")
_LONGEST_MS = 2**31 - 1


class GaveUp(Unknown):
    """A check used up its budget."""


class Session:
    """A Z3 solver with a context of its own, so that no earlier search can change its answers."""

    def __init__(self, logic: str, seed: int = 0, script: str = "") -> None:
        import z3  # Not at the top: many commands never start a solver.

        self.z3 = z3
        self.context = self.z3.Context()
        self.solver = self.z3.SolverFor(logic, ctx=self.context)
        self.solver.set(random_seed=seed % 2**31)
        self._literals: dict[str, Any] = {}
        self._timeout = _LONGEST_MS
        self.add(script)

    def add(self, script: str) -> None:
        """Run SMT-LIB declarations and assertions."""
        time_left()
        self.solver.from_string(script)

    def allow_conflicts(self, budget: int) -> None:
        """Let each check raise :class:`GaveUp` after so much search, the same on any machine."""
        self.solver.set(max_conflicts=min(budget, _LONGEST_MS))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Take back at the end what is asserted inside."""
        self.solver.push()
        yield
        self.solver.pop()

    def terms(self, names: Collection[str]) -> dict[str, Any]:
        """The values of these constants in the last model, as Z3's own terms."""
        model = self.solver.model()
        return {decl.name(): model[decl] for decl in model.decls() if decl.name() in names}

    def literal(self, name: str) -> Any:
        """The declared Boolean with this name."""
        if name not in self._literals:
            self._literals[name] = self.z3.Bool(name, self.context)
        return self._literals[name]

    def check(self, assumptions: Sequence[str] = ()) -> bool:
        """Whether there is a model in which these Booleans are true."""
        # Solver.check spends longer on checking the sorts of many assumptions than on solving.
        array = (self.z3.Ast * len(assumptions))(*[self.literal(name).ast for name in assumptions])
        self._allow()
        context, solver = self.context.ref(), self.solver.solver
        return self._decided(
            self.z3.Z3_solver_check_assumptions(context, solver, len(array), array)
        )

    def consequences(self, names: Iterable[str]) -> dict[str, bool]:
        """Those of these Booleans that have the same value in every model, with that value."""
        assumptions, variables, found = (self.z3.AstVector(ctx=self.context) for _ in range(3))
        for name in names:
            variables.push(self.literal(name))
        self._allow()
        vectors = assumptions.vector, variables.vector, found.vector
        self._decided(
            self.z3.Z3_solver_get_consequences(self.context.ref(), self.solver.solver, *vectors)
        )
        literals = re.findall(r"\(=> true (\(not )?([^\s()]+)", found.sexpr())
        return {name: not negated for negated, name in literals}

    def _allow(self) -> None:
        left = time_left()
        timeout = _LONGEST_MS if left == math.inf else min(_LONGEST_MS, math.ceil(left * 1000))
        # Setting an option takes longer than an easy search, so a little slack is allowed.
        if not timeout <= self._timeout <= timeout + 200:
            self._timeout = timeout
            self.solver.set(timeout=timeout)

    def _decided(self, result: int) -> bool:
        if result != self.z3.Z3_L_UNDEF:
            return bool(result == self.z3.Z3_L_TRUE)
        time_left()
        reason = self.solver.reason_unknown()
        # Z3 catches Ctrl-C itself, and reports it as it does any other reason to give up.
        if "interrupted" in reason or "cancel" in reason:
            raise KeyboardInterrupt
        raise (GaveUp if "conflicts" in reason else Unknown)(f"Z3 gave up: {reason}")

    def model(self) -> dict[str, str]:
        """The last model. Z3 leaves out constants whose value does not matter."""
        return dict(_VALUE.findall(self.solver.model().sexpr()))

    def core(self) -> list[str]:
        """Assumptions of the last check that cannot all hold. They need not be the fewest."""
        names: list[str] = self.solver.unsat_core().sexpr().strip("()").split()[1:]
        return names
