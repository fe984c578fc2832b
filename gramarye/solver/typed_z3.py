"""The Z3 engine for typed corpora."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gramarye.base.progress import task, track
from gramarye.encodings import smtlib
from gramarye.encodings.equations import (
    BACKWARD,
    FORWARD,
    Equation,
    Substitution,
    common,
    holds,
    merged,
    projected,
)
from gramarye.encodings.forest import Constraint
from gramarye.encodings.parts import Part, batches, split
from gramarye.encodings.smtlib import Booleans, Equalities, variables_of
from gramarye.solver import typed_conflicts
from gramarye.solver.counting import count_assignments
from gramarye.solver.typed_engine import PartwiseEngine
from gramarye.solver.z3_session import Session

_BOOLEANS = Booleans()
_BATCH = 500


class TypedZ3(PartwiseEngine):
    """Z3 finds a model of the whole corpus, and lists and compares the hypotheses of each part."""

    name = "z3"

    @cached_property
    def equalities(self) -> Equalities:
        """The theory in which every hypothesis has a model of its own."""
        return Equalities(2 + len(self.problem.constants))

    @cached_property
    def theory(self) -> Booleans:
        """The cheapest theory that has a model just where there is a hypothesis."""
        return _BOOLEANS if self.problem.is_boolean else self.equalities

    def session(self, theory: Booleans, constraints: Sequence[Constraint]) -> Session:
        """A solver that has these constraints."""
        return Session(theory.logic, self.seed, theory.script(constraints))

    def model(self) -> Substitution | None:
        return self._models(split(self.problem.system()))

    def _models(self, parts: Sequence[Part]) -> Substitution | None:
        """Z3's time grows faster than its problem, so independent parts go to it in batches."""
        found: Substitution = {}
        for batch in batches(parts, 4 * _BATCH):
            if (model := self._model(self.theory, batch)) is None:
                return None
            found |= model
        return found

    def assignment_of(self, parts: Sequence[Part]) -> Substitution | None:
        return self._model(_BOOLEANS, [each for part in parts for each in part.constraints])

    def _model(self, theory: Booleans, constraints: Sequence[Constraint]) -> Substitution | None:
        session = self.session(theory, constraints)
        return theory.read(session.model(), variables_of(constraints)) if session.check() else None

    def least_of(self, parts: Sequence[Part]) -> Substitution:
        return merged(map(self._least, batches(parts, _BATCH // 5)))

    def _least(self, constraints: list[Constraint]) -> Substitution:
        """Shrink a hypothesis until its own parses allow no model that is not its instance."""
        theory, variables = self.theory, variables_of(constraints)
        session = Session(theory.logic, self.seed, theory.declare(variables))
        while True:
            least = merged(map(_one_parse, constraints))
            constraints = [each.within(least) for each in constraints]
            violated = f"(not {theory.all_of(least.items())})"
            session.add(smtlib.asserted([*map(theory.formula, constraints), violated]))
            if not session.check():
                return least
            model = theory.read(session.model(), variables)
            constraints = [each.within(model) for each in constraints]

    def hypotheses_of(self, part: Part, most_general: bool) -> Iterator[Substitution]:
        theory = self.equalities
        ways: dict[str, tuple[Equation, ...]] = {}
        if most_general:
            script = theory.script(part.constraints)
        else:
            script, ways = smtlib.selection(theory, part.constraints)
        session = Session(theory.logic, self.seed, script)
        while session.check():
            model = session.model()
            if most_general:
                found = self.generalised(part.constraints, theory.read(model, part.occurs))
            else:
                found = merged(ways[name] for name in ways if model.get(name) == "true")
            yield found
            # Another hypothesis lacks an equation of this one, or has a parse that this one lacks.
            others = [name for name, equations in ways.items() if not holds(equations, found)]
            escape = smtlib.disjunction([f"(not {theory.all_of(found.items())})", *others])
            session.add(f"(assert {escape})")

    def assignments_of(self, part: Part) -> Iterator[Substitution]:
        session = self.session(_BOOLEANS, part.constraints)
        while session.check():
            yield (found := _BOOLEANS.read(session.model(), part.occurs))
            session.add(f"(assert (not {_BOOLEANS.all_of(found.items())}))")

    @cached_property
    def forced(self) -> Substitution:
        if self.theory is not _BOOLEANS:
            return super().forced
        assert self.reduced is not None
        found = [self.reduced.settled]
        for batch in track(list(batches(self.parts(True), _BATCH)), "Finding forced slashes"):
            values = self.session(_BOOLEANS, batch).consequences(
                f"x{v}" for v in variables_of(batch)
            )
            found.append({int(x[1:]): FORWARD if true else BACKWARD for x, true in values.items()})
        return {variable: term for variable, term in merged(found).items() if term < 0}

    @cached_property
    def agreed(self) -> Substitution:
        assert self.reduced is not None and self.first is not None
        found = [self.reduced.settled]
        for batch in track(list(batches(self.parts(True), _BATCH)), "Comparing hypotheses"):
            shared = projected(self.first, variables := variables_of(batch))
            session = self.session(self.theory, batch)
            # Random models are far apart, so that each one rules out many equations.
            session.solver.set(
                **({"phase": "random"} if self.theory is _BOOLEANS else {"phase_selection": 5})
            )
            while True:
                session.add(f"(assert (not {self.theory.all_of(shared.items())}))")
                if not session.check():
                    break
                shared = common(shared, self.theory.read(session.model(), variables))
            found.append(shared)
        return merged(found)

    @cached_property
    def conflict(self) -> list[int]:
        with task("Finding a conflict"):
            return typed_conflicts.conflict(self.problem, self.theory, self.seed)

    @cached_property
    def drop(self) -> list[int]:
        return typed_conflicts.drop(self.problem, self.theory, self.seed)


class TypedAuto(TypedZ3):
    """The default. Of a large corpus, Z3 gets only the choices that propagation leaves."""

    def model(self) -> Substitution | None:
        small = len(self.problem.constraints) <= _BATCH
        return super().model() if small else self._models(self.parts(True))

    def count_assignments(self) -> int:
        return count_assignments(self.reduced_for_slashes, len(self.problem.owners), self.counts)


def _one_parse(constraint: Constraint) -> Substitution:
    nodes = constraint.nodes()
    chosen = [nodes[-1][0]]
    for _, uses in chosen:
        chosen += [nodes[used][0] for used in uses]
    return merged(equations for equations, _ in chosen)
