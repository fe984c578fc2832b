"""Depth-first search over the parses of a plain corpus, which lists its space without a solver.

It is the learner of Moreau (2004) with one hypothesis held at a time. The search branches on the
first sentence that a hypothesis does not yet derive. The sentences that it passes on the way may
have other parses too, but those only give instances, so they wait until the branch has had a leaf.
From a dead end it jumps back to the last choice that had a part in it (Prosser 1993).
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import Never

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import Term, TermList
from gramarye.solver.method import used
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.ordering import growing_order
from gramarye.solver.rigid.successors import Constraint, Outcome, Successors

#: Whether a branch is of no interest, by its depth and its hypothesis.
Prune = Callable[[int, TermList], bool]
#: Hypotheses, after the number of sentences whose parses have been chosen for them.
Children = tuple[int, Iterable[TermList]]
#: The slots whose terms make a node a dead end, as the bits of a number; None if it has a leaf.
Blame = int | None

_NOTHING: Iterator[Never] = iter(())


@dataclass(slots=True)
class _Node:
    """A hypothesis for the first sentences, with the children that are still to be searched."""

    depth: int
    hypothesis: TermList
    blame: Blame = 0
    #: The children at hand with their depth, and the further groups of children.
    children: Iterator[TermList] = _NOTHING
    children_depth: int = 0
    further: Iterator[Children] = _NOTHING

    def hear(self, child: TermList, blame: Blame) -> None:
        """Take in how a child ended. If it failed on terms that it has from here, all will."""
        if blame is None or self.blame is None:
            self.blame = None
        elif self.hypothesis.agrees(child, _slots_in(blame)):
            self.blame, self.children, self.further = blame, _NOTHING, _NOTHING
        else:
            self.blame |= blame


class DepthFirstSearch:
    """The hypotheses of a whole corpus, or those that one sentence makes of one."""

    def __init__(self, problem: RigidProblem, memory: Successors | None = None) -> None:
        self.problem = problem
        self.memory = memory or Successors(problem)
        self._start = problem.start
        #: For each line, how often the search has had to branch or turn back at it.
        self.branchings: Counter[int] = Counter()
        self._random: Random | None = None

    def reordered(self, focus: Collection[str], random: Random) -> "DepthFirstSearch":
        """A search that takes these words early, and tries parses in a partly random order."""
        problem = self.problem
        order = growing_order(problem.positives, problem.initial.known, focus)
        other = self.over(order, problem.start)
        other._random = random
        return other

    def over(self, sentences: Iterable[Sentence], start: TermList | None) -> "DepthFirstSearch":
        """A search for the instances of a hypothesis that derive these sentences, in this order."""
        other = DepthFirstSearch(self.problem, self.memory)
        other.order, other._start = list(map(self.memory.constraint, sentences)), start
        return other

    def depth_after(self, word: str) -> int:
        """The depth at which a word is met, with all the sentences that wait only for it."""
        met = set(self.problem.initial.known).difference([word])
        for depth, constraint in enumerate(self.order):
            if word in met and not met.issuperset(constraint.sentence.words):
                return depth
            met.update(constraint.sentence.words)
        return len(self.order)

    @cached_property
    def order(self) -> list[Constraint]:
        """The positive examples, in the order of the search."""
        problem = self.problem
        sentences = growing_order(problem.positives, problem.initial.known)
        return list(map(self.memory.constraint, sentences))

    @cached_property
    def _negatives(self) -> list[Constraint]:
        return list(map(self.memory.constraint, self.problem.negatives))

    def unifiers(
        self, guide: GroundGrammar | None = None, prune: Prune | None = None
    ) -> Iterator[TermList]:
        """The solution of every choice of parses that has one. It may come more than once.

        With a grammar as ``guide``, the first branch follows its parses, and so meets no dead end.
        """
        used("depth-first search")
        if self._start is None:
            return
        size = len(self.order)
        finished: dict[Hashable, Blame] = {}
        stack = [_Node(0, self._start, None, iter([self._start]))]
        while stack:
            node = stack[-1]
            if (child := next(node.children, None)) is None:
                if group := next(node.further, None):
                    node.children_depth, node.children = group[0], iter(group[1])
                    continue
                stack.pop()
                if len(finished) > limits.HELD // 5:
                    finished.clear()
                finished[node.depth, node.hypothesis.fingerprint()] = node.blame
                if stack:
                    stack[-1].hear(node.hypothesis, node.blame)
            elif node.children_depth == size:
                node.blame = guide = None
                yield child
                yield from node.children
            elif (key := (node.children_depth, child.fingerprint())) in finished:
                node.hear(child, finished[key])
            elif prune and prune(node.children_depth, child):
                node.blame = guide = None  # It may have a leaf.
            else:
                stack.append(following := _Node(node.children_depth, child))
                following.further = self._children(following, guide)

    def _children(self, node: _Node, guide: GroundGrammar | None) -> Iterator[Children]:
        hypothesis, terms = node.hypothesis, node.hypothesis.terms()
        if negative := self.derived_negative(terms):
            node.blame = negative.bits
            return
        outcomes = self.outcomes(node.depth, terms)
        end = node.depth + len(outcomes)
        if outcomes[-1].derived:
            yield end, [hypothesis]
        else:
            constraint = self.order[end - 1]
            node.blame = constraint.bits
            self.branchings[constraint.sentence.line] += 1
            if guide and (parse := guide.parse(constraint.sentence)):
                yield end, filter(None, [self.problem.extended(hypothesis, [parse])])
            yield end, self.memory.proper(hypothesis, constraint, outcomes.pop(), self._random)
        if node.blame is None:
            seen: set[Hashable] = set()
            for at, outcome in enumerate(outcomes, node.depth):
                if outcome.changes != []:
                    instances = self.memory.proper(hypothesis, self.order[at], outcome)
                    yield at + 1, _unseen(instances, seen)

    def outcomes(self, depth: int, terms: Sequence[Term]) -> list[Outcome]:
        """Those of the sentences from a depth on, up to the first that is not derived."""
        found = []
        outcome, order = self.memory.outcome, self.order
        for at in range(depth, len(order)):
            found.append(last := outcome(terms, order[at]))
            if not last.derived:
                break
        spend(10 + len(found) + len(terms) // 8)
        return found

    def derived_negative(self, terms: Sequence[Term]) -> Constraint | None:
        """A negative example that the terms of a hypothesis derive."""
        for negative in self._negatives:
            if self.memory.outcome(terms, negative).derived:
                self.branchings[negative.sentence.line] += 1
                return negative
        return None

    def successors(self, hypothesis: TermList, sentence: Sentence) -> Iterator[TermList]:
        """The hypotheses that the parses of a sentence lead to. One may come more than once."""
        outcome = self.memory.outcome(hypothesis.terms(), self.memory.constraint(sentence))
        if outcome.changes == []:
            return iter([hypothesis] if outcome.derived else [])
        return self.memory.parser(hypothesis, sentence).successors()


@lru_cache(maxsize=1 << 12)
def _slots_in(bits: int) -> list[int]:
    return [slot for slot, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]


def _unseen(hypotheses: Iterable[TermList], seen: set[Hashable]) -> Iterator[TermList]:
    for each in hypotheses:
        if (key := each.fingerprint()) not in seen:
            seen.add(key)
            yield each
