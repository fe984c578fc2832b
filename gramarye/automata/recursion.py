"""Whether automata really recurse, where a loop of transitions is mere iteration (Tellier, 2.2).

A language depends on those that it is made from. There is real recursion if some cycle of such
dependencies both passes through a call and adds words.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gramarye.automata.languages import Language, StateLanguages
from gramarye.automata.simplification import simplified
from gramarye.automata.transitions import TransitionSystem
from gramarye.base.graphs import reachable


class _Dependency(NamedTuple):
    whole: Language
    part: Language
    by_call: bool
    adds_words: bool


def really_recurses(systems: Sequence[TransitionSystem]) -> bool:
    """Whether some language is defined through a call to itself, with words read on the way."""
    dependencies = list(_dependencies(simplified(systems, keep_words=False)))
    parts: dict[Language, list[Language]] = {}
    for each in dependencies:
        parts.setdefault(each.whole, []).append(each.part)
    below = {whole: frozenset(reachable([whole], lambda x: parts.get(x, ()))) for whole in parts}
    on_cycles = [each for each in dependencies if each.whole in below.get(each.part, ())]
    # Two languages share a cycle just when the same languages are below both.
    calling = {below[each.whole] for each in on_cycles if each.by_call}
    growing = {below[each.whole] for each in on_cycles if each.adds_words}
    return not calling.isdisjoint(growing)


def _dependencies(systems: Sequence[TransitionSystem]) -> Iterator[_Dependency]:
    empty = {(system.kind, system.empty_state) for system in systems}
    for whole, parts, transition in StateLanguages(systems).inclusions:
        kind, state = whole
        adds_words = len(parts) == 2 and empty.isdisjoint(parts)
        for part in parts:
            if transition and not adds_words and part == ("call", state):
                # A self-call brings in only what the other automaton has for the state.
                others = (system.kind for system in systems if system.kind != kind)
                yield from (_Dependency(whole, (other, state), True, False) for other in others)
            elif part[0] != "word":
                yield _Dependency(whole, part, part[0] == "call", adds_words)
