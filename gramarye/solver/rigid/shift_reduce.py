"""A shift-reduce parser that unifies the categories that it joins, as in Moreau (2004).

Each parse of a sentence turns a hypothesis into an instance of it, called a successor.
"""

from collections.abc import Callable, Iterator, Sequence

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.grammar.sentence import Rule, Structure
from gramarye.grammar.terms import AXIOM, TermList, variable

#: The words read, where each category on the stack starts, and the slots followed by that stack.
Configuration = tuple[int, tuple[int, ...], TermList]

_BATCH = 64


class ShiftReduce:
    """The parses of one sentence under one hypothesis."""

    def __init__(
        self,
        hypothesis: TermList,
        choices: Sequence[range],
        structure: Structure | None,
        rules: Sequence[Rule],
        first_fresh: int,
    ) -> None:
        """``choices`` are the slots of each word. Successors are canonical from ``first_fresh``."""
        self._hypothesis = hypothesis
        self._slots = len(hypothesis.terms())
        self._choices = choices
        self._size = len(choices)
        self._given = {(step.split, step.end): step.rule for step in structure or ()}
        self._forward, self._backward = "FA" in rules, "BA" in rules
        self._first_fresh = first_fresh
        # A variable for the phrase that starts at each word, and one for each word's new slot.
        first = hypothesis.next_variable(first_fresh)
        self._fresh = [variable(first + number) for number in range(2 * self._size)]
        self._cost = 4 + hypothesis.symbols // 100

    def successors(self) -> Iterator[TermList]:
        """The successors, depth first. One may come more than once."""
        seen: set[Configuration] = set()
        agenda: list[Configuration] = [(0, (), self._hypothesis)]
        visited, size, move = 0, self._size, self._move
        while agenda:
            configuration = agenda.pop()
            visited += 1
            if visited == _BATCH:
                spend(visited * self._cost)
                visited = 0
                if len(seen) > limits.HELD // 10:
                    seen.clear()
            if configuration[0] < size:
                if configuration in seen:
                    continue
                seen.add(configuration)
            yield from move(configuration, agenda)
        spend(visited * self._cost)

    def weighted(
        self, thin: Callable[[dict[Configuration, float]], dict[Configuration, float]]
    ) -> dict[TermList, float]:
        """Each successor with its number of parses, breadth first.

        After each move, ``thin`` may drop configurations, and change the weights of the others.
        """
        layer: dict[Configuration, float] = {(0, (), self._hypothesis): 1}
        found: dict[TermList, float] = {}
        while layer:
            spend(2 * len(layer) * self._cost)
            following: dict[Configuration, float] = {}
            for configuration, weight in layer.items():
                moves: list[Configuration] = []
                for successor in self._move(configuration, moves):
                    found[successor] = found.get(successor, 0) + weight
                for each in moves:
                    following[each] = following.get(each, 0) + weight
            layer = thin(following)
        return found

    def slots_of(self, configuration: Configuration) -> TermList:
        """The hypothesis so far, without the stack."""
        return configuration[2].first(self._slots)

    def _move(self, configuration: Configuration, agenda: list[Configuration]) -> list[TermList]:
        """Put what a shift or a reduction gives on the agenda, and return what ends a parse."""
        read, starts, terms = configuration
        size, given = self._size, self._given
        rule = given.get((starts[-1], read)) if given and starts else None
        if read < size and not rule:
            for slot in self._choices[read]:
                longer, was_unused = terms.pushed(slot, self._fresh[size + read])
                agenda.append((read + 1, (*starts, read), longer))
                if was_unused:  # A word's unused slots are all alike.
                    break
        if len(starts) > 1 and (rule or not given):
            forward, backward = self._forward and rule != "BA", self._backward and rule != "FA"
            if read == size and len(starts) == 2:
                return terms.concluded(forward, backward, self._first_fresh)
            for reduced in terms.applied(forward, backward, self._fresh[starts[-1]]):
                agenda.append((read, starts[:-1], reduced))
        elif size == read == 1 and (found := terms.popped(AXIOM)):
            return [found.canonical(self._first_fresh)]
        return []
