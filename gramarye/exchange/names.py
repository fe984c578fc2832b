"""Other names for what a foreign format cannot spell."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def renamed(
    items: Iterable[T], spell: Callable[[T], str], taken: Iterable[str] = ()
) -> dict[T, str]:
    """A distinct name for each item. One that is spelt as it is has the first claim to its name.

    >>> renamed(["B1", "B", "B2"], lambda name: name[0])
    {'B': 'B', 'B1': 'Bb', 'B2': 'Bc'}
    """
    names, used, tries = {}, set(taken), dict[str, int]()
    for item in sorted(items, key=lambda item: spell(item) != str(item)):
        name = base = spell(item)
        while name in used:
            tries[base] = tries.get(base, 0) + 1
            name = base + "".join(chr(ord("a") + int(digit)) for digit in str(tries[base]))
        used.add(name)
        names[item] = name
    return names


def respelt(words: Iterable[str], banned: str) -> dict[str, str]:
    """Each word, with the characters that match a pattern written as in a URL."""
    return renamed(words, lambda word: re.sub(banned, lambda m: f"%{ord(m[0]):02X}", word))
