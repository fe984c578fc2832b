"""Lexicalisation: a categorial grammar with the language of a context-free one.

That one exists is the theorem of Bar-Hillel, Gaifman and Shamir (1960). Here each rule picks one
child as its head, and hands the other children to the head's words as arguments. Where heads would
go round in a circle, as in ``S -> S S``, the left-corner transform breaks it (Rosenkrantz and Lewis
1970). Arguments are basic, so nothing is derived that the rules do not derive.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError
from gramarye.base.graphs import reachable
from gramarye.exchange.context_free.rules import (
    Body,
    Production,
    Terminal,
    productive,
    without_empty,
)
from gramarye.exchange.names import distinct_names
from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.lexicon import Lexicon


class _Remainder(NamedTuple):
    """The left-corner transform's new nonterminal: what must follow ``corner`` to make ``goal``."""

    goal: str
    corner: str


_Symbol = str | Terminal | _Remainder


class _Argument(NamedTuple):
    slash: str
    symbol: _Symbol


class _Frame(NamedTuple):
    """A word, and the arguments that it takes in turn to make some symbol."""

    word: str
    arguments: tuple[_Argument, ...] = ()

    def taking(self, *more: _Argument) -> "_Frame":
        return _Frame(self.word, self.arguments + more)


def lexicalise(start: str, rules: Sequence[Production]) -> Lexicon:
    r"""The lexicon of a grammar's sentences, but for the empty one.

    >>> a, b = Terminal("a"), Terminal("b")
    >>> print(lexicalise("S", [Production("S", (a, "S", b)), Production("S", (a, b))]))
    a := (S/B)/S
    a := S/B
    b := B
    """
    rules = productive(without_empty(rules))
    if not any(rule.left == start for rule in rules):
        raise InputError(f"{start} derives no sentence")
    frames = _Frames(rules)

    def arguments_of(symbol: _Symbol) -> Iterator[_Symbol]:
        return (argument.symbol for frame in frames.of(symbol) for argument in frame.arguments)

    symbols: list[_Symbol] = reachable([start], arguments_of)
    names = distinct_names(symbols[1:], _name, taken=[S.name])
    basics = {symbol: Basic(name) for symbol, name in names.items()}
    basics[start] = S
    entries = []
    for symbol in symbols:
        for frame in frames.of(symbol):
            category: Category = basics[symbol]
            for slash, argument in reversed(frame.arguments):
                category = functor(slash, basics[argument], category)
            entries.append((frame.word, category))
    return Lexicon(entries)


def _name(symbol: _Symbol) -> str:
    if isinstance(symbol, _Remainder):
        return f"{_name(symbol.goal)}-{_name(symbol.corner)}"
    text = symbol.word.upper() if isinstance(symbol, Terminal) else symbol
    name = re.sub(r"[/\\()]", "_", text)
    return name.upper() if Basic(name).is_variable else name


class _Frames:
    """The frames of each symbol: the ways in which one word, with its arguments, makes it.

    A rule has a head once one of its children is a word or has its frames, and a nonterminal has
    its frames once all its rules have heads. The rules that never get one are called circular.
    """

    def __init__(self, rules: Sequence[Production]) -> None:
        self._frames: dict[_Symbol, list[_Frame]] = {}
        self._held = 0
        self._bodies: dict[str, list[Body]] = defaultdict(list)
        for left, body in rules:
            self._bodies[left].append(body)
        headless = self._settle_heads(rules)
        self._circular: dict[str, list[Body]] = {}
        #: For a nonterminal with circular rules, the frames of its other rules.
        self._direct: dict[str, list[_Frame]] = {}
        for left, bodies in self._bodies.items():
            self._circular[left] = [body for body in bodies if body in headless[left]]
            if headless[left]:
                self._direct[left] = self._of_bodies(b for b in bodies if b not in headless[left])
        self._left_corners = cache(self._find_left_corners)
        self._unit_closure = cache(self._find_unit_closure)

    def of(self, symbol: _Symbol) -> list[_Frame]:
        """A symbol's frames."""
        if isinstance(symbol, Terminal):
            return [_Frame(symbol.word)]
        if symbol not in self._frames:
            self._frames[symbol] = self._distinct(self._by_left_corner(symbol))
        return self._frames[symbol]

    def _settle_heads(self, rules: Sequence[Production]) -> dict[str, set[Body]]:
        """Make frames from the words upwards. Gives each nonterminal's rules that have no head."""
        headless = {left: set(bodies) for left, bodies in self._bodies.items()}
        # The rules in which each nonterminal is a child, and under None those that have a word.
        users: dict[str | None, list[Production]] = defaultdict(list)
        for rule in rules:
            for child in rule.body:
                users[None if isinstance(child, Terminal) else child].append(rule)

        def settled_by(child: str | None) -> Iterator[str]:
            for left, body in users[child]:
                headless[left].discard(body)
                if not headless[left] and left not in self._frames:
                    self._frames[left] = self._of_bodies(self._bodies[left])
                    yield left

        reachable([None], settled_by)
        return headless

    def _of_bodies(self, bodies: Iterable[Body]) -> list[_Frame]:
        frames = (frame for body in bodies for frame in self._headed(body, self._head(body)))
        return self._distinct(frames)

    def _head(self, body: Body) -> int:
        """The position of the child that has the fewest frames, of those that have theirs."""
        ready = [
            position
            for position, child in enumerate(body)
            if isinstance(child, Terminal) or child in self._frames
        ]
        return min(ready, key=lambda position: len(self.of(body[position])))

    def _headed(self, body: Body, head: int) -> Iterator[_Frame]:
        """The head's frames, which take the children on its right and then those on its left."""
        right = [_Argument("/", child) for child in body[head + 1 :]]
        left = [_Argument("\\", child) for child in reversed(body[:head])]
        return (frame.taking(*right, *left) for frame in self.of(body[head]))

    def _by_left_corner(self, symbol: str | _Remainder) -> Iterator[_Frame]:
        """The transform, where B and C are left corners of the goal G:

        G   -> w G-B      for each frame w of B's rules that are not circular
        G-B -> rest G-C   for each circular rule C -> B rest
        """
        if isinstance(symbol, _Remainder):
            for left, rest in self._continuations(symbol.goal, symbol.corner):
                yield from self._finishing(self._headed(rest, 0), symbol.goal, left)
        else:
            for corner in self._left_corners(symbol):
                yield from self._finishing(self._direct[corner], symbol, corner)

    def _finishing(self, frames: Iterable[_Frame], goal: str, corner: str) -> Iterator[_Frame]:
        """Frames that make a corner, as frames of the goal: as they are, or with the remainder."""
        may_stop = corner in self._unit_closure(goal)
        may_go_on = next(self._continuations(goal, corner), None) is not None
        for frame in frames:
            if may_stop:
                yield frame
            if may_go_on:
                yield frame.taking(_Argument("/", _Remainder(goal, corner)))

    def _continuations(self, goal: str, corner: str) -> Iterator[tuple[str, Body]]:
        """The circular rules under the goal that start with a corner, less that first child."""
        for left in self._left_corners(goal):
            for body in self._circular[left]:
                if len(body) > 1 and corner in self._unit_closure(str(body[0])):
                    yield left, body[1:]

    def _find_left_corners(self, goal: str) -> list[str]:
        """The goal, and the nonterminals that it can start with by circular rules."""
        return reachable([goal], lambda left: (str(body[0]) for body in self._circular[left]))

    def _find_unit_closure(self, goal: str) -> list[str]:
        """The goal, and the nonterminals that it can be by circular rules of one child."""

        def only_children(left: str) -> Iterator[str]:
            return (str(body[0]) for body in self._circular[left] if len(body) == 1)

        return reachable([goal], only_children)

    def _distinct(self, frames: Iterable[_Frame]) -> list[_Frame]:
        """Frames without repeats, counted against the limits."""
        found: dict[_Frame, None] = {}
        for frame in frames:
            found[frame] = None
            self._held += 1
            if self._held > limits.HELD or len(frame.arguments) > limits.SENTENCE_WORDS:
                raise InputError(
                    f"the lexicon would pass the limit of {limits.HELD:,} entries, or of nesting"
                )
        time_left()
        return list(found)
