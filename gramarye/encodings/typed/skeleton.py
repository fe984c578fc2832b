"""The parses of a sequence of types, before any slash is chosen."""

from typing import NamedTuple

from gramarye.encodings.typed.equations import BACKWARD, FORWARD
from gramarye.grammar import chart
from gramarye.grammar.sentence import Rule
from gramarye.grammar.types import TRUTH, Type


class Phrase(NamedTuple):
    """A type over some words: one word at ``position``, or else made by one of ``steps``.

    A step is the slash that it needs, and the numbers of its functor and its argument.
    """

    type: Type
    position: int | None
    steps: tuple[tuple[int, int, int], ...]


#: The phrases that some parse uses, each after its parts. The last is the sentence.
Skeleton = tuple[Phrase, ...]


def skeleton(types: tuple[Type, ...], only: Rule | None) -> Skeleton:
    """The packed parses of these types. It is empty if they cannot reach ``t``."""
    leaves = [{type_: chart.Packed(type_, [], at)} for at, type_ in enumerate(types)]
    root = chart.over_sentence(leaves, chart.packing(), only).get(TRUTH)
    numbers = {packed: n for n, packed in enumerate(chart.bottom_up(root) if root else ())}
    phrases = []
    for packed in numbers:
        steps = [
            (FORWARD, numbers[left], numbers[right])
            if rule == "FA"
            else (BACKWARD, numbers[right], numbers[left])
            for rule, left, right in packed.steps
        ]
        phrases.append(Phrase(packed.item, packed.label, tuple(steps)))
    return tuple(phrases)
