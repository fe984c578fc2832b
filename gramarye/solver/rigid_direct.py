"""Listing a small rigid space by direct search: shift, reduce, unify, depth first."""

from collections.abc import Hashable, Iterator
from itertools import chain

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.encodings.rigid import RigidProblem
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.unify import AXIOM, unify, variable
from gramarye.solver.rigid_engine import RigidEngine


class Stalled(Exception):
    """The search has gone on for long without a first hypothesis."""


class RigidDirect(RigidEngine):
    """No solver: faster than one while few choices die late."""

    name = "direct"

    def __init__(self, problem: RigidProblem, seed: int = 0, patience: int = 0) -> None:
        super().__init__(problem, seed)
        #: The steps allowed before the first hypothesis; 0 allows any number.
        self.patience = patience
        self._steps = 0
        self._inert: dict[Hashable, bool] = {}

    def states(self) -> Iterator[str]:
        problem = self.problem
        if problem.start is None:
            return
        order = _connected_order(problem.positives)
        seen: set[tuple[int, str]] = set()
        stack = [iter([problem.start])]
        while stack:
            depth = len(stack) - 1
            if depth == len(order):
                for state in stack.pop():
                    self.patience = 0
                    yield state
            elif (following := next(stack[-1], None)) is None:
                stack.pop()
            elif (depth, following) not in seen:
                if len(seen) > limits.HELD:
                    seen.clear()
                    self._inert.clear()
                seen.add((depth, following))
                if not problem.derives_negative(following):
                    stack.append(self.successors(following, order[depth]))

    def successors(self, state: str, sentence: Sentence) -> Iterator[str]:
        """The states that the parses of a sentence lead to.

        Most sentences leave a state as it is or end it, which their own slots decide.
        """
        inert = self._inert
        key = self.problem.cells(state.split(" "), sentence), sentence.structure
        if key in inert:
            return iter([state] * inert[key])
        extensions = self._extensions(state, sentence)
        kept = False
        for following in extensions:
            if following != state:
                return chain([state] * kept, [following], extensions)
            kept = True
        inert[key] = kept
        return iter([state] * kept)

    def _extensions(self, state: str, sentence: Sentence) -> Iterator[str]:
        """The parser's stack is written after the slots, so that unification reaches both."""
        problem = self.problem
        choices, size, canonical = problem.choices(sentence), len(sentence.words), problem.canonical
        first = problem.fresh(state)
        given = sentence.structure and {(s.split, s.end): s.rule for s in sentence.structure}
        forward, backward = "FA" in problem.rules, "BA" in problem.rules
        shifted = set()
        # Each item: the words read, where each stacked category starts, and the state with them.
        agenda: list[tuple[int, tuple[int, ...], str]] = [(0, (), state)]
        while agenda:
            read, starts, text = item = agenda.pop()
            self._steps += 1
            if not self._steps & 1023:
                time_left()
                if 0 < self.patience < self._steps:
                    raise Stalled
            rule = given.get((starts[-1], read)) if given and starts else None
            if read < size and not rule and item not in shifted:
                shifted.add(item)
                terms = text.split(" ")
                for slot in choices[read]:
                    empty = not terms[slot]
                    terms[slot] = term = terms[slot] or variable(first + size + read)
                    agenda.append((read + 1, (*starts, read), f"{' '.join(terms)} {term}"))
                    if empty:
                        break
            if len(starts) == 1 and size == 1:
                rest, only = text.rsplit(" ", 1)
                if found := unify(rest, only, AXIOM):
                    yield canonical(found)
            elif len(starts) > 1 and (rule or not given):
                rest, left, right = text.rsplit(" ", 2)
                last = read == size and len(starts) == 2
                result = AXIOM if last else variable(first + starts[-1])
                rest = rest if last else f"{rest} {result}"
                for allowed, head, wanted in (
                    (forward and rule != "BA", left, f"({result}/{right})"),
                    (backward and rule != "FA", right, f"({left}-{result})"),
                ):
                    if allowed and (found := unify(rest, head, wanted)):
                        if last:
                            yield canonical(found)
                        else:
                            agenda.append((read, starts[:-1], found))


def _connected_order(sentences: list[Sentence]) -> list[Sentence]:
    """Short sentences first, and each as soon as its words have been met, to fail early."""
    by_length = sorted(sentences, key=lambda sentence: len(sentence.words))
    ranks: dict[str, int] = {}
    for number, sentence in enumerate(by_length):
        for word in sentence.words:
            ranks.setdefault(word, number)
    return sorted(by_length, key=lambda sentence: max(map(ranks.__getitem__, sentence.words)))
