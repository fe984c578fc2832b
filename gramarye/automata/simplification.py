"""Dropping what adds nothing to the language, and telling whether what is left really recurses."""

from collections.abc import Sequence
from typing import TypeVar

from gramarye.automata.languages import Languages, Symbol
from gramarye.automata.transitions import Table, Transition

T = TypeVar("T", bound=Table)


def simplified(tables: Sequence[T], keep_words: bool) -> list[T]:
    """Automata with the same language and structures, less all that is useless or said twice."""
    kept = _trimmed(tables)
    kept = _trimmed([_less_exits(table, _other(table, kept)) for table in kept])
    if keep_words:
        return [
            whole.keeping([*part.transitions, *(t for t in whole.transitions if t.call is None)])
            for whole, part in zip(tables, kept, strict=True)
        ]
    for at in reversed(range(len(kept))):
        kept[at] = _less_copies(kept[at], _other(kept[at], kept))
    return _trimmed(kept)


def _other(table: Table, tables: Sequence[Table]) -> Table | None:
    return next((other for other in tables if other is not table), None)


def _trimmed(tables: Sequence[T]) -> list[T]:
    useful = Languages(tables).useful([("call", table.axiom) for table in tables])
    return [
        table.keeping(t for (kind, _), _, t in useful if t and kind == table.kind)
        for table in tables
    ]


def _continued(table: Table) -> set[str]:
    """The states that some path goes on from, and that so need their whole language here."""
    return {table.ends(transition)[1] for transition in table.transitions}


def _is_copy(transition: Transition, table: Table, others: set[Transition], other: Table) -> bool:
    """Whether a transition only gives a state a word that it has in the other automaton too."""
    state, remainder = table.ends(transition)
    alone = remainder == table.rest and transition.call is None
    return alone and other.link(state, other.rest, transition.word) in others


def _is_plain(table: Table) -> bool:
    """Whether F, or I, has the empty string alone, as all that follows assumes."""
    return all(table.ends(transition)[0] != table.rest for transition in table.transitions)


def _less_exits(table: T, other: Table | None) -> T:
    """A state's call to itself matters only if the other automaton has more for that state."""
    if not _is_plain(table) or (other and not _is_plain(other)):
        return table
    own, richer = set(table.transitions), set()
    for transition in other.transitions if other else ():
        assert other
        state = other.ends(transition)[0]
        if transition != other.exit(state) and not _is_copy(transition, other, own, table):
            richer.add(state)
    needed = richer & _continued(table) | ({other.rest} if other else set())
    return table.keeping(own - {table.exit(state) for state in table.states if state not in needed})


def _less_copies(table: T, other: Table | None) -> T:
    """A state that is only ever called finds a word in either automaton, so one copy will do."""
    if other is None or not _is_plain(table) or not _is_plain(other):
        return table
    continued, others = _continued(table), set(other.transitions)
    return table.keeping(
        transition
        for transition in table.transitions
        if table.ends(transition)[0] in continued or not _is_copy(transition, table, others, other)
    )


def really_recurses(tables: Sequence[Table]) -> bool:
    """Whether some language is defined through a call to itself, with words read on the way."""
    tables = simplified(tables, False)
    languages = Languages(tables)
    rests = {(table.kind, table.rest) for table in tables}
    # Each edge: a language, one that it is made from, whether by a call, whether with more words.
    edges: list[tuple[Symbol, Symbol, bool, bool]] = []
    for whole, parts, transition in languages.inclusions:
        longer = len(parts) == 2 and rests.isdisjoint(parts)
        for part in parts:
            if transition and not longer and part == ("call", whole[1]):
                edges += [
                    (whole, (t.kind, whole[1]), True, False) for t in tables if t.kind != whole[0]
                ]
            elif part[0] != "word":
                edges.append((whole, part, part[0] == "call", longer))
    after: dict[Symbol, list[Symbol]] = {}
    for source, target, _, _ in edges:
        after.setdefault(source, []).append(target)
    reach = {symbol: _reachable(symbol, after) for symbol in after}
    cyclic = [edge for edge in edges if edge[0] in reach.get(edge[1], ())]
    return any(
        one[0] in reach[two[0]] and two[0] in reach[one[0]]
        for one in cyclic
        if one[2]
        for two in cyclic
        if two[3]
    )


def _reachable(start: Symbol, after: dict[Symbol, list[Symbol]]) -> set[Symbol]:
    found, agenda = {start}, [start]
    for symbol in agenda:
        new = set(after.get(symbol, ())) - found
        found |= new
        agenda += new
    return found
