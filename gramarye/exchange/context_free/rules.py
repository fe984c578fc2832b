"""The rules of a context-free grammar, and the removal of empty and unproductive ones.

Both are the textbook constructions (Hopcroft and Ullman 1979, section 4.4).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from gramarye.base.graphs import reachable

#: A rule with n children that may be empty becomes 2^n rules, so one with more is cut up first.
_MOST_OPTIONAL = 4


class Terminal(NamedTuple):
    """A word. A nonterminal is a plain string."""

    word: str


Body = tuple[str | Terminal, ...]


class Production(NamedTuple):
    """A rule: the nonterminal ``left`` rewrites as ``body``."""

    left: str
    body: Body


def productive(rules: Sequence[Production]) -> list[Production]:
    """The rules that derive some string: those whose nonterminals all have such a rule."""
    unproved = [{child for child in body if isinstance(child, str)} for _, body in rules]
    users: dict[str, list[int]] = defaultdict(list)
    for number, children in enumerate(unproved):
        for child in children:
            users[child].append(number)

    def proved_by(nonterminal: str) -> Iterator[str]:
        for number in users[nonterminal]:
            unproved[number].discard(nonterminal)
            if not unproved[number]:
                yield rules[number].left

    lexical = [rule.left for rule, children in zip(rules, unproved, strict=True) if not children]
    reachable(lexical, proved_by)
    return [rule for rule, children in zip(rules, unproved, strict=True) if not children]


def nullable(rules: Sequence[Production]) -> set[str]:
    """The nonterminals that derive the empty string: those productive without any word."""
    wordless = [rule for rule in rules if all(isinstance(child, str) for child in rule.body)]
    return {rule.left for rule in productive(wordless)}


def without_empty(rules: Sequence[Production]) -> list[Production]:
    """Rules, none of them empty, for the same language less the empty string.

    >>> rules = [Production("S", (Terminal("row"), "Adv")), Production("Adv", ())]
    >>> [len(rule.body) for rule in without_empty(rules)]
    [2, 1]
    """
    optional = nullable(rules)
    rules = [piece for number, rule in enumerate(rules) for piece in _cut(rule, number, optional)]
    optional = nullable(rules)
    found: dict[Production, None] = {}
    for left, body in rules:
        choices = [(child, None) if child in optional else (child,) for child in body]
        for chosen in product(*choices):
            if shorter := tuple(child for child in chosen if child is not None):
                found[Production(left, shorter)] = None
    return list(found)


def _cut(rule: Production, number: int, optional: set[str]) -> Iterator[Production]:
    """A rule as a chain of rules that each have few optional children."""
    left, start, seen = rule.left, 0, 0
    for position, child in enumerate(rule.body):
        seen += child in optional
        if seen > _MOST_OPTIONAL:
            rest = f"{rule.left}+{number}+{position}"  # No nonterminal of NLTK's has a plus.
            yield Production(left, (*rule.body[start:position], rest))
            left, start, seen = rest, position, 1
    yield Production(left, rule.body[start:])
