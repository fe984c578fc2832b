"""A typed problem for another solver or for a paper, with the meaning of each variable."""

from collections.abc import Callable, Iterator
from functools import cache

from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError
from gramarye.base.progress import track
from gramarye.encodings.typed import smt
from gramarye.encodings.typed.categories import pattern
from gramarye.encodings.typed.cnf import slash_cnf
from gramarye.encodings.typed.equations import Equation
from gramarye.encodings.typed.forest import Constraint, Way
from gramarye.encodings.typed.problem import TypedProblem, as_written
from gramarye.render import escape, latex


def _patterns(problem: TypedProblem) -> Iterator[tuple[str, str]]:
    for (word, type_), slots in problem.slots.items():
        assert type_ is not None
        yield from ((word, pattern(problem, type_, iter(variables))) for variables in slots)


def _meanings(problem: TypedProblem) -> list[str]:
    return [f"{escape.comment(word)} has {text}" for word, text in _patterns(problem)]


def to_smtlib(problem: TypedProblem) -> str:
    """A script with one assertion for each sentence."""
    theory: smt.Booleans
    if problem.has_named_terms or not problem.variables_are_slashes:
        theory, system = smt.Equalities(2 + len(problem.variables.constants)), problem.system()
        comments = ["Each variable is forward for /, backward for \\, or else a basic category."]
        comments += [
            f"{theory.term(c)} is {escape.comment(b.name)}"
            for b, c in problem.variables.constants.items()
        ]
    else:
        theory, system = smt.Booleans(), problem.slash_system()
        comments = ["Each variable is true for / and false for \\. A model is an assignment."]
    lines = [f"; {comment}" for comment in comments + _meanings(problem)]
    lines += ["(set-logic QF_UF)", theory.declare(problem.owners).rstrip()]
    for sentence in track(problem.sentences, "Writing"):
        lines.append(f"; line {sentence.line}: {escape.comment(' '.join(sentence.words))}")
        lines.append(f"(assert {theory.formula(problem.constraints[sentence.line])})")
    stated = set(problem.constraints.values())
    if given := [f"(assert {theory.formula(each)})" for each in system if each not in stated]:
        lines += ["; given by the options", *given]
    return "\n".join([*lines, "(check-sat)", ""])


def to_dimacs(problem: TypedProblem) -> str:
    """A CNF formula with as many models as there are assignments."""
    if problem.has_named_terms or not problem.variables_are_slashes:
        raise InputError("DIMACS has only slashes, not the known basic categories; use `to` smtlib")
    comments = ["Variable n is the slash xn, true for /. The later ones are functions of these."]
    return slash_cnf(problem.slash_system(), problem.owners).text(comments + _meanings(problem))


def to_latex(problem: TypedProblem) -> str:
    """A document with the initial assignment and each sentence's constraints."""

    @cache
    def equation(pair: Equation) -> str:
        return latex.math(problem.text(pair))

    blocks = [r"\section*{Initial assignment}"]
    blocks += [latex.item(word, [latex.math(text)]) for word, text in _patterns(problem)]
    blocks.append(r"\section*{Constraints}")
    if problem.given:
        blocks.append(latex.item("given", [r" \wedge ".join(map(equation, problem.given))]))
    for sentence in track(problem.sentences, "Writing"):
        label = f"{sentence.line}. {sentence.spoken}"
        blocks.append(latex.item(label, _latex_lines(problem.constraints[sentence.line], equation)))
    return latex.document("\n".join(blocks))


def _latex_lines(constraint: Constraint, equation: Callable[[Equation], str]) -> list[str]:
    """A constraint in math mode, then the definition of each shared node that it names."""

    def conjuncts(way: Way) -> list[str]:
        equations, uses = way
        atoms = [f"({equation(pair)})" for pair in sorted(map(as_written, equations))]
        return atoms + [rf"\varphi_{{{used + 1}}}" for used in uses]

    texts = []
    for node in constraint.nodes():
        time_left()
        ways = []
        for parts in map(conjuncts, node):
            text = r" \wedge ".join(parts) or r"\top"
            ways.append(_bracketed(text) if len(node) > 1 and len(parts) > 1 else text)
        texts.append(r" \vee ".join(ways) or r"\bot")
    *shared, root = texts
    if constraint.negated:
        root = rf"\neg {_bracketed(root)}"
    return [root] + [rf"\varphi_{{{n}}} \equiv {text}" for n, text in enumerate(shared, 1)]


def _bracketed(text: str) -> str:
    # Nothing inside \left and \right could be broken across lines.
    return rf"\bigl({text}\bigr)"


WRITERS = {"smtlib": to_smtlib, "dimacs": to_dimacs, "latex": to_latex}
