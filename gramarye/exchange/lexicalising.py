"""From a context-free grammar to a categorial one with the same language.

Each rule hands its other children, as arguments, to the words of one child, its head. Where heads
would go round in a circle, as in ``S -> S S``, the left-corner transform breaks it. Arguments
are basic, so nothing is derived that the rules do not derive.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError
from gramarye.exchange.names import renamed
from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.lexicon import Lexicon

T = TypeVar("T")


class Word(NamedTuple):
    """A terminal."""

    text: str


class _Rest(NamedTuple):
    """What must follow ``corner`` to make ``goal``."""

    goal: str
    corner: str


Symbol = str | Word | _Rest
Body = tuple[Symbol, ...]
Rule = tuple[str, Body]
#: A word, and the arguments that it takes in turn, each with its slash.
Frame = tuple[str, tuple[tuple[str, Symbol], ...]]


def _reached(start: T, after: Callable[[T], Iterable[T]]) -> list[T]:
    found, seen = [start], {start}
    for each in found:
        for other in after(each):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _productive(rules: Sequence[Rule]) -> list[Rule]:
    lacking = [{s for s in body if isinstance(s, str)} for _, body in rules]
    users: dict[str, list[int]] = defaultdict(list)
    for at, own in enumerate(lacking):
        for symbol in own or [""]:
            users[symbol].append(at)

    def completed(symbol: str) -> Iterator[str]:
        for at in users[symbol]:
            lacking[at].discard(symbol)
            if not lacking[at]:
                yield rules[at][0]

    _reached("", completed)
    return [rule for rule, own in zip(rules, lacking, strict=True) if not own]


class _Frames:
    """The frames of each symbol: the ways in which one word, with its arguments, makes it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.bodies: dict[str, list[Body]] = defaultdict(list)
        users: dict[Symbol, list[Rule]] = defaultdict(list)
        for head, body in rules:
            self.bodies[head].append(body)
            for symbol in body:
                users["" if isinstance(symbol, Word) else symbol].append((head, body))
        self.made, self.size = dict[Symbol, list[Frame]](), 0
        headless = {head: set(bodies) for head, bodies in self.bodies.items()}

        def settled(symbol: str) -> Iterator[str]:
            for head, body in users[symbol]:
                headless[head].discard(body)
                if not headless[head] and head not in self.made:
                    self.made[head] = self._kept(
                        f for b in self.bodies[head] for f in self._headed(b)
                    )
                    yield head

        _reached("", settled)
        #: The rules all of whose children are caught in a circle, or depend on one.
        self.circular = {
            h: [b for b in self.bodies[h] if b in left] for h, left in headless.items()
        }
        self._direct = {
            head: self._kept(f for b in self.bodies[head] if b not in left for f in self._headed(b))
            for head, left in headless.items()
            if left
        }
        self.corners, self.units = cache(self._corners), cache(self._units)

    def _kept(self, frames: Iterable[Frame]) -> list[Frame]:
        found: dict[Frame, None] = {}
        for frame in frames:
            found[frame], self.size = None, self.size + 1
            if self.size > limits.HELD or len(frame[1]) > limits.SENTENCE_WORDS:
                raise InputError(
                    f"the lexicon would pass the limit of {limits.HELD:,} entries, or of nesting"
                )
        time_left()
        return list(found)

    def _headed(self, body: Body, at: int | None = None) -> Iterator[Frame]:
        if at is None:
            known = (k for k, s in enumerate(body) if isinstance(s, Word) or s in self.made)
            at = min(known, key=lambda k: len(self.of(body[k])))
        more = (*(("/", s) for s in body[at + 1 :]), *(("\\", s) for s in body[:at][::-1]))
        return ((word, arguments + more) for word, arguments in self.of(body[at]))

    def _corners(self, goal: str) -> list[str]:
        return _reached(goal, lambda head: (str(body[0]) for body in self.circular[head]))

    def _units(self, goal: str) -> list[str]:
        return _reached(goal, lambda head: (str(b[0]) for b in self.circular[head] if len(b) == 1))

    def _continued(self, frames: Iterable[Frame], goal: str, made: str) -> Iterator[Frame]:
        """Frames that make a corner of the goal, as frames that finish the goal."""
        ends: list[tuple[tuple[str, Symbol], ...]] = [()] if made in self.units(goal) else []
        if next(self._steps(goal, made), None):
            ends.append((("/", _Rest(goal, made)),))
        return ((word, arguments + end) for word, arguments in frames for end in ends)

    def _steps(self, goal: str, corner: str) -> Iterator[Rule]:
        for head in self.corners(goal):
            for body in self.circular[head]:
                if len(body) > 1 and corner in self.units(str(body[0])):
                    yield head, body[1:]

    def of(self, symbol: Symbol) -> list[Frame]:
        """A symbol's frames."""
        if isinstance(symbol, Word):
            return [(symbol.text, ())]
        if symbol not in self.made:
            if isinstance(symbol, _Rest):
                goal, parts = (
                    symbol.goal,
                    [(self._headed(b, 0), h) for h, b in self._steps(*symbol)],
                )
            else:
                goal, parts = symbol, [(iter(self._direct[c]), c) for c in self.corners(symbol)]
            frames = (frame for own, made in parts for frame in self._continued(own, goal, made))
            self.made[symbol] = self._kept(frames)
        return self.made[symbol]


def _spelt(symbol: Symbol) -> str:
    if isinstance(symbol, _Rest):
        return f"{_spelt(symbol.goal)}-{_spelt(symbol.corner)}"
    name = re.sub(r"[/\\()]", "_", symbol.text.upper() if isinstance(symbol, Word) else symbol)
    return name.upper() if Basic(name).is_variable else name


def lexicalised(start: str, rules: Sequence[Rule]) -> Lexicon:
    r"""The lexicon of a grammar with no empty rule.

    >>> print(lexicalised("S", [("S", (Word("a"), "S", Word("b"))), ("S", (Word("a"), Word("b")))]))
    a := (S/B)/S
    a := S/B
    b := B
    """
    frames = _Frames(_productive(list(dict.fromkeys(rules))))
    if start not in frames.bodies:
        raise InputError(f"{start} derives no sentence")
    goals: list[Symbol] = _reached(start, lambda s: (a for _, own in frames.of(s) for _, a in own))
    basics = {symbol: Basic(name) for symbol, name in renamed(goals[1:], _spelt, [S.name]).items()}
    basics[start], entries = S, []
    for goal in goals:
        for word, arguments in frames.of(goal):
            category: Category = basics[goal]
            for slash, argument in reversed(arguments):
                category = functor(slash, basics[argument], category)
            entries.append((word, category))
    return Lexicon(entries)
