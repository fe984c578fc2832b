"""A sentence as a bank's file has it, before its labels mean anything."""

from collections.abc import Sequence
from typing import NamedTuple


class LabelledWord(NamedTuple):
    """A word, with its category or its tag as written, and the line where they stand."""

    word: str
    label: str
    line: int
    #: The word's tag in a second tag set, for a table of types that lacks the first.
    other_label: str | None = None


class Node(NamedTuple):
    """A node of a bank's derivation, with its category as written. A word has no children."""

    label: str
    children: int


class BankSentence(NamedTuple):
    """Labelled words, with the bank's derivation if it gives one: each node after its children."""

    line: int
    words: Sequence[LabelledWord]
    derivation: Sequence[Node] | None = None
