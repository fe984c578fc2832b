"""What one sentence makes of a hypothesis, remembered by the categories of its own words.

A search meets the same string of categories again and again: in other sentences, and under
hypotheses that differ in other words. So each string is parsed once, up to renaming.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter
from random import Random

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import Term, TermList, variables_in
from gramarye.solver.rigid.greedy_extension import derivable
from gramarye.solver.rigid.shift_reduce import ShiftReduce

#: The most parses of a string of categories that are remembered.
FEW = 200
_REMEMBERED = limits.HELD // 5


class Constraint:
    """A sentence as a constraint on the slots of its words."""

    __slots__ = ("bits", "choices", "outcomes", "own", "sentence", "slots")

    def __init__(self, problem: RigidProblem, sentence: Sentence) -> None:
        self.sentence = sentence
        #: The slots of its words, a function that picks their terms, and the slots as bits.
        self.slots = [s for word in dict.fromkeys(sentence.words) for s in problem.slots[word]]
        self.own: Callable[[Sequence[Term]], Hashable] = itemgetter(*self.slots)
        self.bits = sum(1 << slot for slot in self.slots)
        #: The choices of each word, as positions among those slots.
        places = {slot: place for place, slot in enumerate(self.slots)}
        self.choices = tuple(
            range(places[own.start], places[own.start] + len(own))
            for own in problem.choices(sentence)
        )
        #: The outcomes so far, shared by the sentences with the same choices and structure.
        self.outcomes: dict[Hashable, Outcome] = {}


class Outcome:
    """What the parses of a sentence make of its own terms, up to renaming."""

    def __init__(self, owner: "Successors", constraint: Constraint, terms: TermList) -> None:
        self._owner, self._constraint, self._terms = owner, constraint, terms
        own, category = terms.terms(), owner.problem.coder.category
        spend(20 + len(constraint.choices) ** 2)
        cells = [[category(own[at]) for at in slots if own[at]] for slots in constraint.choices]
        #: Whether the terms derive the sentence as they are, and so all their instances do.
        self.derived = derivable(constraint.sentence, cells)
        self._is_fixed = all(own) and not variables_in(*own)

    @cached_property
    def changes(self) -> list[TermList] | None:
        """The other terms that a parse gives, shortest first; None if there are many parses."""
        if self._is_fixed:
            return []
        constraint, rules = self._constraint, self._owner.problem.rules
        parser = ShiftReduce(
            self._terms, constraint.choices, constraint.sentence.structure, rules, 1
        )
        found = list(islice(parser.successors(), FEW + 1))
        if len(found) > FEW:
            return None
        distinct = [each for each in dict.fromkeys(found) if each != self._terms]
        self._owner.held += len(distinct)
        return sorted(distinct, key=lambda each: each.symbols)


class Successors:
    """The successors of hypotheses under the sentences of one problem."""

    def __init__(self, problem: RigidProblem) -> None:
        self.problem = problem
        self._constraints: dict[Hashable, Constraint] = {}
        self._outcomes: dict[Hashable, dict[Hashable, Outcome]] = {}
        #: How many outcomes and changes are remembered.
        self.held = 0

    def constraint(self, sentence: Sentence) -> Constraint:
        """A sentence, prepared for the other questions."""
        if (found := self._constraints.get(key := (sentence.line, sentence.words))) is None:
            spend(10 + 2 * len(sentence.words))
            found = self._constraints[key] = Constraint(self.problem, sentence)
            found.outcomes = self._outcomes.setdefault((found.choices, sentence.structure), {})
        return found

    def outcome(self, terms: Sequence[Term], constraint: Constraint) -> Outcome:
        """What a sentence makes of the terms of a hypothesis."""
        own, outcomes = constraint.own(terms), constraint.outcomes
        if (found := outcomes.get(own)) is None:
            spend(8)
            self._make_room()
            renamed = TermList.of([terms[slot] for slot in constraint.slots]).renamed(1)
            if (found := outcomes.get(renamed)) is None:
                found = outcomes[renamed] = Outcome(self, constraint, renamed)
            outcomes[own] = found
        return found

    def proper(
        self,
        hypothesis: TermList,
        constraint: Constraint,
        outcome: Outcome,
        random: Random | None = None,
    ) -> Iterable[TermList]:
        """The successors other than the hypothesis itself. Where they are many, they may repeat.

        Short ones come first: always, or with ``random`` only mostly.
        """
        if (changes := outcome.changes) is not None:
            if random and len(changes) > 1:
                changes = sorted(changes, key=lambda each: each.symbols * (1 + random.random()))
            return (self.changed(hypothesis, constraint, change) for change in changes)
        found = self.parser(hypothesis, constraint.sentence).successors()
        return (each for each in found if each != hypothesis) if outcome.derived else found

    def changed(self, hypothesis: TermList, constraint: Constraint, change: TermList) -> TermList:
        """The successor that one of an outcome's changes stands for."""
        problem = self.problem
        spend(20 + hypothesis.symbols // 20)
        apart = change.renamed(problem.next_variable(hypothesis))
        return problem.canonical(hypothesis.specialised(constraint.slots, apart))

    def parser(self, hypothesis: TermList, sentence: Sentence) -> ShiftReduce:
        """A parser on the whole hypothesis, which remembers nothing."""
        problem = self.problem
        choices, first_fresh = problem.choices(sentence), problem.initial.first_fresh
        return ShiftReduce(hypothesis, choices, sentence.structure, problem.rules, first_fresh)

    def _make_room(self) -> None:
        """Forget everything when too much is held."""
        self.held += 1
        if self.held > _REMEMBERED:
            self.held = 0
            for outcomes in self._outcomes.values():
                outcomes.clear()
