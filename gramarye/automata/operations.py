"""State merges and splits (Tellier, section 3.2), on automata whose states name categories."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import TypeVar

from gramarye.automata.transitions import Table
from gramarye.base.errors import InputError
from gramarye.grammar.category import Category, Functor, subcategories

T = TypeVar("T", bound=Table)


def category_of(name: str) -> Category | None:
    """The category that a state's name spells, if it spells one."""
    try:
        return Category.parse(name)
    except InputError:
        return None


def replaced(table: T, state: str, by: str) -> T:
    """``by`` in place of ``state`` everywhere: as a state, as a call, and inside other names.

    This is a merge; it is also steps 1 and 4 of a split, as equal names are one state.
    """
    old, new = category_of(state), category_of(by)

    @cache
    def name(other: str) -> str:
        if other == state:
            return by
        if old and new and state in other and (category := category_of(other)):
            return str(category.replace(lambda basic: new if basic is old else basic))
        return other

    return table.renamed(name)


def with_categories(table: T, categories: Iterable[Category]) -> T:
    """Steps 2 and 3 of a split: every subcategory is a state, and every functor a transition."""
    slash = "/" if table.kind == "forward" else "\\"
    parts = subcategories(categories)
    if table.rest in map(str, parts):
        raise InputError(
            f"a category cannot be named {table.rest}, as the {table.kind} automaton's own state is"
        )
    exits = [table.exit(str(part)) for part in parts]
    links = [
        table.link(str(part.result), str(part.argument), call=str(part))
        for part in parts
        if isinstance(part, Functor) and part.slash == slash
    ]
    states = [*(state for state in table.states if state != table.rest), *map(str, parts)]
    return replace(table, transitions=[*table.transitions, *links, *exits], states=states)


def with_entries(table: T, entries: Iterable[tuple[str, Category]]) -> T:
    """Each word's category as a state, and a transition that reads the word."""
    entries = list(entries)
    table = with_categories(table, (category for _, category in entries))
    words = [table.link(str(category), table.rest, word) for word, category in entries]
    return replace(table, transitions=[*table.transitions, *words])
