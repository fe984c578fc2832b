"""Binarisation: trees as rules with at most two children, and back.

Labels are markovised vertically and horizontally, as by Klein and Manning (2003).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gramarye.base.errors import require
from gramarye.treebank.trees import Bracket, Tree

#: The kinds of symbol.
ROOT, TAG, PHRASE, PART = range(4)


class Symbol(NamedTuple):
    """A label in its context. A part is a run of a phrase's children that binarisation groups."""

    kind: int
    label: str
    ancestors: tuple[str, ...] = ()
    siblings: tuple[str, ...] = ()

    def __str__(self) -> str:
        """The name that NLTK's ``un_chomsky_normal_form`` understands."""
        part = f"|<{'-'.join(self.siblings)}>" if self.kind == PART else ""
        return self.label + part + (f"^<{'-'.join(self.ancestors)}>" if self.ancestors else "")


START = Symbol(ROOT, "ROOT")


class BinaryNode(NamedTuple):
    """A node of a binarised tree. Children are indices of earlier nodes, or -1."""

    symbol: Symbol
    left: int
    right: int
    start: int
    end: int
    #: The bracket that it came from: -1 for the root, and the parent's for a word.
    bracket: int
    #: The labels that a collapsed unary chain passes through.
    via: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Binarisation:
    """Markovised binarisation.

    A label carries its ``vertical - 1`` nearest ancestors, and a part the ``horizontal`` children
    at its outer edge, or all of them for None. ``collapse`` makes one rule of each unary chain.
    ``leftward`` groups a phrase's first children, where the default groups its last.

    >>> from gramarye.treebank import tree
    >>> flat = tree("(NP (DT the) (JJ old) (NN ferry))")
    >>> nodes = Binarisation(vertical=2, horizontal=1).apply(flat)
    >>> print(*(node.symbol for node in nodes))
    DT JJ NN NP|<JJ>^<ROOT> NP^<ROOT> ROOT
    >>> restore(nodes, flat.words) == flat
    True
    """

    vertical: int = 1
    horizontal: int | None = None
    collapse: bool = False
    leftward: bool = False

    def __post_init__(self) -> None:
        require("vertical", self.vertical, 1)
        require("horizontal", self.horizontal, 0)

    def below(self, symbol: Symbol) -> tuple[str, ...]:
        """The ancestors that a symbol's children carry."""
        return (symbol.label, *symbol.ancestors)[: self.vertical - 1]

    def factor(self, parent: Symbol, labels: Sequence[str]) -> Iterator[tuple[Symbol, int]]:
        """From the inside out, the symbol that each further child makes, with that child."""
        count = len(labels)
        width = count if self.horizontal is None else self.horizontal
        for size in range(2, count):
            if self.leftward:
                child, seen = size - 1, labels[max(0, size - width) : size]
            else:
                child, seen = count - size, labels[count - size :][:width]
            yield Symbol(PART, parent.label, parent.ancestors, tuple(seen)), child
        yield parent, count - 1 if self.leftward else 0

    def symbols(self, tree: Tree, children: list[list[int]]) -> list[Symbol]:
        """The symbol of each bracket, and last the root's."""
        symbols = [START] * len(children)
        for index in range(-1, len(tree.brackets)):
            ancestors = self.below(symbols[index])
            for child in children[index]:
                if child >= 0:
                    symbols[child] = Symbol(PHRASE, tree.brackets[child][0], ancestors)
        return symbols

    def apply(self, tree: Tree) -> list[BinaryNode]:
        """The binarised tree: first its words, then children before parents, the root last."""
        children = tree.children()
        symbols = self.symbols(tree, children)
        nodes: list[Any] = [None] * len(tree.words)
        node_of_bracket = [0] * len(children)
        for bracket in range(len(tree.brackets) - 1, -2, -1):  # The root is -1.
            below = []
            for child in children[bracket]:
                if child >= 0:
                    below.append(node_of_bracket[child])
                else:
                    word = ~child
                    tag = Symbol(TAG, tree.tags[word])
                    nodes[word] = BinaryNode(tag, -1, -1, word, word + 1, bracket)
                    below.append(word)
            if len(below) == 1:
                self._add_unary(nodes, symbols[bracket], below[0], bracket)
            else:
                labels = [tree.label(child) for child in children[bracket]]
                inner = below[0 if self.leftward else -1]
                for symbol, at in self.factor(symbols[bracket], labels):
                    left, right = (inner, below[at]) if self.leftward else (below[at], inner)
                    inner = len(nodes)
                    start, end = nodes[left].start, nodes[right].end
                    nodes.append(BinaryNode(symbol, left, right, start, end, bracket))
            node_of_bracket[bracket] = len(nodes) - 1
        return nodes

    def _add_unary(self, nodes: list[BinaryNode], symbol: Symbol, child: int, bracket: int) -> None:
        only, via = nodes[child], tuple[str, ...]()
        if self.collapse and only.left >= 0 and only.right < 0:
            # The child is unary too, and was the last to be added: the new node takes its place.
            child, via = only.left, (only.symbol.label, *only.via)
            nodes.pop()
        nodes.append(BinaryNode(symbol, child, -1, only.start, only.end, bracket, via))


def bracket_labels(symbol: Symbol, via: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The labels of the brackets that a node stands for, outermost first."""
    return (symbol.label, *via) if symbol.kind == PHRASE else via


def restore(nodes: Sequence[BinaryNode], words: Sequence[str]) -> Tree:
    """The tree that was binarised."""
    brackets: list[Bracket] = []
    waiting = [nodes[-1]]
    while waiting:
        node = waiting.pop()
        brackets += [
            (label, node.start, node.end) for label in bracket_labels(node.symbol, node.via)
        ]
        waiting += [nodes[child] for child in (node.right, node.left) if child >= 0]
    tags = tuple(node.symbol.label for node in nodes[: len(words)])
    return Tree(tuple(words), tags, tuple(brackets))
