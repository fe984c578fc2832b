"""A typed problem for another solver or for a paper, with the meaning of each variable."""

from collections.abc import Iterator

from gramarye.base.errors import InputError
from gramarye.base.progress import track
from gramarye.encodings import smtlib
from gramarye.encodings.dimacs import slash_cnf
from gramarye.encodings.equations import Equation
from gramarye.encodings.typed import TypedProblem
from gramarye.encodings.typed_lexicon import pattern
from gramarye.render import escape, latex


def _patterns(problem: TypedProblem) -> Iterator[tuple[str, str]]:
    for (word, type_), variables in problem.entries.items():
        assert type_ is not None
        yield word, pattern(problem, type_, iter(variables))


def _meanings(problem: TypedProblem) -> list[str]:
    return [f"{escape.comment(word)} has {text}" for word, text in _patterns(problem)]


def to_smtlib(problem: TypedProblem) -> str:
    """A script with one assertion for each sentence."""
    theory: smtlib.Booleans
    if problem.has_named_terms:
        theory, system = smtlib.Equalities(2 + len(problem.constants)), problem.system()
        comments = ["Each variable is forward for /, backward for \\, or else a basic category."]
        comments += [
            f"{theory.term(c)} is {escape.comment(b.name)}" for b, c in problem.constants.items()
        ]
    else:
        theory, system = smtlib.Booleans(), problem.slash_system()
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
    if problem.has_named_terms:
        raise InputError("DIMACS has only slashes, not the known basic categories; use --to smtlib")
    comments = ["Variable n is the slash xn, true for /. The later ones are functions of these."]
    return slash_cnf(problem.slash_system(), problem.owners).text(comments + _meanings(problem))


def to_latex(problem: TypedProblem) -> str:
    """A document with the initial assignment and each sentence's constraints."""
    from gramarye.encodings import formulas

    def equation(pair: Equation) -> str:
        return latex.math(problem.text(pair))

    blocks = [r"\section*{Initial assignment}"]
    blocks += [latex.item(word, [latex.math(text)]) for word, text in _patterns(problem)]
    blocks.append(r"\section*{Constraints}")
    if problem.given:
        blocks.append(latex.item("given", [r" \wedge ".join(map(equation, problem.given))]))
    for sentence in track(problem.sentences, "Writing"):
        label = f"{sentence.line}. {sentence.spoken}"
        blocks.append(
            latex.item(label, formulas.latex(problem.constraints[sentence.line], equation))
        )
    return latex.document("\n".join(blocks))


WRITERS = {"smtlib": to_smtlib, "dimacs": to_dimacs, "latex": to_latex}
