"""From automata back to the lexicon that they stand for."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from gramarye.automata.operations import category_of, with_categories, with_entries
from gramarye.automata.simplification import simplified
from gramarye.automata.transitions import Table
from gramarye.base.errors import InputError
from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.lexicon import Lexicon


def _refusal(reason: str) -> InputError:
    return InputError(f"these are not the automata of a categorial grammar: {reason}")


def lexicon_of(tables: Sequence[Table]) -> Lexicon:
    """A state that is called between two others is their functor, whatever its name."""
    functors: dict[str, tuple[str, str, str]] = {}
    entries: list[tuple[str, str]] = []
    for table in tables:
        for transition in table.transitions:
            state, remainder = table.ends(transition)
            shape = "/" if table.kind == "forward" else "\\", remainder, state
            if state == table.rest or (
                remainder == table.rest and transition.call not in (None, state)
            ):
                raise _refusal(f"no category gives the transition from {transition}")
            if transition.word is not None:
                if remainder != table.rest:
                    raise _refusal(f"the transition from {transition} does not join {table.rest}")
                entries.append((transition.word, state))
            elif (
                remainder != table.rest
                and functors.setdefault(transition.call or "", shape) != shape
            ):
                raise _refusal(f"{transition.call} is called between two different pairs of states")
    categories = _categories(tables, functors)
    lexicon = Lexicon((word, categories[state]) for word, state in entries)
    _verify(tables, categories, lexicon)
    return lexicon


def _categories(
    tables: Sequence[Table], functors: dict[str, tuple[str, str, str]]
) -> dict[str, Category]:
    axiom = tables[0].axiom
    states = {
        state: functors.get(state, ())[1:] for t in tables for state in t.states if state != t.rest
    }
    if axiom in functors or any(table.axiom != axiom for table in tables):
        raise _refusal("they need one axiom, which is not called as a functor")
    swap = (
        {Basic(axiom): S, S: Basic("S'")}
        if axiom != "S" and isinstance(category_of(axiom), Basic)
        else {}
    )
    categories: dict[str, Category] = {}
    try:
        for state in TopologicalSorter(states).static_order():
            if state in functors:
                slash, argument, result = functors[state]
                categories[state] = functor(slash, categories[argument], categories[result])
            else:
                named = category_of(state) or Basic(f"Q{len(categories)}")
                categories[state] = S if state == axiom else named.replace(lambda b: swap.get(b, b))
    except CycleError as error:
        raise _refusal(f"{error.args[1][0]} would be a part of itself") from None
    if len(set(categories.values())) < len(categories):
        raise _refusal("two states would have one category")
    return categories


def _verify(tables: Sequence[Table], categories: dict[str, Category], lexicon: Lexicon) -> None:
    """Automata that lack a transition of their lexicon's have a smaller language than it has."""
    rests = {"forward": ("S", " F"), "backward": (" I", "S")}
    blank = {kind: Table(kind, *ends, ()) for kind, ends in rests.items()}  # type: ignore[arg-type]
    mine = dict(blank)
    for table in tables:
        names = {state: str(category) for state, category in categories.items()}
        names[table.rest] = blank[table.kind].rest
        moved = [
            t._replace(
                source=names[t.source],
                target=names[t.target],
                call=t.call and names.get(t.call, t.call),
            )
            for t in table.transitions
        ]
        mine[table.kind] = replace(blank[table.kind], transitions=moved)
    theirs = [with_entries(with_categories(each, [S]), lexicon) for each in blank.values()]
    for needed, own in zip(simplified(theirs, False), mine.values(), strict=True):
        present, other = set(own.transitions), next(t for t in mine.values() if t is not own)
        elsewhere = set(other.transitions)
        continued = {needed.ends(transition)[1] for transition in needed.transitions}
        for transition in needed.transitions:
            state = needed.ends(transition)[0]
            reached = state not in continued or own.exit(state) in present
            if transition not in present and not (
                transition.word
                and reached
                and other.link(state, other.rest, transition.word) in elsewhere
            ):
                raise _refusal(f"the {own.kind} one lacks the transition from {transition}")
