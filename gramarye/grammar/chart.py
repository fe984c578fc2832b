r"""The chart parser for AB grammars: CYK (Younger 1967) over any semiring (Goodman 1999).

One recurrence gives recognition, counts and packed forests, for categories and for types alike:

    cell(i, j)[A] = sum over k and B of  cell(i, k)[A/B] * cell(k, j)[B]
                                       + cell(i, k)[B] * cell(k, j)[B\A]
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.grammar.sentence import Rule, Structure


class Item(Protocol):
    """What a cell holds: something that may take an argument on its left or on its right."""

    @property
    def takes_left(self) -> tuple[Any, Any] | None: ...

    @property
    def takes_right(self) -> tuple[Any, Any] | None: ...


K = TypeVar("K", bound=Item)
V = TypeVar("V")


@dataclass(frozen=True, slots=True)
class Semiring(Generic[V]):
    """How a chart combines values. ``multiply`` gets the rule, its result and its two parts."""

    multiply: Callable[[Rule, Any, V, V], V]
    add: Callable[[V, V], V]


COUNTING: Semiring[int] = Semiring(lambda rule, item, left, right: left * right, operator.add)


class Step(NamedTuple):
    """One way to build a :class:`Packed` node."""

    rule: Rule
    left: "Packed"
    right: "Packed"


@dataclass(slots=True, eq=False)
class Packed:
    """All the derivations of one item from one span. A leaf has no steps, and has a ``label``."""

    item: Any
    steps: list[Step]
    label: Any = None


def packing() -> Semiring[Packed]:
    """The semiring that keeps every derivation, shared."""
    made = 0

    def multiply(rule: Rule, item: Any, left: Packed, right: Packed) -> Packed:
        nonlocal made
        made += 1
        if made > limits.FOREST_STEPS:
            raise Unknown(f"the packed parses pass the limit of {limits.FOREST_STEPS:,} steps")
        return Packed(item, [Step(rule, left, right)])

    def add(node: Packed, more: Packed) -> Packed:
        node.steps += more.steps
        return node

    return Semiring(multiply, add)


def bottom_up(root: Packed) -> list[Packed]:
    """The nodes that some derivation of ``root`` uses, each after its parts."""
    done: dict[Packed, None] = {}
    stack = [(root, False)]
    while stack:
        node, opened = stack.pop()
        if opened or not node.steps:
            done[node] = None
        elif node not in done:
            stack.append((node, True))
            for _, left, right in node.steps:
                stack += (right, False), (left, False)
    return list(done)


def combine(
    left: Mapping[K, V],
    right: Mapping[K, V],
    into: dict[K, V],
    semiring: Semiring[V],
    only: Rule | None = None,
) -> None:
    """Add to a cell all that two adjacent cells give by forward and backward application."""
    if only != "BA":
        for item, value in left.items():
            if (takes := item.takes_right) and takes[0] in right:
                result = takes[1]
                made = semiring.multiply("FA", result, value, right[takes[0]])
                into[result] = semiring.add(into[result], made) if result in into else made
    if only != "FA":
        for item, value in right.items():
            if (takes := item.takes_left) and takes[0] in left:
                result = takes[1]
                made = semiring.multiply("BA", result, left[takes[0]], value)
                into[result] = semiring.add(into[result], made) if result in into else made


def over_sentence(
    leaves: Sequence[Mapping[K, V]], semiring: Semiring[V], only: Rule | None = None
) -> Mapping[K, V]:
    """What a whole sentence reduces to, given the cell of each word. Empty cells cost nothing."""
    spend(sum(map(len, leaves)) * len(leaves))
    ending: list[dict[int, Mapping[K, V]]] = [{}]
    for end, leaf in enumerate(leaves, 1):
        cells: dict[int, Mapping[K, V]] = {end - 1: leaf}
        growing: dict[int, dict[K, V]] = {}
        for split in range(end - 1, 0, -1):
            if right := cells.get(split):
                if end > 16:
                    time_left()
                for start, left in ending[split].items():
                    into = growing.setdefault(start, {})
                    combine(left, right, into, semiring, only)
                    if into:
                        cells[start] = into
        ending.append(cells)
    return ending[-1].get(0, {})


def over_structure(
    leaves: Sequence[Mapping[K, V]], semiring: Semiring[V], structure: Structure
) -> Mapping[K, V]:
    """The same, where the applications are given."""
    spend(2 * len(leaves))
    cells = list(leaves)
    for rule, start, split, _ in structure:
        into: dict[K, V] = {}
        combine(cells[start], cells[split], into, semiring, rule)
        cells[start] = into
    return cells[0]


def extend_lengths(cells: list[dict[K, V]], semiring: Semiring[V]) -> None:
    """Append the next cell to a chart whose cell ``n`` stands for all strings of ``n`` words."""
    length = len(cells)
    into: dict[K, V] = {}
    for split in range(1, length):
        spend(1 + len(cells[split]) // 3)
        combine(cells[split], cells[length - split], into, semiring)
    cells.append(into)
