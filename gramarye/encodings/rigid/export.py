"""A rigid problem for another solver or for a paper, with the meaning of each variable."""

from collections.abc import Callable, Iterator

from gramarye.base.errors import Inconsistent
from gramarye.base.progress import track
from gramarye.encodings.rigid.parses import count_parses, parses_of
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.rigid.smt import Script, whole_corpus
from gramarye.encodings.rigid.sorts import Bounded, Datatypes, Sort
from gramarye.encodings.smtlib import asserted, declared
from gramarye.grammar.sentence import Sentence
from gramarye.render import escape, latex
from gramarye.render.text import about

#: The most parses of one sentence that LaTeX shows, and of a negative example that a script has.
_SHOWN, _FORBIDDEN = 40, 60_000


def _whole(problem: RigidProblem, sort: Sort) -> Script:
    """The script of all the examples, with every parse of a negative one forbidden."""
    if problem.start is None:
        raise Inconsistent("the assumptions contradict each other, so there is nothing to export")
    script = whole_corpus(problem, sort, exact=False)
    for sentence in problem.negatives:
        for parse in track(parses_of(problem, sentence, _FORBIDDEN, "to export"), "Writing"):
            script.write(asserted([f"(not {script.holds(parse)})"]))
    return script


def _meanings(script: Script) -> Iterator[str]:
    problem, sort = script.problem, script.sort
    if isinstance(sort, Bounded):
        yield f"A category is one of {sort.size} rows, so unsat holds only within that bound."
        yield "Row n is a basic category, or is_over<n> or is_under<n> with result<n>, argument<n>."
    yield "FA3.0.1.2 says that line 3 joins words 0 to 1 and 1 to 2 by FA, giving category c3.0.2."
    for term, name in sort.constants.items():
        yield f"{name} is {escape.comment(problem.coder.text(term))}"
    for slot, name in sorted(script.slots.items()):
        yield f"{name} is a category of {escape.comment(problem.words[slot])}"


def to_smtlib(problem: RigidProblem) -> str:
    """The complete encoding in datatypes or, with a bound on categories, the bounded one."""
    limit = problem.setting.max_categories
    script = _whole(problem, Bounded(problem, limit, True) if limit else Datatypes(problem))
    comments = "".join(f"; {line}\n" for line in _meanings(script))
    return f"{comments}(set-logic {'QF_BV' if limit else 'QF_DT'})\n{script.flush()}(check-sat)\n"


def to_dimacs(problem: RigidProblem, size: int, bit_blast: Callable[[str], str]) -> str:
    """The bounded encoding with so many subcategories. ``bit_blast`` makes DIMACS of a script."""
    sort = Bounded(problem, size, True, size)
    script = _whole(problem, sort)
    rows = [f"{side}{row}" for side in ("result", "argument") for row in range(sort.size)]
    vectors = [name for name in dict.fromkeys([*script.slots.values(), *rows]) if name[0] != "#"]
    bits = {f"{v}.bit{n}": f"((_ extract {n} {n}) {v})" for v in vectors for n in range(sort.bits)}
    script.write(declared(bits), asserted(f"(= {name} (= {b} #b1))" for name, b in bits.items()))
    dimacs = bit_blast(script.flush())
    # Z3 names the variables after the clauses, and those that it made itself have a "!".
    clauses, _, named = dimacs.partition("\nc ")
    names = [line for line in f"c {named}".splitlines() if "!" not in line]
    comments = [*_meanings(script), "x1.bit0 is the lowest bit of x1. The variables are:"]
    return "\n".join([*(f"c {comment}" for comment in comments), *names, clauses.rstrip(), ""])


def to_latex(problem: RigidProblem) -> str:
    """A document with the initial assignment and the substitutions that each sentence allows."""
    blocks = [r"\section*{Initial assignment}"]
    for word in problem.slots:
        terms = problem.initial.terms[word]
        blocks.append(
            latex.item(word, [latex.math(problem.coder.text(term)) for term in terms if term])
        )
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
        if problem.start and (solved := problem.extended(problem.start, [parse])):
            bound = problem.substitution(problem.named(solved)).items()
            ways[r" \wedge ".join(latex.math(f"{a} = {b}") for a, b in bound) or r"\top"] = None
    return quantifier + (r" \vee ".join(f"({way})" for way in ways) or r"\bot")
