"""The Z3 engine for typed corpora: every answer is a model or a proof from Z3."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from gramarye.base.progress import task, track
from gramarye.encodings.smtlib import asserted, conjunction, declared, disjunction
from gramarye.encodings.typed.equations import (
    BACKWARD,
    FORWARD,
    Equation,
    Substitution,
    common,
    holds,
    merged,
    projected,
)
from gramarye.encodings.typed.forest import Constraint, variables_of
from gramarye.encodings.typed.smt import BOOLEANS, Booleans, Equalities, selection, theory_of
from gramarye.solver.method import remembered, shown_to_z3
from gramarye.solver.typed import conflicts, maxsat
from gramarye.solver.typed.partwise import PartwiseEngine
from gramarye.solver.typed.propagation import Part, Reduced, batches, propagate, split
from gramarye.solver.z3_session import Session

#: Z3's time grows faster than its problem, so independent parts go to it in batches of this size.
BATCH = 500


class TypedZ3(PartwiseEngine):
    """Z3 solves the whole corpus, lists each part, and proves each step of propagation."""

    uses_z3 = checks_with_z3 = True

    @cached_property
    def equalities(self) -> Equalities:
        """The theory in which every hypothesis has a model of its own."""
        return Equalities(2 + len(self.problem.variables.constants))

    @cached_property
    def theory(self) -> Booleans:
        """The cheapest theory that has a model just where there is a hypothesis."""
        return theory_of(self.problem)

    def session(self, theory: Booleans, constraints: Sequence[Constraint]) -> Session:
        """A solver that has these constraints."""
        shown_to_z3(self.lines_of(constraints))
        return Session(theory.logic, self.seed, theory.script(constraints))

    @cached_property
    def _prover(self) -> Session:
        return Session(self.theory.logic, self.seed, self.theory.declare(self.problem.owners))

    def propagate(self, part: Part, equation: Equation | None = None) -> Reduced | None:
        """Propagation suggests a simpler system, and Z3 proves it equivalent."""
        theory, found = self.theory, propagate(part, equation)
        old, new = dict(enumerate(part.constraints)), []
        for at, constraint in zip(found.origins, found.rest, strict=True) if found else ():
            if constraint == old[at]:  # What has not changed needs no proof.
                del old[at]
            else:
                new.append(constraint)

        def formula(equations: Iterable[Equation], constraints: Iterable[Constraint]) -> str:
            texts = [theory.formula(each.without_constants()) for each in constraints]
            return conjunction([theory.all_of(equations), *texts])

        before = formula([equation] if equation else [], old.values())
        after = formula(found.settled.items(), new) if found else "false"
        if equation is None:
            shown_to_z3(self.problem.lines)
        for one, other in (before, after), (after, before):
            with self._prover.scope():
                self._prover.add(asserted([one, f"(not {other})"]))
                if self._prover.check():
                    raise AssertionError("Z3 refutes a step of propagation")
        return found

    def model(self) -> Substitution | None:
        shown_to_z3(self.problem.lines)
        return self.model_of(split(self.problem.system()))

    def model_of(self, parts: Sequence[Part]) -> Substitution | None:
        """A model of all these parts."""
        found: Substitution = {}
        for batch in batches(parts, 4 * BATCH):
            if (model := self._model(self.theory, batch)) is None:
                return None
            found |= model
        return found

    def assignment_of(self, parts: Sequence[Part]) -> Substitution | None:
        return self._model(BOOLEANS, [each for part in parts for each in part.constraints])

    def _model(self, theory: Booleans, constraints: Sequence[Constraint]) -> Substitution | None:
        """A model that takes arguments on the right first, as far as it can."""
        session, variables = self.session(theory, constraints), variables_of(constraints)
        wishes = {f"right{x}": x for x in sorted(self.right_first.intersection(variables))}
        meanings = (f"(=> {name} {theory.all_of([(x, FORWARD)])})" for name, x in wishes.items())
        session.add(declared(wishes) + asserted(meanings))
        if not session.grant(dict.fromkeys(wishes, 1)):
            return None
        return theory.read(session.model(), variables)

    def least_of(self, parts: Sequence[Part]) -> Substitution:
        return merged(map(self._least, batches(parts, BATCH // 5)))

    def _least(self, constraints: list[Constraint]) -> Substitution:
        """Shrink a hypothesis until its own parses allow no model that is not its instance."""
        theory, variables = self.theory, variables_of(constraints)
        session = Session(theory.logic, self.seed, theory.declare(variables))
        while True:
            least = merged(map(_one_parse, constraints))
            constraints = [each.within(least) for each in constraints]
            violated = f"(not {theory.all_of(least.items())})"
            session.add(asserted([*map(theory.formula, constraints), violated]))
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
            script, ways = selection(theory, part.constraints)
        shown_to_z3(self.lines_of(part.constraints))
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
            session.add(asserted([disjunction([f"(not {theory.all_of(found.items())})", *others])]))

    def assignments_of(self, part: Part) -> Iterator[Substitution]:
        session = self.session(BOOLEANS, part.constraints)
        while session.check():
            found = BOOLEANS.read(session.model(), part.occurs)
            yield found
            session.add(f"(assert (not {BOOLEANS.all_of(found.items())}))")

    @remembered
    def forced(self) -> Substitution:
        """The backbone, by Z3's own search for consequences."""
        if self.theory is not BOOLEANS:
            return super().forced()
        found = [self.consistent_reduction().settled]
        for batch in track(list(batches(self.parts(True), BATCH)), "Finding forced slashes"):
            names = [f"x{variable}" for variable in variables_of(batch)]
            values = self.session(BOOLEANS, batch).consequences(names)
            found.append({int(x[1:]): FORWARD if true else BACKWARD for x, true in values.items()})
        return {variable: term for variable, term in merged(found).items() if term < 0}

    @remembered
    def agreed(self) -> Substitution:
        """Start from one hypothesis, and strike out what each further model contradicts."""
        first = self.solution()
        assert first is not None
        found = [self.consistent_reduction().settled]
        for batch in track(list(batches(self.parts(True), BATCH)), "Comparing hypotheses"):
            variables = variables_of(batch)
            shared = projected(first, variables)
            session = self.session(self.theory, batch)
            session.randomise(booleans=self.theory is BOOLEANS)
            while True:
                session.add(f"(assert (not {self.theory.all_of(shared.items())}))")
                if not session.check():
                    break
                shared = common(shared, self.theory.read(session.model(), variables))
            found.append(shared)
        return merged(found)

    def _conflict(self) -> list[int]:
        with task("Finding a conflict"):
            return conflicts.conflict(self.problem, self.theory, self.seed)

    def _drop(self) -> list[int]:
        lines = self.least_repair()
        if not self._fits([line for line in self.problem.lines if line not in lines]):
            raise AssertionError("Z3 refutes a repair")
        return sorted(lines)

    def least_repair(self) -> set[int]:
        """The fewest lines to drop, as Z3 finds them among those that propagation blames."""
        return set(maxsat.drop(self.problem, self.theory, self.seed))


def _one_parse(constraint: Constraint) -> Substitution:
    """The equations of a constraint's first parse."""
    nodes = constraint.nodes()
    chosen = [nodes[-1][0]]
    for _, uses in chosen:
        chosen += [nodes[used][0] for used in uses]
    return merged(equations for equations, _ in chosen)
