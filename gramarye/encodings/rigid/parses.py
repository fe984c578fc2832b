"""Every parse that a sentence could have, written out: the paper's 5 · 2³ for four words."""

from functools import lru_cache
from itertools import product
from math import comb, prod

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.grammar.sentence import Application, Rule, Sentence, Structure


def count_parses(problem: RigidProblem, sentence: Sentence) -> int:
    """The choices of a structure, and of a slot for each word.

    A sentence of n words has Catalan(n - 1) trees, with a rule at each of their n - 1 nodes.
    """
    slots = prod(map(len, problem.choices(sentence)))
    if sentence.structure is not None:
        return slots
    nodes = len(sentence.words) - 1
    structures: int = comb(2 * nodes, nodes) // (nodes + 1) * len(problem.rules) ** nodes
    return structures * slots


def parses_of(problem: RigidProblem, sentence: Sentence, most: int, purpose: str) -> list[Parse]:
    """The same choices, unless they are more than ``most``."""
    if count_parses(problem, sentence) > most:
        raise Unknown(f"line {sentence.line} has over {most:,} possible parses, too many {purpose}")
    if sentence.structure is None:
        structures = _structures(0, len(sentence.words), problem.rules)
    else:
        allowed = all(step.rule in problem.rules for step in sentence.structure)
        structures = [sentence.structure] if allowed else []
    return [Parse(*pair) for pair in product(product(*problem.choices(sentence)), structures)]


@lru_cache(maxsize=128)
def _structures(i: int, j: int, rules: tuple[Rule, ...]) -> list[Structure]:
    return [
        (*left, *right, Application(rule, i, k, j))
        for k in range(i + 1, j)
        for left, right, rule in product(_structures(i, k, rules), _structures(k, j, rules), rules)
    ] or [()]
