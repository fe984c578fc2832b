"""The data of a recursive automaton (Definition 2)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from gramarye.base.errors import InputError, choose

Kind = Literal["forward", "backward"]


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
class Table:
    """States and transitions. ``states`` may be left to follow from the rest."""

    kind: Kind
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
        ends = [state for transition in transitions for state in transition[:2]]
        states = dict.fromkeys([*self.states, self.initial, *ends, self.final])
        object.__setattr__(self, "transitions", transitions)
        object.__setattr__(self, "states", tuple(states))

    @property
    def rest(self) -> str:
        """The state whose language is the empty string: the paper's F, or its I."""
        return self.final if self.kind == "forward" else self.initial

    @property
    def axiom(self) -> str:
        """The state whose language is the automaton's."""
        return self.initial if self.kind == "forward" else self.final

    def ends(self, transition: Transition) -> tuple[str, str]:
        """The state whose language a transition adds to, and the state that gives the remainder."""
        source, target = transition[:2]
        return (source, target) if self.kind == "forward" else (target, source)

    def link(
        self, state: str, remainder: str, word: str | None = None, call: str | None = None
    ) -> Transition:
        """The transition with these :meth:`ends`."""
        ends = (state, remainder) if self.kind == "forward" else (remainder, state)
        return Transition(*ends, word, call)

    def exit(self, state: str) -> Transition:
        """The transition by which a state calls itself, and so reaches the other automaton."""
        return self.link(state, self.rest, call=state)

    def keeping(self, transitions: Iterable[Transition]) -> Self:
        """The automaton with these transitions alone, and the states that they join."""
        wanted = set(transitions)
        kept = [transition for transition in self.transitions if transition in wanted]
        used = {state for transition in kept for state in transition[:2]}
        return replace(self, transitions=kept, states=[s for s in self.states if s in used])

    def renamed(self, name: Callable[[str], str]) -> Self:
        """The automaton with other names. States and transitions that come to agree are one."""
        names = {state: name(state) for state in self.states} | {self.rest: self.rest}
        transitions = [
            Transition(names[source], names[target], word, call and (names.get(call) or name(call)))
            for source, target, word, call in self.transitions
        ]
        ends = {"initial": names[self.initial], "final": names[self.final]}
        return replace(
            self,
            transitions=transitions,
            states=list(names.values()),
            initial=ends["initial"],
            final=ends["final"],
        )

    def _key(self) -> tuple[object, ...]:
        return (
            self.kind,
            self.initial,
            self.final,
            frozenset(self.states),
            frozenset(self.transitions),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
