"""Typed constraints as SMT-LIB text, with slashes as Booleans or in an open sort."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from gramarye.encodings.smtlib import asserted, at_most_one, conjunction, declared, disjunction
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation, Substitution
from gramarye.encodings.typed.forest import Constraint, EquationForest, variables_of
from gramarye.encodings.typed.problem import TypedProblem


class Booleans:
    """The theory in which a slash is a Boolean, true for ``/``. A model is an assignment."""

    logic = "QF_FD"
    sort = "Bool"

    def declare(self, variables: Iterable[int]) -> str:
        """What a script needs before it can speak of these variables."""
        return declared(f"x{variable}" for variable in variables)

    def term(self, term: int) -> str:
        """The name of a variable or constant."""
        if term >= 0:
            return f"x{term}"
        return "true" if term == FORWARD else "false"

    def equal(self, variable: str, other: str) -> str:
        """An equation between two names."""
        if other in ("true", "false"):
            return variable if other == "true" else f"(not {variable})"
        return f"(= {variable} {other})"

    def all_of(self, equations: Iterable[Equation]) -> str:
        """The formula that holds where all these equations do."""
        return conjunction([self.equal(self.term(a), self.term(b)) for a, b in equations])

    def formula(self, constraint: Constraint) -> str:
        """A constraint, with the forest's shared nodes named by ``let``."""
        text = _template(self, constraint.forest).format(*constraint.terms)
        return f"(not {text})" if constraint.negated else text

    def script(self, constraints: Sequence[Constraint]) -> str:
        """The declarations and assertions of a system of constraints."""
        return self.declare(variables_of(constraints)) + asserted(map(self.formula, constraints))

    def read(self, model: Mapping[str, str], variables: Iterable[int]) -> Substitution:
        """A model as a substitution. A variable that it leaves out may have any value."""
        return {v: FORWARD if model.get(f"x{v}") == "true" else BACKWARD for v in variables}


class Equalities(Booleans):
    """The theory of an open sort, in which a free slash can differ from both slashes.

    Every hypothesis then has a model in which just its own equations hold. Negative examples,
    known basic categories and the listing of hypotheses need that.
    """

    logic = "QF_UF"
    sort = "Slash"

    def __init__(self, constants: int) -> None:
        self.constants = range(FORWARD, FORWARD - constants, -1)

    def declare(self, variables: Iterable[int]) -> str:
        constants = [self.term(constant) for constant in self.constants]
        names = [*constants, *map(self.term, variables)]
        distinct = f"(assert (distinct {' '.join(constants)}))\n"
        return f"(declare-sort Slash 0)\n{declared(names, 'Slash')}{distinct}"

    def term(self, term: int) -> str:
        if term >= 0:
            return f"x{term}"
        return {FORWARD: "forward", BACKWARD: "backward"}.get(term, f"basic{BACKWARD - term}")

    def read(self, model: Mapping[str, str], variables: Iterable[int]) -> Substitution:
        terms = {model.get(self.term(constant)): constant for constant in self.constants}
        values = {v: terms.setdefault(model.get(f"x{v}"), v) for v in sorted(variables)}
        return {variable: term for variable, term in values.items() if variable != term}


BOOLEANS = Booleans()


def theory_of(problem: TypedProblem) -> Booleans:
    """The cheapest theory that has a model just where there is a hypothesis."""
    return BOOLEANS if problem.is_boolean else Equalities(2 + len(problem.variables.constants))


@lru_cache(maxsize=1 << 14)
def _template(theory: Booleans, forest: EquationForest) -> str:
    """A forest's formula, with ``{n}`` for the number of its variable n."""

    def name(term: int) -> str:
        return f"x{{{term}}}" if term >= 0 else theory.term(term)

    *inner, root = (
        disjunction(
            [
                conjunction(
                    [theory.equal(name(a), name(b)) for a, b in equations] + [f"n{n}" for n in uses]
                )
                for equations, uses in node
            ]
        )
        for node in forest.nodes
    )
    lets = "".join(f"(let ((n{number} {text})) " for number, text in enumerate(inner))
    return lets + root + ")" * len(inner)


def selection(
    theory: Booleans, constraints: Sequence[Constraint]
) -> tuple[str, dict[str, tuple[Equation, ...]]]:
    """A script whose models also pick exactly one parse of each constraint.

    With it comes the equations of each way, by the name of the Boolean that picks it.
    """
    ways: dict[str, tuple[Equation, ...]] = {}
    formulas = []
    for number, constraint in enumerate(constraints):
        if constraint.negated:
            formulas.append(theory.formula(constraint))
            continue
        nodes = constraint.nodes()
        users: list[list[str]] = [[] for _ in nodes[1:]] + [["true"]]
        for index in reversed(range(len(nodes))):
            names = [f"w{number}.{index}.{way}" for way in range(len(nodes[index]))]
            formulas += f"(= {disjunction(users[index])} {disjunction(names)})", at_most_one(names)
            for name, (equations, uses) in zip(names, nodes[index], strict=True):
                ways[name] = equations
                formulas.append(f"(=> {name} {theory.all_of(equations)})")
                for used in uses:
                    users[used].append(name)
    return theory.declare(variables_of(constraints)) + declared(ways) + asserted(formulas), ways
