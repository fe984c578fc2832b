"""State merges and splits (Tellier, section 3.2), on automata whose states name categories."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import TypeVar

from gramarye.automata.transitions import TransitionSystem
from gramarye.base.errors import InputError
from gramarye.grammar.category import Category, Functor, subcategories

T = TypeVar("T", bound=TransitionSystem)


def category_of(name: str) -> Category | None:
    """The category that a state's name spells, if it spells one."""
    try:
        return Category.parse(name)
    except InputError:
        return None


def replaced(system: T, state: str, by: str) -> T:
    """``by`` in place of ``state`` everywhere: as a state, as a call, and inside other names.

    This is a merge; it is also steps 1 and 4 of a split, as equal names are one state.
    """
    old, new = category_of(state), category_of(by)

    @cache
    def rename(other: str) -> str:
        if other == state:
            return by
        if old and new and state in other and (category := category_of(other)):
            return str(category.replace(lambda basic: new if basic is old else basic))
        return other

    return system.renamed(rename)


def with_categories(system: T, categories: Iterable[Category]) -> T:
    """Steps 2 and 3 of a split: every subcategory is a state, and every functor a transition."""
    parts = subcategories(categories)
    if system.empty_state in map(str, parts):
        name = system.empty_state
        raise InputError(
            f"a category cannot be named {name}, as the {system.kind} automaton's own state is"
        )
    self_calls = [system.self_call(str(part)) for part in parts]
    applications = [
        system.transition(str(part.result), str(part.argument), call=str(part))
        for part in parts
        if isinstance(part, Functor) and part.slash == system.slash
    ]
    states = [*(state for state in system.states if state != system.empty_state), *map(str, parts)]
    return replace(
        system, transitions=[*system.transitions, *applications, *self_calls], states=states
    )


def with_entries(system: T, entries: Iterable[tuple[str, Category]]) -> T:
    """Each word's category as a state, and a transition that reads the word."""
    entries = list(entries)
    system = with_categories(system, (category for _, category in entries))
    words = [system.entry(str(category), word) for word, category in entries]
    return replace(system, transitions=[*system.transitions, *words])
