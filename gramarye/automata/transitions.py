"""States and transitions: the data of a recursive automaton (Tellier, Definition 2).

A forward automaton gives a state the strings that lead from it to the final state, and a backward
one those that lead to it from the initial state. The two are mirror images. So that code need not
tell them apart, a transition is seen as adding to the language of one ``state``: it adds its label,
joined to the language of a ``remainder``, which is the state at its other end.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from gramarye.base.errors import InputError, choose

Orientation = Literal["forward", "backward"]


class Transition(NamedTuple):
    """From ``source`` to ``target``, either reading a ``word`` or making a ``call`` to a state."""

    source: str
    target: str
    word: str | None = None
    call: str | None = None

    def __str__(self) -> str:
        label = f"reading {self.word}" if self.call is None else f"calling {self.call}"
        return f"{self.source} to {self.target} {label}"


@dataclass(frozen=True, eq=False)
class TransitionSystem:
    """An automaton's states and transitions. ``states`` may be left to follow from the rest."""

    kind: Orientation
    initial: str
    final: str
    transitions: Sequence[Transition]
    states: Sequence[str] = ()

    def __post_init__(self) -> None:
        choose("kind", self.kind, "forward", "backward")
        transitions = tuple(dict.fromkeys(self.transitions))
        for transition in transitions:
            if (transition.word is None) == (transition.call is None):
                raise InputError(f"a transition has a word or a call, unlike {transition!r}")
        states = dict.fromkeys([*self.states, self.initial, *_joined(transitions), self.final])
        object.__setattr__(self, "transitions", transitions)
        object.__setattr__(self, "states", tuple(states))

    @property
    def empty_state(self) -> str:
        """The state whose language has the empty string: the paper's F, or its I."""
        return self.final if self.kind == "forward" else self.initial

    @property
    def axiom(self) -> str:
        """The state whose language is the automaton's."""
        return self.initial if self.kind == "forward" else self.final

    @property
    def slash(self) -> str:
        """The slash of the functors that this automaton applies."""
        return "/" if self.kind == "forward" else "\\"

    def state_of(self, transition: Transition) -> str:
        """The state whose language a transition adds to."""
        return transition.source if self.kind == "forward" else transition.target

    def remainder_of(self, transition: Transition) -> str:
        """The state whose language gives the rest of the string."""
        return transition.target if self.kind == "forward" else transition.source

    def remainders(self) -> set[str]:
        """The states that some path goes on from, and that so need their whole language here."""
        return set(map(self.remainder_of, self.transitions))

    def transition(
        self, state: str, remainder: str, word: str | None = None, call: str | None = None
    ) -> Transition:
        """The transition with this state and this remainder."""
        if self.kind == "forward":
            return Transition(state, remainder, word, call)
        return Transition(remainder, state, word, call)

    def entry(self, state: str, word: str | None) -> Transition:
        """The transition that puts one word in a state's language, as a lexical entry does."""
        return self.transition(state, self.empty_state, word)

    def self_call(self, state: str) -> Transition:
        """The transition by which a state calls itself, and so reaches the other automaton."""
        return self.transition(state, self.empty_state, call=state)

    def restricted_to(self, transitions: Iterable[Transition]) -> Self:
        """The automaton with these transitions alone, and the states that they join."""
        wanted = set(transitions)
        kept = [transition for transition in self.transitions if transition in wanted]
        used = set(_joined(kept))
        return replace(self, transitions=kept, states=[s for s in self.states if s in used])

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """The automaton with other names. States and transitions that come to agree are one."""
        names = {state: rename(state) for state in self.states}
        names[self.empty_state] = self.empty_state
        transitions = []
        for source, target, word, call in self.transitions:
            if call is not None:  # It may name a state that only the other automaton has.
                call = names.get(call) or rename(call)
            transitions.append(Transition(names[source], names[target], word, call))
        return replace(
            self,
            transitions=transitions,
            states=list(names.values()),
            initial=names[self.initial],
            final=names[self.final],
        )

    def _key(self) -> tuple[object, ...]:
        sets = frozenset(self.states), frozenset(self.transitions)
        return self.kind, self.initial, self.final, sets

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TransitionSystem) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def _joined(transitions: Iterable[Transition]) -> list[str]:
    return [state for each in transitions for state in (each.source, each.target)]
