"""The languages of states (Definitions 3 and 4), as the least solution of their inclusions.

Each state has a language in each automaton, and their union, which is what a call uses. A
transition says that one language includes the concatenation of two others. Nothing here knows
of categories or of the chart, so each is a check on the other.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gramarye.automata.transitions import Table, Transition
from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.grammar.sentence import Rule

#: ``("forward", q)``, ``("backward", q)``, their union ``("call", q)``, or ``("word", w)``.
Symbol = tuple[str, str]
Cell = frozenset[Symbol]


class Inclusion(NamedTuple):
    """``whole`` includes the concatenation of ``parts``, because of a transition or as a union."""

    whole: Symbol
    parts: tuple[Symbol, ...]
    transition: Transition | None = None

    @property
    def rule(self) -> Rule:
        """The label of the node that it makes in a structure."""
        return "FA" if self.whole[0] == "forward" else "BA"


class Languages:
    """The inclusions of one automaton, or of a pair."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.inclusions: list[Inclusion] = []
        for table in tables:
            kind = table.kind
            self.inclusions.append(Inclusion((kind, table.rest), ()))
            self.inclusions += (Inclusion(("call", q), ((kind, q),)) for q in table.states)
            for transition in table.transitions:
                state, remainder = table.ends(transition)
                label = (
                    ("word", transition.word or "")
                    if transition.call is None
                    else ("call", transition.call)
                )
                parts = (
                    (label, (kind, remainder)) if kind == "forward" else ((kind, remainder), label)
                )
                self.inclusions.append(Inclusion((kind, state), parts, transition))
        self.joined = lru_cache(1 << 16)(self._joined)
        self._cell = lru_cache(1 << 16)(lambda symbols: frozenset(self.closure(symbols)))
        self.word = lru_cache(1 << 16)(self._word)

    def _least(self, given: Iterable[Symbol]) -> set[Symbol]:
        """The symbols that can be made of the given ones and of the empty string."""
        uses: dict[Symbol, list[Inclusion]] = {}
        for inclusion in self.inclusions:
            for part in inclusion.parts:
                uses.setdefault(part, []).append(inclusion)
        agenda = [*given, *(each.whole for each in self.inclusions if not each.parts)]
        found = set(agenda)
        for symbol in agenda:
            for whole, parts, _ in uses.get(symbol, ()):
                if whole not in found and found.issuperset(parts):
                    found.add(whole)
                    agenda.append(whole)
        return found

    @cached_property
    def empty(self) -> Cell:
        """The languages that have the empty string."""
        return frozenset(self._least(()))

    @cached_property
    def including(self) -> dict[Symbol, list[Symbol]]:
        """For each language, those that directly include it whole."""
        wholes: dict[Symbol, list[Symbol]] = {}
        for whole, parts, _ in self.inclusions:
            for part, other in zip(parts, reversed(parts), strict=True):
                if other in self.empty or len(parts) == 1:
                    wholes.setdefault(part, []).append(whole)
        return wholes

    @cached_property
    def pairs(self) -> dict[tuple[Symbol, ...], list[Inclusion]]:
        """The concatenations, by their two parts."""
        found: dict[tuple[Symbol, ...], list[Inclusion]] = {}
        for inclusion in self.inclusions:
            found.setdefault(inclusion.parts, []).append(inclusion)
        return found

    def closure(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """These languages and all that include them. A state that calls itself adds nothing."""
        agenda = list(dict.fromkeys(symbols))
        found = set(agenda)
        for symbol in agenda:
            for whole in self.including.get(symbol, ()):
                if whole not in found:
                    found.add(whole)
                    agenda.append(whole)
        return agenda

    def _word(self, word: str) -> Cell:
        # Leaving out a word that only ends a path lets words of one category share their cell.
        cell = self._cell(tuple(self.including.get(("word", word), ())))
        return cell | {("word", word)} if word in self._leading else cell

    @cached_property
    def _leading(self) -> set[str]:
        filled = {each.whole for each in self.inclusions if each.transition}
        pairs = (parts for parts in self.pairs if not filled.isdisjoint(parts))
        return {name for parts in pairs for kind, name in parts if kind == "word"}

    def _joined(self, left: Cell, right: Cell) -> Cell:
        found = (each.whole for a in left for b in right for each in self.pairs.get((a, b), ()))
        return frozenset(self.closure(found))

    def spans(self, words: Sequence[str]) -> list[dict[int, Cell]]:
        """For each end and then each start, the languages that have those words."""
        ending: list[dict[int, Cell]] = [{0: self.empty}]
        for end, word in enumerate(words, 1):
            if end > 16:
                time_left()
            cells = {end - 1: self.word(word)}
            for split in range(end - 1, 0, -1):
                if right := cells.get(split):
                    for start, left in ending[split].items():
                        if cell := self.joined(left, right):
                            cells[start] = cells[start] | cell if start in cells else cell
            ending.append(cells)
        return ending

    def useful(self, roots: Iterable[Symbol]) -> list[Inclusion]:
        """The inclusions that some string of the roots' languages needs."""
        words = (part for each in self.inclusions for part in each.parts if part[0] == "word")
        inhabited = self._least(words)
        ways: dict[Symbol, list[Inclusion]] = {}
        for inclusion in self.inclusions:
            if inhabited.issuperset(inclusion.parts):
                ways.setdefault(inclusion.whole, []).append(inclusion)
        found = [each for root in roots for each in ways.pop(root, ())]
        for inclusion in found:
            for part in inclusion.parts:
                found += ways.pop(part, ())
        return found

    def strings(self, roots: Sequence[Symbol], max_length: int) -> Iterator[tuple[str, ...]]:
        """The strings of the roots' languages, shortest first."""
        useful = self.useful(roots)
        needed = {symbol for each in useful for symbol in (each.whole, *each.parts)}
        pairs = [each for each in useful if len(each.parts) == 2]
        by_length: list[dict[Symbol, dict[tuple[str, ...], None]]] = [
            {s: {(): None} for s in self.empty}
        ]
        held = 0
        for length in range(max_length + 1):
            if length:
                by_length.append({})
                for symbol, strings in _made(length, pairs, by_length):
                    time_left()
                    for whole in needed.intersection(self.closure([symbol])):
                        by_length[-1].setdefault(whole, {}).update(dict.fromkeys(strings))
                    if (held := held + len(strings)) > limits.HELD:
                        raise Unknown(f"over {limits.HELD:,} strings would have to be held")
            yield from dict.fromkeys(s for root in roots for s in by_length[length].get(root, ()))


def _made(
    length: int, pairs: list[Inclusion], by_length: list[dict[Symbol, dict[tuple[str, ...], None]]]
) -> Iterator[tuple[Symbol, list[tuple[str, ...]]]]:
    """Strings of a length that are a word, or two shorter ones, with a language that has them."""
    for whole, parts, _ in pairs:
        if length == 1:
            for part in parts:
                if part[0] == "word":
                    yield part, [(part[1],)]
        for split in range(1, length):
            if ends := by_length[length - split].get(parts[1]):
                for start in by_length[split].get(parts[0], ()):
                    yield whole, [start + end for end in ends]
