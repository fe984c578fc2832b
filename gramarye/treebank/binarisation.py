"""Trees as rules with at most two children, and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gramarye.base.errors import require
from gramarye.treebank.trees import Bracket, Tree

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
            child = size - 1 if self.leftward else count - size
            seen = labels[max(0, size - width) : size] if self.leftward else labels[child:][:width]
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
        made = [0] * len(children)
        for index in range(len(tree.brackets) - 1, -2, -1):
            parts = []
            for child in children[index]:
                if child < 0:
                    tag = Symbol(TAG, tree.tags[~child])
                    nodes[~child] = BinaryNode(tag, -1, -1, ~child, -child, index)
                parts.append(~child if child < 0 else made[child])
            inner = parts[0 if self.leftward else -1]
            if len(parts) == 1:
                only, via = nodes[inner], ()
                if self.collapse and only.left >= 0 > only.right:
                    inner, via = only.left, (only.symbol.label, *only.via)
                    nodes.pop()
                nodes.append(
                    BinaryNode(symbols[index], inner, -1, only.start, only.end, index, via)
                )
            else:
                labels = [tree.label(child) for child in children[index]]
                for symbol, at in self.factor(symbols[index], labels):
                    a, b = (inner, parts[at]) if self.leftward else (parts[at], inner)
                    inner = len(nodes)
                    nodes.append(BinaryNode(symbol, a, b, nodes[a].start, nodes[b].end, index))
            made[index] = len(nodes) - 1
        return nodes


def shown(symbol: Symbol, via: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The labels of the brackets that a node stands for, outermost first."""
    return (symbol.label, *via) if symbol.kind == PHRASE else via


def restore(nodes: Sequence[BinaryNode], words: Sequence[str]) -> Tree:
    """The tree that was binarised."""
    brackets: list[Bracket] = []
    waiting = [nodes[-1]]
    while waiting:
        node = waiting.pop()
        brackets += [(label, node.start, node.end) for label in shown(node.symbol, node.via)]
        waiting += [nodes[child] for child in (node.right, node.left) if child >= 0]
    tags = tuple(node.symbol.label for node in nodes[: len(words)])
    return Tree(tuple(words), tags, tuple(brackets))
