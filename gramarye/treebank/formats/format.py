"""What a file format of treebanks must provide."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gramarye.treebank.trees import Tree

#: How often a reader left out each kind of thing, by its name in the singular.
Dropped = Counter[str]


class TreeFormat(NamedTuple):
    """A format, as two functions of a text with plain line ends."""

    #: Whether the text is in this format.
    recognises: Callable[[str], bool]
    #: From the text and its name, each tree after its line. Empty elements get the tag ``-NONE-``,
    #: and whatever else is no part of the sentence is left out and counted.
    trees: Callable[[str, str, Dropped], Iterator[tuple[int, Tree]]]
