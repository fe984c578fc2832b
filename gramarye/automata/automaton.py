"""Recursive automata and mutually recursive pairs of them (Tellier, Definitions 2 to 4).

A recursive automaton is a finite one whose transitions may also call a state, and so read any
string of that state's language. This module has the public classes and their JSON files.
"""

import json
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from gramarye.automata import drawing, generation, operations, recursion, simplification
from gramarye.automata.languages import Language, StateLanguages
from gramarye.automata.runs import Run, runs
from gramarye.automata.to_lexicon import lexicon_of
from gramarye.automata.transitions import Orientation, Transition, TransitionSystem
from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, normalised, read_text, source_name, write_file
from gramarye.grammar.category import Category, Functor, subcategories
from gramarye.grammar.lexicon import Lexicon, Words, words_of
from gramarye.render.graph import Graph
from gramarye.render.picture import Drawable, format_of
from gramarye.render.text import table


class Network(Drawable):
    """One automaton or a pair of them. Given a ``state``, a question is about its language."""

    @property
    @abstractmethod
    def parts(self) -> tuple["Automaton", ...]:
        """The automata."""

    @abstractmethod
    def _with_parts(self, parts: Sequence["Automaton"]) -> Self:
        """A network of the same class, of other automata."""

    @cached_property
    def _languages(self) -> StateLanguages:
        return StateLanguages(self.parts)

    def _roots(self, state: str | Category | None) -> list[Language]:
        if state is None:
            return [("call", part.axiom) for part in self.parts]
        return [("call", self._state(state))]

    def _state(self, state: str | Category) -> str:
        if not any(str(state) in part.states for part in self.parts):
            raise InputError(f"there is no state {quoted(str(state))}")
        return str(state)

    def accepts(self, sentence: Words, state: str | Category | None = None) -> bool:
        """Whether the words are in the language."""
        whole = self._languages.chart(words_of(sentence))[-1].get(0, frozenset())
        return not whole.isdisjoint(self._roots(state))

    def structures(self, sentence: Words, state: str | Category | None = None) -> list[Run]:
        """The distinct ways in which the words are in the language."""
        return runs(self._languages, self._roots(state), words_of(sentence))

    def generate(
        self, max_length: int, state: str | Category | None = None
    ) -> Iterator[tuple[str, ...]]:
        """The strings of up to so many words, shortest first."""
        return generation.strings(self._languages, self._roots(state), max_length)

    def is_recursive(self) -> bool:
        """Whether there is real recursion, through calls, where a loop is mere iteration."""
        return recursion.really_recurses(self.parts)

    def simplified(self, *, keep_words: bool = False) -> Self:
        """The same language with less; ``keep_words`` leaves every word where it is."""
        return self._with_parts(simplification.simplified(self.parts, keep_words))

    def merge(self, state: str | Category, into: str | Category) -> Self:
        """The effect of the constraint ``state = into``, where both are states."""
        return self._replacing(self._state(state), self._state(into))

    def split(self, state: str | Category, into: str | Category) -> Self:
        r"""The effect of the constraint ``state = A/B`` or ``state = B\A``, in its four steps."""
        category = Category.parse(into) if isinstance(into, str) else into
        if not isinstance(category, Functor):
            raise InputError(f"a state is split into a functor such as A/B, not into {category}")
        renamed = self._replacing(self._state(state), str(category))
        return self._with_parts(
            [operations.with_categories(part, [category]) for part in renamed.parts]
        )

    def _replacing(self, state: str, by: str) -> Self:
        has_empty_state = any(part.empty_state in (state, by) for part in self.parts)
        if has_empty_state or isinstance(operations.category_of(state), Functor):
            raise InputError(f"only a basic state can be replaced by another, not {state} by {by}")
        new = operations.category_of(by)
        if new and any(str(part) == state for part in subcategories([new]) if part is not new):
            raise InputError(f"{state} cannot become {by}, of which it is a part")
        return self._with_parts([operations.replaced(part, state, by) for part in self.parts])

    def assign(self, word: str, category: Category) -> Self:
        """The effect of giving a word a further category."""
        return self._with_parts(
            [operations.with_entries(part, [(word, category)]) for part in self.parts]
        )

    def lexicon(self) -> Lexicon:
        """The categorial grammar that these automata stand for; an error if there is none."""
        return lexicon_of(self.parts)

    def graph(self, changed: Collection[str] = ()) -> Graph:
        """The picture, with some states highlighted."""
        return drawing.graph_of(self.parts, changed)

    def data(self) -> dict[str, Any]:
        """The JSON form, which :func:`read` takes back."""
        return {part.kind: _as_json(part) for part in self.parts}

    def write(self, path: PathLike) -> None:
        """Save as ``.json``, or as a picture."""
        if format_of(path, "json") == "json":
            write_file(path, json.dumps(self.data(), ensure_ascii=False, indent=1) + "\n")
        else:
            self.draw(path)

    def __str__(self) -> str:
        blocks = []
        for part in self.parts:
            rows = [
                (" ", source, "->", target, f"reads {word}" if call is None else f"calls {call}")
                for source, target, word, call in part.transitions
            ]
            head = f"{drawing.TITLES[part.kind]}, from {part.initial} to {part.final}:"
            blocks.append("\n".join([head, *table(rows, " ")]))
        return "\n\n".join(blocks)

    def _check_calls(self) -> None:
        states = {state for part in self.parts for state in part.states}
        for part in self.parts:
            for transition in part.transitions:
                if transition.call is not None and transition.call not in states:
                    raise InputError(f"the transition from {transition} calls no state")


class Automaton(TransitionSystem, Network):
    """A recursive automaton.

    A forward one gives a state the strings from it to the final state, and a backward one those
    from the initial state to it.

    >>> steps = [("S", "A", "a"), ("A", "B", None, "S"), ("A", "F", "b"), ("B", "F", "b")]
    >>> anbn = Automaton("forward", "S", "F", [Transition(*step) for step in steps])
    >>> anbn.accepts("a a b b"), anbn.accepts("a a b"), anbn.is_recursive()
    (True, False, True)
    """

    @property
    def parts(self) -> tuple["Automaton", ...]:
        return (self,)

    def _with_parts(self, parts: Sequence["Automaton"]) -> Self:
        (part,) = parts
        return type(self)(part.kind, part.initial, part.final, part.transitions, part.states)


@dataclass(frozen=True)
class Pair(Network):
    """Mutually recursive automata: a call uses the state's language in both."""

    forward: Automaton
    backward: Automaton

    def __post_init__(self) -> None:
        if (self.forward.kind, self.backward.kind) != ("forward", "backward"):
            raise InputError("a pair is a forward automaton and then a backward one")
        for one, other in self.parts, self.parts[::-1]:
            if one.empty_state in other.states and one.empty_state != other.empty_state:
                raise InputError(f"{one.empty_state} belongs to the {one.kind} automaton alone")
        self._check_calls()

    @property
    def parts(self) -> tuple[Automaton, ...]:
        return self.forward, self.backward

    def _with_parts(self, parts: Sequence[Automaton]) -> Self:
        return type(self)(*parts)


def read(path: PathLike) -> Automaton | Pair:
    """Load the JSON form: a pair, or one automaton where the file has only one."""
    source = source_name(path)
    try:
        data = json.loads(normalised(read_text(path)))
        kinds: list[Orientation] = ["forward", "backward"]
        parts = [_from_json(kind, data[kind]) for kind in kinds if kind in data]
        if not parts:
            raise KeyError("forward")
        found = Pair(*parts) if len(parts) == 2 else parts[0]
        found._check_calls()
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg}", source=source, line=error.lineno) from None
    except KeyError as error:
        raise InputError(f"the key {error} is missing", source=source) from None
    except (TypeError, AttributeError, RecursionError):
        cause = "expected objects with states, initial, final and transitions, all named by strings"
        raise InputError(cause, source=source) from None
    except InputError as error:
        raise InputError(error.cause, source=source, line=error.line) from None
    return found


def _as_json(part: Automaton) -> dict[str, Any]:
    transitions = []
    for source, target, word, call in part.transitions:
        label = {"word": word} if call is None else {"call": call}
        transitions.append({"from": source, "to": target, **label})
    ends = {"initial": part.initial, "final": part.final}
    return {"states": list(part.states), **ends, "transitions": transitions}


def _from_json(kind: Orientation, data: Any) -> Automaton:
    transitions = [
        Transition(t["from"], t["to"], t.get("word"), t.get("call")) for t in data["transitions"]
    ]
    found = Automaton(kind, data["initial"], data["final"], transitions, data.get("states", ()))
    labels = [t.call if t.word is None else t.word for t in transitions]
    if not all(isinstance(name, str) and name for name in [*found.states, *labels]):
        raise TypeError
    declared = set(data.get("states", found.states))
    if stray := [state for state in found.states if state not in declared]:
        raise InputError(f"{quoted(stray[0])} is not among the {kind} automaton's states")
    return found
