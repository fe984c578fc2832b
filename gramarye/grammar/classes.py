"""The classes of grammars that a lexicon belongs to."""

import math
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from gramarye.grammar.category import Basic, Category, Functor, S
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.types import BasicType, Type, homomorphism


@dataclass(frozen=True, slots=True)
class Classes:
    """The classes of grammars that a lexicon is in, as :func:`check` finds them.

    ``k`` is the most categories that a word has. ``directions`` has ``forward`` if ``/`` occurs
    and ``backward`` if the other slash does. ``clashes`` are the words with two categories of one
    type, which keep a grammar from being learned from types. ``untyped`` are the basic categories
    with no type; each is taken to have one of its own. A grammar is ``recursive`` if a derivation
    of a sentence can hold a category below itself, so that the language is infinite.
    """

    rigid: bool
    k: int
    unidirectional: bool
    directions: tuple[str, ...]
    learnable_from_types: bool
    clashes: tuple[str, ...]
    untyped: tuple[str, ...]
    recursive: bool
    empty: bool


def check(lexicon: LexiconLike) -> Classes:
    r"""Classify a lexicon.

    >>> classes = check({"a": "S", "b": [r"S\S", "S/S"]})
    >>> classes.k, classes.learnable_from_types, classes.recursive
    (2, False, True)
    """
    lexicon = Lexicon.of(lexicon)
    parts = lexicon.subcategories()
    slashes = {part.slash for part in parts if isinstance(part, Functor)}
    basics = [part.name for part in parts if isinstance(part, Basic) and part is not S]
    untyped = tuple(name for name in basics if name not in lexicon.types)
    own: dict[str, Type] = {name: BasicType(f"type of {name}") for name in untyped}
    types = homomorphism(parts, {**lexicon.types, **own})
    clashes = tuple(
        word
        for word in lexicon.words
        if len({types[category] for category in lexicon[word]}) < len(lexicon[word])
    )
    k = max((len(lexicon[word]) for word in lexicon.words), default=0)
    longest = longest_sentence(lexicon)
    return Classes(
        rigid=k <= 1,
        k=k,
        unidirectional=len(slashes) <= 1,
        directions=tuple(d for d, s in (("forward", "/"), ("backward", "\\")) if s in slashes),
        learnable_from_types=not clashes,
        clashes=clashes,
        untyped=untyped,
        recursive=longest == math.inf,
        empty=longest == 0,
    )


def useful_functors(lexicon: Lexicon, root: Category = S) -> dict[Category, list[Functor]]:
    """Each category that some derivation of ``root`` uses, with the functors that give it there."""
    waiting: dict[Category, list[Functor]] = {}
    giving: dict[Category, list[Functor]] = {}
    agenda = [category for _, category in lexicon]
    inhabited = set()
    for category in agenda:
        if category in inhabited:
            continue
        inhabited.add(category)
        ready = waiting.pop(category, [])
        if isinstance(category, Functor):
            argument = category.argument
            if argument in inhabited:
                ready.append(category)
            else:
                waiting.setdefault(argument, []).append(category)
        for head in ready:
            giving.setdefault(head.result, []).append(head)
            agenda.append(head.result)
    useful: dict[Category, list[Functor]] = {}
    agenda = [root] if root in inhabited else []
    for category in agenda:
        if category not in useful:
            useful[category] = giving.get(category, [])
            agenda += [part for head in useful[category] for part in (head, head.argument)]
    return useful


def longest_sentence(lexicon: Lexicon) -> float:
    """The words in the longest sentence: 0 for an empty language, infinity for an infinite one."""
    useful = useful_functors(lexicon)
    parts = {c: [p for head in heads for p in (head, head.argument)] for c, heads in useful.items()}
    longest: dict[Category, int] = {}
    try:
        for category in TopologicalSorter(parts).static_order():
            lengths = (longest[head] + longest[head.argument] for head in useful[category])
            longest[category] = max(lengths, default=1)
    except CycleError:
        return math.inf
    return longest.get(S, 0)
