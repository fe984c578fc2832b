r"""From automata back to the lexicon that they stand for: the inverse of ``unparsing``.

A transition that reads a word is a lexical entry. A state that is called between two others is
their functor, ``A/B`` or ``B\A``, whatever its name (Tellier, sections 2.3 and 2.4).
"""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from gramarye.automata.operations import category_of, with_categories, with_entries
from gramarye.automata.simplification import simplified
from gramarye.automata.transitions import Transition, TransitionSystem
from gramarye.base.errors import InputError
from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.lexicon import Lexicon

#: A pair with no transitions. No category has a space, so none is named like an empty state.
_BLANK_PAIR = (
    TransitionSystem("forward", "S", " F", ()),
    TransitionSystem("backward", " I", "S", ()),
)


class _FunctorState(NamedTuple):
    """How a state is called: with which slash, and between which two states."""

    slash: str
    argument: str
    result: str


def lexicon_of(systems: Sequence[TransitionSystem]) -> Lexicon:
    """The lexicon with the same language as one automaton or a pair; an error if there is none."""
    functors: dict[str, _FunctorState] = {}
    entries: list[tuple[str, str]] = []
    for system in systems:
        for transition in system.transitions:
            _check_shape(system, transition)
            state, remainder = system.state_of(transition), system.remainder_of(transition)
            if transition.word is not None:
                entries.append((transition.word, state))
            elif transition.call is not None and remainder != system.empty_state:
                use = _FunctorState(system.slash, remainder, state)
                if functors.setdefault(transition.call, use) != use:
                    raise _refusal(
                        f"{transition.call} is called between two different pairs of states"
                    )
    categories = _categories(systems, functors)
    lexicon = Lexicon((word, categories[state]) for word, state in entries)
    _check_complete(_named_by(categories, systems), lexicon)
    return lexicon


def _refusal(reason: str) -> InputError:
    return InputError(f"these are not the automata of a categorial grammar: {reason}")


def _check_shape(system: TransitionSystem, transition: Transition) -> None:
    """Refuse a transition that is no entry, no self-call and no application."""
    state = system.state_of(transition)
    ends_path = system.remainder_of(transition) == system.empty_state
    if state == system.empty_state or (ends_path and transition.call not in (None, state)):
        raise _refusal(f"no category gives the transition from {transition}")
    if transition.word is not None and not ends_path:
        raise _refusal(f"the transition from {transition} does not join {system.empty_state}")


def _categories(
    systems: Sequence[TransitionSystem], functors: dict[str, _FunctorState]
) -> dict[str, Category]:
    """Each state's category, made after those of its argument and its result."""
    axiom = systems[0].axiom
    if axiom in functors or any(system.axiom != axiom for system in systems):
        raise _refusal("they need one axiom, which is not called as a functor")
    order: TopologicalSorter[str] = TopologicalSorter()
    for system in systems:
        for state in system.states:
            if state == system.empty_state:
                continue
            use = functors.get(state)
            order.add(state, *((use.argument, use.result) if use else ()))
    categories: dict[str, Category] = {}
    try:
        for state in order.static_order():
            if use := functors.get(state):
                categories[state] = functor(
                    use.slash, categories[use.argument], categories[use.result]
                )
            else:
                categories[state] = _named_category(state, axiom) or Basic(f"Q{len(categories)}")
    except CycleError as error:
        raise _refusal(f"{error.args[1][0]} would be a part of itself") from None
    if len(set(categories.values())) < len(categories):
        raise _refusal("two states would have one category")
    return categories


def _named_category(state: str, axiom: str) -> Category | None:
    """The category that a state's name spells, where the axiom is S and any other S is S'."""
    if state == axiom:
        return S
    named = category_of(state)
    if named is None or axiom == S.name or not isinstance(category_of(axiom), Basic):
        return named
    swap = {Basic(axiom): S, S: Basic("S'")}
    return named.replace(lambda basic: swap.get(basic, basic))


def _named_by(
    categories: dict[str, Category], systems: Sequence[TransitionSystem]
) -> list[TransitionSystem]:
    """The automata as a pair whose states are named by their categories."""
    pair = {blank.kind: blank for blank in _BLANK_PAIR}
    for system in systems:
        names = {state: str(category) for state, category in categories.items()}
        names[system.empty_state] = pair[system.kind].empty_state
        transitions = [
            Transition(names[source], names[target], word, call and names.get(call, call))
            for source, target, word, call in system.transitions
        ]
        pair[system.kind] = replace(pair[system.kind], transitions=transitions)
    return list(pair.values())


def _check_complete(pair: Sequence[TransitionSystem], lexicon: Lexicon) -> None:
    """Refuse automata that lack a transition of their lexicon's, and so have a smaller language."""
    unparsed = [with_entries(with_categories(blank, [S]), lexicon) for blank in _BLANK_PAIR]
    needed_pair = simplified(unparsed, keep_words=False)
    for needed, own, other in zip(needed_pair, pair, reversed(pair), strict=True):
        present, elsewhere, remainders = (
            set(own.transitions),
            set(other.transitions),
            needed.remainders(),
        )
        for transition in needed.transitions:
            if transition in present:
                continue
            # A word may be in the other automaton instead, if all uses of its state look there.
            state = needed.state_of(transition)
            looks_there = state not in remainders or own.self_call(state) in present
            if transition.word and looks_there and other.entry(state, transition.word) in elsewhere:
                continue
            raise _refusal(f"the {own.kind} one lacks the transition from {transition}")
