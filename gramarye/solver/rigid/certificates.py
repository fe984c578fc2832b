"""Having Z3 check, on the whole corpus, what another algorithm has suggested."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.rigid.smt import Script, steps_of
from gramarye.encodings.rigid.sorts import TESTS, Datatypes
from gramarye.encodings.smtlib import asserted, declared, disjunction
from gramarye.grammar.category import Category, Functor, S, spines, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList, subterms
from gramarye.solver.method import shown_to_z3
from gramarye.solver.rigid.greedy_extension import Cells, GroundGrammar
from gramarye.solver.z3_session import Session

#: The most hypotheses of a listing that share a check.
_BATCH = 256


class Certifier:
    """Gets models from Z3 in which given grammars have every example right, many to a check.

    Each string of categories is shown to Z3 once, whichever sentences and grammars have it.
    """

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem, self.seed = problem, seed
        self._confirmed: set[Hashable] = set()

    def confirm(self, grammars: Sequence[GroundGrammar]) -> None:
        """Raise an error unless Z3 finds one model that holds all these grammars."""
        problem = self.problem
        assert problem.start is not None
        script = Script(problem, Datatypes(problem))
        categories = (c for grammar in grammars for c in grammar.categories if c)
        names = _define(script, subcategories([S, *dict.fromkeys(categories)]))
        shown: set[Hashable] = set()
        for grammar in grammars:
            values = [names[category or S] for category in grammar.categories]
            script.write(asserted([script.matches(problem.start, values.__getitem__)]))
            spend(4 * len(problem.sentences))
            for sentence in track([*problem.positives, *problem.negatives], "Checking with Z3"):
                cells = problem.cells(grammar.categories, sentence)
                key = cells, sentence.structure, sentence.negative
                if key in shown or key in self._confirmed:
                    continue
                shown.add(key)
                if sentence.negative:
                    script.write(*_underivable(script, f"n{len(shown)}", sentence, cells, names))
                else:
                    parse = grammar.parse(sentence)
                    formula = script.holds(parse, values.__getitem__) if parse else "false"
                    script.write(asserted([formula]))
        shown_to_z3(problem.lines)
        if not Session(script.sort.logic, self.seed, script.flush()).check():
            raise AssertionError("Z3 refutes a suggested grammar")
        if len(self._confirmed) > limits.HELD // 5:
            self._confirmed.clear()
        self._confirmed |= shown

    def confirmed(self, hypotheses: Iterator[TermList]) -> Iterator[TermList]:
        """The same hypotheses, each once Z3 has checked the ever larger batch that it is in."""
        size = 1
        while batch := list(islice(hypotheses, size)):
            self.confirm([GroundGrammar.of(self.problem, each) for each in batch])
            yield from batch
            size = min(2 * size, _BATCH)


def confirm_contradiction(problem: RigidProblem, seed: int) -> None:
    """Get a proof from Z3 that the assumptions contradict each other, or the direction."""
    script = Script(problem, Datatypes(problem))
    assumed = problem.initial.assumed
    formulas = [f"(= {script.constant(a)} {script.constant(b)})" for a, b in assumed]
    if rule := problem.setting.rule:
        parts = subterms(chain.from_iterable(assumed))
        formulas += [f"(not ({TESTS[rule == 'BA']} {script.constant(part)}))" for part in parts]
    if Session(script.sort.logic, seed, script.flush() + asserted(formulas)).check():
        raise AssertionError("Z3 finds no contradiction in the assumptions")


def _define(script: Script, categories: list[Category]) -> dict[Category, str]:
    """A constant for each category. Variables become distinct further basic categories."""
    known = {c: script.sort.constants.get(term) for c, term in script.problem.coder.basics.items()}
    names: dict[Category, str] = {}
    last_basic = known[S]
    for number, category in enumerate(categories):
        name = names[category] = f"given{number}"
        if isinstance(category, Functor):
            result, argument = names[category.result], names[category.argument]
            forward = category.slash == "/"
            value = f"(over {result} {argument})" if forward else f"(under {argument} {result})"
        elif constant := known.get(category):
            value = constant
        else:
            value, last_basic = f"(other {last_basic})", name
        script.write(f"(define-fun {name} () Cat {value})\n")
    return names


def _underivable(
    script: Script, prefix: str, sentence: Sentence, cells: Cells, names: Mapping[Category, str]
) -> Iterator[str]:
    """A chart of Booleans, one for each span and category, whose root is false."""
    problem, size = script.problem, len(sentence.words)
    items = spines([S, *filter(None, chain.from_iterable(cells))])

    def item(i: int, j: int, category: Category) -> str:
        return f"{prefix}.{i}.{j}.{names[category]}"

    yield declared(item(i, j, c) for i, j in combinations(range(size + 1), 2) for c in items)
    for at, own in enumerate(cells):
        for category in items:
            has = disjunction([f"(= {names[each]} {names[category]})" for each in own if each])
            yield asserted([f"(=> {has} {item(at, at + 1, category)})"])
    functors = [c for c in items if isinstance(c, Functor) and c.argument in items]
    for rule, i, k, j in track(steps_of(sentence, problem.rules), "Checking with Z3"):
        head, argument = ((i, k), (k, j)) if rule == "FA" else ((k, j), (i, k))
        for each in functors:
            if (each.slash == "/") == (rule == "FA"):
                both = f"(and {item(*head, each)} {item(*argument, each.argument)})"
                yield asserted([f"(=> {both} {item(i, j, each.result)})"])
    yield asserted([f"(not {item(0, size, S)})"])
