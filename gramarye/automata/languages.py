"""The languages of states (Tellier, Definitions 3 and 4), and the recognition of a string.

Each state has a language in each automaton, and their union, which is what a call uses. A
transition says that one language includes the concatenation of two others, and the languages are
the least solution of these inclusions. They amount to a context-free grammar with binary, unit and
empty rules, which CYK recognises as in Lange and Leiss (2009, "To CNF or not to CNF?").

Nothing here knows of categories or of ``grammar.chart``, so each is a check on the other.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gramarye.automata.transitions import Transition, TransitionSystem
from gramarye.base.deadline import time_left
from gramarye.base.graphs import reachable
from gramarye.grammar.sentence import Rule

#: The name of a language: ``("forward", q)`` or ``("backward", q)`` for a state in one automaton,
#: ``("call", q)`` for the union of those, and ``("word", w)`` for one word alone.
Language = tuple[str, str]
#: The languages that have some string.
Cell = frozenset[Language]

_CACHED_CELLS = 2**16
#: Up to this many words, recognition is too quick to be worth a look at the clock.
_SHORT = 16


class Inclusion(NamedTuple):
    """``whole`` includes the concatenation of ``parts``, because of a transition or as a union."""

    whole: Language
    parts: tuple[Language, ...]
    transition: Transition | None = None

    @property
    def rule(self) -> Rule:
        """The label of the node that it makes in a structure."""
        return "FA" if self.whole[0] == "forward" else "BA"


def _inclusions(system: TransitionSystem) -> Iterator[Inclusion]:
    kind = system.kind
    yield Inclusion((kind, system.empty_state), ())
    for state in system.states:
        yield Inclusion(("call", state), ((kind, state),))
    for transition in system.transitions:
        if transition.call is None:
            label = ("word", transition.word or "")
        else:
            label = ("call", transition.call)
        remainder = (kind, system.remainder_of(transition))
        parts = (label, remainder) if kind == "forward" else (remainder, label)
        yield Inclusion((kind, system.state_of(transition)), parts, transition)


class StateLanguages:
    """The inclusions between the languages of one automaton's states, or of a pair's."""

    def __init__(self, systems: Sequence[TransitionSystem]) -> None:
        self.inclusions = [each for system in systems for each in _inclusions(system)]
        # Sentences meet the same few cells again and again.
        self._word_cell = lru_cache(_CACHED_CELLS)(self._find_word_cell)
        self._joined_cell = lru_cache(_CACHED_CELLS)(self._find_joined_cell)
        self._closed_cell = lru_cache(_CACHED_CELLS)(self._find_closed_cell)

    @cached_property
    def nullable(self) -> Cell:
        """The languages that have the empty string."""
        return frozenset(self._derivable(()))

    @cached_property
    def supersets(self) -> dict[Language, list[Language]]:
        """For each language, those that include it by one inclusion whose other part is empty."""
        found: dict[Language, list[Language]] = {}
        for whole, parts, _ in self.inclusions:
            for part, other in zip(parts, reversed(parts), strict=True):
                if len(parts) == 1 or other in self.nullable:
                    found.setdefault(part, []).append(whole)
        return found

    @cached_property
    def by_parts(self) -> dict[tuple[Language, ...], list[Inclusion]]:
        """The inclusions, by what they concatenate."""
        found: dict[tuple[Language, ...], list[Inclusion]] = {}
        for inclusion in self.inclusions:
            found.setdefault(inclusion.parts, []).append(inclusion)
        return found

    def closure(self, languages: Iterable[Language]) -> list[Language]:
        """These languages and all that include them."""
        return reachable(languages, lambda language: self.supersets.get(language, ()))

    def chart(self, words: Sequence[str]) -> list[dict[int, Cell]]:
        """The CYK chart: at ``[end][start]``, the languages that have those words, if any do."""
        chart: list[dict[int, Cell]] = [{0: self.nullable}]
        # cell(start, end) = the union over split of joined(cell(start, split), cell(split, end))
        for end, word in enumerate(words, 1):
            if end > _SHORT:
                time_left()
            cells = {end - 1: self._word_cell(word)}
            for split in range(end - 1, 0, -1):
                if right := cells.get(split):
                    for start, left in chart[split].items():
                        if cell := self._joined_cell(left, right):
                            cells[start] = cells[start] | cell if start in cells else cell
            chart.append(cells)
        return chart

    def useful(self, roots: Iterable[Language]) -> list[Inclusion]:
        """The inclusions that some string of the roots' languages needs."""
        words = (part for each in self.inclusions for part in each.parts if part[0] == "word")
        inhabited = self._derivable(words)
        ways: dict[Language, list[Inclusion]] = {}
        for inclusion in self.inclusions:
            if inhabited.issuperset(inclusion.parts):
                ways.setdefault(inclusion.whole, []).append(inclusion)

        def parts_of(whole: Language) -> Iterator[Language]:
            return (part for inclusion in ways.get(whole, ()) for part in inclusion.parts)

        return [each for whole in reachable(roots, parts_of) for each in ways.get(whole, ())]

    def _derivable(self, given: Iterable[Language]) -> set[Language]:
        """The languages that have a string made of the given ones' strings, or of none."""
        uses: dict[Language, list[Inclusion]] = {}
        for inclusion in self.inclusions:
            for part in inclusion.parts:
                uses.setdefault(part, []).append(inclusion)
        agenda = [*given, *(each.whole for each in self.inclusions if not each.parts)]
        found = set(agenda)
        for language in agenda:
            for whole, parts, _ in uses.get(language, ()):
                if whole not in found and found.issuperset(parts):
                    found.add(whole)
                    agenda.append(whole)
        return found

    def _find_closed_cell(self, languages: tuple[Language, ...]) -> Cell:
        return frozenset(self.closure(languages))

    def _find_word_cell(self, word: str) -> Cell:
        # Without the word's own language, words of one category share a cell and so the caches.
        cell = self._closed_cell(tuple(self.supersets.get(("word", word), ())))
        return cell | {("word", word)} if word in self._words_inside_paths else cell

    @cached_property
    def _words_inside_paths(self) -> set[str]:
        """The words that are joined to more words, as none is in a lexicon's automata."""
        with_words = {each.whole for each in self.inclusions if each.transition}
        joined = (parts for parts in self.by_parts if not with_words.isdisjoint(parts))
        return {name for parts in joined for kind, name in parts if kind == "word"}

    def concatenations(
        self, left: Iterable[Language], right: Sequence[Language] | Cell
    ) -> Iterator[Inclusion]:
        """The inclusions whose first part is in ``left`` and whose second is in ``right``."""
        for first in left:
            for second in right:
                yield from self.by_parts.get((first, second), ())

    def _find_joined_cell(self, left: Cell, right: Cell) -> Cell:
        wholes = tuple(each.whole for each in self.concatenations(left, right))
        return self._closed_cell(wholes) if wholes else frozenset()
