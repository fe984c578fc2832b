"""The structures that automata give to a string."""

from collections.abc import Sequence
from dataclasses import dataclass

from gramarye.automata.languages import Languages, Symbol
from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.base.trampoline import Recursion, run
from gramarye.grammar.sentence import Application, Structure, bracketed

_Trees = dict[tuple[tuple[str | None, ...], Structure], None]


@dataclass(frozen=True, slots=True)
class Run:
    """A structure: ``FA`` for a step of a forward automaton, ``BA`` for one of a backward one.

    ``states`` has, for each word, the state whose language has that word alone, or None where
    the word was read on the way to another state. For a lexicon's automata it is the category.
    """

    words: tuple[str, ...]
    states: tuple[str | None, ...]
    structure: Structure

    def __str__(self) -> str:
        return bracketed(self.words, self.structure)


def runs(languages: Languages, roots: Sequence[Symbol], words: tuple[str, ...]) -> list[Run]:
    """The distinct structures of some words in the roots' languages."""
    ending = languages.spans(words)
    known: dict[tuple[Symbol, int, int], _Trees] = {}
    held = 0

    def includes(whole: Symbol, part: Symbol) -> bool:
        return whole in languages.closure([part])

    def trees(symbol: Symbol, start: int, end: int) -> Recursion[_Trees]:
        nonlocal held
        if (symbol, start, end) in known:
            return known[symbol, start, end]
        found: _Trees = {}
        if end - start == 1:
            word = "word", words[start]
            states = [q for q in languages.including.get(word, ()) if includes(symbol, q)]
            found = (
                {((None,), ()): None} if symbol == word else {((q,), ()): None for _, q in states}
            )
        for split in range(start + 1, end):
            left, right = sorted(ending[split].get(start, ())), sorted(ending[end].get(split, ()))
            for inclusion in (
                each for a in left for b in right for each in languages.pairs.get((a, b), ())
            ):
                if includes(symbol, inclusion.whole):
                    firsts = yield trees(inclusion.parts[0], start, split)
                    seconds = yield trees(inclusion.parts[1], split, end)
                    time_left()
                    if (held := held + len(firsts) * len(seconds)) > limits.HELD:
                        raise Unknown(f"over {limits.HELD:,} structures would have to be held")
                    top = Application(inclusion.rule, start, split, end)
                    found.update(
                        ((a + b, (*s, *t, top)), None) for a, s in firsts for b, t in seconds
                    )
        known[symbol, start, end] = found
        return found

    accepting = [root for root in roots if root in ending[-1].get(0, ())]
    found = {
        tree: None
        for root in accepting
        for tree in (run(trees(root, 0, len(words))) if words else [((), ())])
    }
    return [Run(words, *tree) for tree in found]
