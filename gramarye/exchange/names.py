"""Substitute names, for the words and categories that a foreign format cannot spell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

#: A clash is settled by a number written in letters, since some formats allow no digit.
_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")


def distinct_names(
    items: Iterable[T], spell: Callable[[T], str], taken: Iterable[str] = ()
) -> dict[T, str]:
    """A name for each item. One that is spelt as it is has the first claim to its name.

    >>> distinct_names(["B1", "B", "B2"], lambda name: name[0])
    {'B': 'B', 'B1': 'Bb', 'B2': 'Bc'}
    """
    names: dict[T, str] = {}
    used = set(taken)
    clashes: Counter[str] = Counter()
    for item in sorted(items, key=lambda item: spell(item) != str(item)):
        name = stem = spell(item)
        while name in used:
            clashes[stem] += 1
            name = stem + str(clashes[stem]).translate(_AS_LETTERS)
        used.add(name)
        names[item] = name
    return names


def percent_encoded(words: Iterable[str], banned: str) -> dict[str, str]:
    """Each word, with the characters that match a pattern written as in a URL.

    >>> percent_encoded(["a,b"], ",")
    {'a,b': 'a%2Cb'}
    """

    def spell(word: str) -> str:
        return re.sub(banned, lambda found: f"%{ord(found[0]):02X}", word)

    return distinct_names(words, spell)
