"""Many models from one check of Z3, by a user propagator (Bjørner, Eisenhofer and Kovács 2022).

Whenever Z3 has given every Boolean a value, the propagator notes those that are true and declares
a conflict among them. Z3 then backtracks, and keeps the work that a new check would do again.
"""

import ctypes
from collections.abc import Iterable
from typing import Any

from gramarye.base.budget import spend
from gramarye.solver.z3_session import Session

_STEPS_A_MODEL = 100


class Models:
    """The models of a session, as the true ones among some Booleans, none a subset of another."""

    def __init__(self, session: Session, names: Iterable[str]) -> None:
        z3, self._session = session.z3, session
        self._true, self._false = (z3.BoolVal(value, session.context) for value in (True, False))
        #: The addresses of the Booleans that are true, and how many they were at each decision.
        self._trail: list[int] = []
        self._marks: list[int] = []
        self._found: dict[tuple[int, ...], None] = {}
        self._most = 0
        # Z3's own Python class wraps each term of each callback, which takes longer than solving.
        core, true = z3.z3core, self._true.ast.value

        def note(_: Any, __: Any, term: int, value: int) -> None:
            if value == true:
                self._trail.append(term)

        self._callbacks = push, pop, fresh, fixed, final = (
            core.Z3_push_eh(lambda *_: self._marks.append(len(self._trail))),
            core.Z3_pop_eh(self._pop),
            core.Z3_fresh_eh(lambda *_: None),
            core.Z3_fixed_eh(note),
            core.Z3_final_eh(self._final),
        )
        handles = session.context.ref(), session.solver.solver
        z3.Z3_solver_propagate_init(*handles, None, push, pop, fresh)
        z3.Z3_solver_propagate_fixed(*handles, fixed)
        z3.Z3_solver_propagate_final(*handles, final)
        self._names: dict[int, str] = {}
        for name in names:
            term = session.literal(name)
            self._names[term.value] = name
            z3.Z3_solver_propagate_register(*handles, term)

    def some(self, most: int) -> tuple[list[list[str]], bool]:
        """About so many models, and whether there may be more. They may come again unless blocked.

        Z3 may not yet have checked one of them for a term that contains itself.
        """
        self._found, self._most = {}, most
        has_more = self._session.check()
        spend(_STEPS_A_MODEL * len(self._found))
        return [sorted(map(self._names.__getitem__, each)) for each in self._found], has_more

    def _pop(self, _: Any, __: Any, levels: int) -> None:
        del self._trail[self._marks[-levels] :]
        del self._marks[-levels:]

    def _final(self, _: Any, callback: int) -> None:
        z3, trail = self._session.z3, self._trail
        self._found[tuple(sorted(trail))] = None
        if len(self._found) < self._most:
            causes = len(trail), (z3.Ast * len(trail))(*trail)
            context, handle = self._session.context.ref(), ctypes.c_void_p(callback)
            z3.Z3_solver_propagate_consequence(
                context, handle, *causes, 0, None, None, self._false.ast
            )
