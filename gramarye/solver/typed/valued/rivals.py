"""A quick proof that a space has several most general hypotheses, without finding them.

A structure that a hypothesis gives to a sentence is one that each of its instances gives too. So
two hypotheses that share no structure for some sentence are not instances of the same one.
"""

from itertools import islice

from gramarye.grammar.sentence import Sentence, Structure
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.typed.hypothesis import TypedHypothesis
from gramarye.solver.typed.valued.engine import ValuedEngine

#: The most hypotheses that are tried, and the most derivations of a sentence that are compared.
_TRIED, _DERIVATIONS = 20, 50


def unrelated_pair(engine: ValuedEngine) -> list[Hypothesis] | None:
    """In a consistent space: two such hypotheses, if they are among the first few."""
    problem, found = engine.problem, islice(engine.near(most_general=True), _TRIED)
    first = next(found)
    one = TypedHypothesis(problem, problem.numbered(first))
    for categories in found:
        other = TypedHypothesis(problem, problem.numbered(categories))
        changed = {token for token, some in categories.items() if some != first[token]}
        for sentence in problem.positives:
            if not changed.isdisjoint(sentence.tokens):
                mine, theirs = _structures(one, sentence), _structures(other, sentence)
                if mine and theirs and mine.isdisjoint(theirs):
                    return [one, other]
    return None


def _structures(hypothesis: TypedHypothesis, sentence: Sentence) -> set[Structure] | None:
    """All the structures of a sentence, or None if there are too many."""
    found = list(islice(hypothesis.parses(sentence), _DERIVATIONS))
    return {each.structure for each in found} if len(found) < _DERIVATIONS else None
