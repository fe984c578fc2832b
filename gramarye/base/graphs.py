"""Breadth-first search of a graph that is given by a function."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts and all that they lead to, each once, nearest first.

    >>> reachable([1], lambda number: [2 * number % 7])
    [1, 2, 4]
    """
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:  # The list grows as it is read, and so is the queue too.
        for successor in successors(node):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
    return found
