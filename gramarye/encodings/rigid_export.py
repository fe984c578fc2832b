"""A rigid problem for another solver or for a paper, with the meaning of each variable."""

from collections.abc import Iterator

from gramarye.base.errors import Inconsistent
from gramarye.base.progress import track
from gramarye.encodings.category_sorts import Bounded, Datatypes, Sort
from gramarye.encodings.rigid import RigidProblem
from gramarye.encodings.rigid_parses import count_parses, parses_of
from gramarye.encodings.rigid_smt import Encoding, whole
from gramarye.encodings.smtlib import asserted, declared
from gramarye.grammar.sentence import Sentence
from gramarye.render import escape, latex
from gramarye.render.text import about

#: The most parses of one sentence that LaTeX shows, and of a negative example that a script has.
_SHOWN, _FORBIDDEN = 40, 60_000


def _script(problem: RigidProblem, sort: Sort) -> tuple[Encoding, str]:
    if problem.start is None:
        raise Inconsistent("the assumptions contradict each other, so there is nothing to export")
    encoding = whole(problem, sort, exact=False)
    parses = (p for s in problem.negatives for p in parses_of(problem, s, _FORBIDDEN, "to export"))
    negatives = asserted([f"(not {encoding.holds(parse)})" for parse in parses])
    return encoding, encoding.script() + negatives


def _meanings(encoding: Encoding) -> Iterator[str]:
    problem, sort = encoding.problem, encoding.sort
    if isinstance(sort, Bounded):
        yield f"A category is one of {sort.size} rows, so unsat holds only within that bound."
        yield "Row n is a basic category, or is_over<n> or is_under<n> with result<n>, argument<n>."
    yield "FA3.0.1.2 says that line 3 joins words 0 to 1 and 1 to 2 by FA, giving category c3.0.2."
    for term, name in sort.constants.items():
        yield f"{name} is {escape.comment(problem.coder[term])}"
    for slot, name in sorted(encoding.slots.items()):
        yield f"{name} is a category of {escape.comment(problem.words[slot])}"


def to_smtlib(problem: RigidProblem) -> str:
    """The complete encoding in datatypes or, with a bound on categories, the bounded one."""
    limit = problem.setting.max_categories
    encoding, script = _script(
        problem, Bounded(problem, limit, True) if limit else Datatypes(problem)
    )
    comments = "".join(f"; {line}\n" for line in _meanings(encoding))
    return f"{comments}(set-logic {'QF_BV' if limit else 'QF_DT'})\n{script}(check-sat)\n"


def to_dimacs(problem: RigidProblem, size: int) -> str:
    """The bounded encoding with so many subcategories, turned into clauses by Z3's tactics."""
    import z3

    sort = Bounded(problem, size, True, size)
    encoding, script = _script(problem, sort)
    rows = [f"{side}{row}" for side in ("result", "argument") for row in range(sort.size)]
    vectors = [name for name in dict.fromkeys([*encoding.slots.values(), *rows]) if name[0] != "#"]
    bits = {f"{v}.bit{n}": f"((_ extract {n} {n}) {v})" for v in vectors for n in range(sort.bits)}
    script += declared(bits) + asserted(f"(= {name} (= {bit} #b1))" for name, bit in bits.items())
    goal = z3.Goal(ctx=(context := z3.Context()))
    goal.add(z3.parse_smt2_string(script, ctx=context))
    (clauses,) = z3.Then("simplify", "bit-blast", "tseitin-cnf", ctx=context)(goal)
    lines = clauses.dimacs().splitlines()
    names = [line for line in lines if line[0] == "c" and "!" not in line]
    comments = [*_meanings(encoding), "x1.bit0 is the lowest bit of x1. The variables are:"]
    body = [line for line in lines if line[0] != "c"]
    return "\n".join([*(f"c {comment}" for comment in comments), *names, *body, ""])


def to_latex(problem: RigidProblem) -> str:
    """A document with the initial assignment and the substitutions that each sentence allows."""
    blocks = [r"\section*{Initial assignment}"]
    for word, terms in problem.initial.items():
        blocks.append(latex.item(word, [latex.math(problem.coder[term]) for term in terms if term]))
    blocks.append(r"\section*{Constraints}")
    if problem.setting.assume:
        blocks.append(latex.item("given", list(map(latex.math, problem.setting.assume))))
    for sentence in track(problem.sentences, "Writing"):
        label = f"{sentence.line}. {sentence.spoken}"
        blocks.append(latex.item(label, [_alternatives(problem, sentence)]))
    return latex.document("\n".join(blocks))


def _alternatives(problem: RigidProblem, sentence: Sentence) -> str:
    quantifier = r"\text{none of }" if sentence.negative else r"\text{one of }"
    if (size := count_parses(problem, sentence)) > _SHOWN:
        return rf"{quantifier}\text{{{about(size)} parses}}"
    ways: dict[str, None] = {}
    for parse in parses_of(problem, sentence, _SHOWN, "to show"):
        if problem.start and (state := problem.extended(problem.start, [parse])):
            bound = problem.substitution(problem.named(state)).items()
            ways[r" \wedge ".join(latex.math(f"{a} = {b}") for a, b in bound) or r"\top"] = None
    return quantifier + (r" \vee ".join(f"({way})" for way in ways) or r"\bot")
