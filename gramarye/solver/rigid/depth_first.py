"""Depth-first search over shift-reduce parses, which lists a plain space without a solver.

It is the learner of Moreau (2004) with one hypothesis held at a time: each reduction unifies the
categories that it joins, and the search backs off where they clash. It is faster than a solver
while few choices die late.
"""

from collections.abc import Hashable, Iterator
from itertools import chain

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import AXIOM, TermList, variable
from gramarye.solver.method import used

#: The words read, where each category on the stack starts, and the slots followed by that stack.
_Configuration = tuple[int, tuple[int, ...], TermList]


class DepthFirstSearch:
    """The hypotheses of a whole corpus, or those that one sentence makes of one."""

    def __init__(self, problem: RigidProblem) -> None:
        self.problem = problem
        #: For the categories of a sentence that adds no constraint: whether they derive it.
        self._derived: dict[Hashable, bool] = {}

    def unifiers(self) -> Iterator[TermList]:
        """The solution of every choice of parses that has one. It may come more than once."""
        problem = self.problem
        used("depth-first search")
        if problem.start is None:
            return
        order = _connected_order(problem.positives)
        seen: set[tuple[int, TermList]] = set()
        stack = [iter([problem.start])]
        while stack:
            depth = len(stack) - 1
            if depth == len(order):
                yield from stack.pop()
            elif (following := next(stack[-1], None)) is None:
                stack.pop()
            elif (depth, following) not in seen:
                if len(seen) > limits.HELD:
                    seen.clear()
                    self._derived.clear()
                seen.add((depth, following))
                if not problem.derives_negative(following):
                    stack.append(self.successors(following, order[depth]))

    def successors(self, hypothesis: TermList, sentence: Sentence) -> Iterator[TermList]:
        """The hypotheses that the parses of a sentence lead to.

        Most sentences leave a hypothesis as it is or end it, which their own slots decide.
        """
        spend(5 + len(self.problem.words) // 8)
        key = self.problem.cells(hypothesis.terms(), sentence), sentence.structure
        if key not in self._derived:
            parses = self._parses(hypothesis, sentence)
            unchanged: list[TermList] = []
            for following in parses:
                if following != hypothesis:
                    return chain(unchanged, [following], parses)
                unchanged = [hypothesis]
            self._derived[key] = bool(unchanged)
        return iter([hypothesis] if self._derived[key] else [])

    def _parses(self, hypothesis: TermList, sentence: Sentence) -> Iterator[TermList]:
        problem = self.problem
        choices, size = problem.choices(sentence), len(sentence.words)
        # A variable for the phrase that starts at each word, and one for each word's new slot.
        first = problem.next_variable(hypothesis)
        fresh = [variable(first + number) for number in range(2 * size)]
        first_fresh = problem.initial.first_fresh
        given = {(step.split, step.end): step.rule for step in sentence.structure or ()}
        forward, backward = "FA" in problem.rules, "BA" in problem.rules
        shifted: set[_Configuration] = set()
        agenda: list[_Configuration] = [(0, (), hypothesis)]
        visited, cost = 0, 4 + hypothesis.symbols // 100
        while agenda:
            read, starts, terms = configuration = agenda.pop()
            visited += 1
            if visited == 64:
                spend(visited * cost)
                visited = 0
            rule = given.get((starts[-1], read)) if given and starts else None
            if read < size and not rule and configuration not in shifted:
                shifted.add(configuration)
                for slot in choices[read]:
                    longer, was_unused = terms.pushed(slot, fresh[size + read])
                    agenda.append((read + 1, (*starts, read), longer))
                    if was_unused:  # A word's unused slots are all alike.
                        break
            if len(starts) > 1 and (rule or not given):
                fa, ba = (forward and rule != "BA"), (backward and rule != "FA")
                if read == size and len(starts) == 2:
                    yield from terms.concluded(fa, ba, first_fresh)
                else:
                    for reduced in terms.applied(fa, ba, fresh[starts[-1]]):
                        agenda.append((read, starts[:-1], reduced))
            elif size == read == 1 and (found := terms.popped(AXIOM)):
                yield problem.canonical(found)
        spend(visited * cost)


def _connected_order(sentences: list[Sentence]) -> list[Sentence]:
    """Short sentences first, and each as soon as its words have been met, to fail early."""
    by_length = sorted(sentences, key=lambda sentence: len(sentence.words))
    ranks: dict[str, int] = {}
    for number, sentence in enumerate(by_length):
        for word in sentence.words:
            ranks.setdefault(word, number)
    return sorted(by_length, key=lambda sentence: max(map(ranks.__getitem__, sentence.words)))
