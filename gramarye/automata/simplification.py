"""Simplification: dropping the transitions that add nothing to the language (Tellier, 2.3, 2.4).

Three kinds go: those that no sentence uses, self-calls that find nothing new in the other
automaton, and the second copy of a word that both automata read.
"""

from collections.abc import Sequence
from typing import TypeVar

from gramarye.automata.languages import StateLanguages
from gramarye.automata.transitions import Transition, TransitionSystem

T = TypeVar("T", bound=TransitionSystem)


def simplified(systems: Sequence[T], keep_words: bool) -> list[T]:
    """One automaton or a pair, with the same language and structures but fewer transitions."""
    kept = _trimmed(systems)
    kept = _trimmed([_without_self_calls(system, _partner(system, kept)) for system in kept])
    if keep_words:
        return [_with_words(part, whole) for part, whole in zip(kept, systems, strict=True)]
    if len(kept) == 2:
        # One after the other, or both copies of a word could go.
        forward, backward = kept
        backward = _without_copies(backward, forward)
        kept = [_without_copies(forward, backward), backward]
    return _trimmed(kept)


def _partner(
    system: TransitionSystem, systems: Sequence[TransitionSystem]
) -> TransitionSystem | None:
    return next((other for other in systems if other is not system), None)


def _trimmed(systems: Sequence[T]) -> list[T]:
    """Automata with only the transitions that some sentence uses."""
    roots = [("call", system.axiom) for system in systems]
    used: dict[str, list[Transition]] = {system.kind: [] for system in systems}
    for (kind, _), _, transition in StateLanguages(systems).useful(roots):
        if transition:
            used[kind].append(transition)
    return [system.restricted_to(used[system.kind]) for system in systems]


def _with_words(part: T, whole: T) -> T:
    words = [transition for transition in whole.transitions if transition.call is None]
    return whole.restricted_to([*part.transitions, *words])


def _without_self_calls(system: T, other: TransitionSystem | None) -> T:
    """A state's call to itself matters only if the other automaton has more for that state."""
    if _adds_to_empty_state(system) or (other and _adds_to_empty_state(other)):
        return system
    needed = set()
    if other:
        copies = _copies(other, system)
        richer = {
            other.state_of(transition)
            for transition in other.transitions
            if transition not in copies
            and transition != other.self_call(other.state_of(transition))
        }
        needed = (richer & system.remainders()) | {other.empty_state}
    needless = {system.self_call(state) for state in system.states if state not in needed}
    return system.restricted_to(set(system.transitions) - needless)


def _without_copies(system: T, other: TransitionSystem) -> T:
    """A state that is only ever called finds a word in either automaton, so one copy will do."""
    if _adds_to_empty_state(system) or _adds_to_empty_state(other):
        return system
    remainders = system.remainders()
    needless = {each for each in _copies(system, other) if system.state_of(each) not in remainders}
    return system.restricted_to(set(system.transitions) - needless)


def _copies(system: TransitionSystem, other: TransitionSystem) -> set[Transition]:
    """The transitions that only give a state a word that it has in the other automaton too."""
    theirs = set(other.transitions)
    return {
        transition
        for transition in system.transitions
        if transition.call is None
        and system.remainder_of(transition) == system.empty_state
        and other.entry(system.state_of(transition), transition.word) in theirs
    }


def _adds_to_empty_state(system: TransitionSystem) -> bool:
    """Whether F, or I, may have more than the empty string. Then only trimming is safe."""
    return system.empty_state in map(system.state_of, system.transitions)
