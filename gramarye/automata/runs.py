"""The structures that automata give to a string, read off its CYK chart from the top down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from gramarye.automata.languages import Language, StateLanguages
from gramarye.base import limits, trampoline
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.grammar.sentence import Application, Structure, bracketed

#: An ordered set of analyses of a span, each as the ``states`` and ``structure`` of a :class:`Run`.
_Analyses = dict[tuple[tuple[str | None, ...], Structure], None]


@dataclass(frozen=True, slots=True)
class Run:
    """One way in which automata accept a string, as a structure over its words.

    ``FA`` stands for a step of a forward automaton, and ``BA`` for one of a backward one.
    ``states`` has, for each word, the state whose language has that word alone, or None where
    the word was read on the way to another state. For a lexicon's automata it is the category.
    """

    words: tuple[str, ...]
    states: tuple[str | None, ...]
    structure: Structure

    def __str__(self) -> str:
        return bracketed(self.words, self.structure)


def runs(languages: StateLanguages, roots: Sequence[Language], words: tuple[str, ...]) -> list[Run]:
    """The distinct structures of some words in the roots' languages."""
    unpacker = _Unpacker(languages, words)
    accepting = [root for root in roots if root in unpacker.chart[-1].get(0, ())]
    if not words:
        return [Run((), (), ())] if accepting else []
    found: _Analyses = {}
    for root in accepting:
        found |= trampoline.run(unpacker.analyses(root, 0, len(words)))
    return [Run(words, states, structure) for states, structure in found]


class _Unpacker:
    """A string's chart, with the analyses that have been read off it so far."""

    def __init__(self, languages: StateLanguages, words: tuple[str, ...]) -> None:
        self._languages = languages
        self._words = words
        self.chart = languages.chart(words)
        self._known: dict[tuple[Language, int, int], _Analyses] = {}
        self._held = 0

    def analyses(self, language: Language, start: int, end: int) -> trampoline.Recursion[_Analyses]:
        """All the ways in which a language has the words of a span."""
        if (language, start, end) in self._known:
            return self._known[language, start, end]
        found = self._of_word(language, self._words[start]) if end - start == 1 else {}
        for split in range(start + 1, end):
            left = sorted(self.chart[split].get(start, ()))
            right = sorted(self.chart[end].get(split, ()))
            for inclusion in self._languages.concatenations(left, right):
                if not self._includes(language, inclusion.whole):
                    continue
                firsts = yield self.analyses(inclusion.parts[0], start, split)
                seconds = yield self.analyses(inclusion.parts[1], split, end)
                self._count(len(firsts) * len(seconds))
                top = Application(inclusion.rule, start, split, end)
                for (states, nodes), (more_states, more_nodes) in product(firsts, seconds):
                    found[states + more_states, (*nodes, *more_nodes, top)] = None
        self._known[language, start, end] = found
        return found

    def _of_word(self, language: Language, word: str) -> _Analyses:
        if language == ("word", word):
            return {((None,), ()): None}
        found: _Analyses = {}
        for kind, state in self._languages.supersets.get(("word", word), ()):
            if self._includes(language, (kind, state)):
                found[(state,), ()] = None
        return found

    def _includes(self, whole: Language, part: Language) -> bool:
        return whole in self._languages.closure([part])

    def _count(self, more: int) -> None:
        time_left()
        self._held += more
        if self._held > limits.HELD:
            raise Unknown(f"over {limits.HELD:,} structures would have to be held")
