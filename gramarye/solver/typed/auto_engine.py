"""The default engine for typed corpora: Z3 gets only the choices that propagation leaves."""

from gramarye.encodings.typed.equations import Equation, Substitution
from gramarye.solver.typed.propagation import Part, Reduced, propagate
from gramarye.solver.typed.z3_engine import BATCH, TypedZ3


class TypedAuto(TypedZ3):
    """The Z3 engine, except that it trusts propagation and counts by branching alone."""

    checks_with_z3 = False

    def propagate(self, part: Part, equation: Equation | None = None) -> Reduced | None:
        return propagate(part, equation)

    def model(self) -> Substitution | None:
        if self.reduced() is None:
            return None
        if len(self.problem.constraints) <= BATCH:
            return super().model()
        return self.model_of(self.parts(True))

    def count_small(self, part: Part) -> int | None:
        return None

    def _drop(self) -> list[int]:
        return sorted(self.least_repair())
