"""Having Z3 check, on the whole corpus, what another algorithm has suggested."""

from collections.abc import Iterator, Mapping
from itertools import chain, combinations

from gramarye.base.progress import track
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.rigid.smt import Script, steps_of
from gramarye.encodings.rigid.sorts import TESTS, Datatypes
from gramarye.encodings.smtlib import asserted, declared, disjunction
from gramarye.grammar.category import Category, Functor, S, spines, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import subterms
from gramarye.solver.method import shown_to_z3
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.z3_session import Session


def confirm_grammar(grammar: GroundGrammar, seed: int) -> None:
    """Get a model from Z3 in which the words have these categories and every example is right."""
    problem = grammar.problem
    script = Script(problem, Datatypes(problem))
    names = _define(script, subcategories([S, *filter(None, grammar.categories)]))
    for slot, category in enumerate(grammar.categories):
        if category:
            script.write(asserted([f"(= {script.slot(slot)} {names[category]})"]))
    for sentence in track(problem.positives, "Checking with Z3"):
        parse = grammar.parse(sentence)
        script.write(asserted([script.holds(parse) if parse else "false"]))
    for sentence in problem.negatives:
        script.write(*_underivable(script, grammar, sentence, names))
    shown_to_z3(problem.lines)
    if not Session(script.sort.logic, seed, script.flush()).check():
        raise AssertionError("Z3 refutes a suggested grammar")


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
    script: Script, grammar: GroundGrammar, sentence: Sentence, names: Mapping[Category, str]
) -> Iterator[str]:
    """A chart of Booleans, one for each span and category, whose root is false."""
    problem, size = script.problem, len(sentence.words)
    slots = [[s for s in own if grammar.categories[s]] for own in problem.choices(sentence)]
    items = spines([S, *filter(None, (grammar.categories[s] for own in slots for s in own))])

    def item(i: int, j: int, category: Category) -> str:
        return f"n{sentence.line}.{i}.{j}.{names[category]}"

    yield declared(item(i, j, c) for i, j in combinations(range(size + 1), 2) for c in items)
    for at, own in enumerate(slots):
        for category in items:
            has = disjunction([f"(= {script.slot(slot)} {names[category]})" for slot in own])
            yield asserted([f"(=> {has} {item(at, at + 1, category)})"])
    functors = [c for c in items if isinstance(c, Functor) and c.argument in items]
    for rule, i, k, j in track(steps_of(sentence, problem.rules), "Checking with Z3"):
        head, argument = ((i, k), (k, j)) if rule == "FA" else ((k, j), (i, k))
        for each in functors:
            if (each.slash == "/") == (rule == "FA"):
                both = f"(and {item(*head, each)} {item(*argument, each.argument)})"
                yield asserted([f"(=> {both} {item(i, j, each.result)})"])
    yield asserted([f"(not {item(0, size, S)})"])
