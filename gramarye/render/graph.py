"""A picture as data: boxes of text joined by arrows. ``dot`` and ``tikz`` write it out."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Style = Literal["plain", "word", "call", "note"]
Shape = Literal["state", "final", "text", "dot"]
COLOURS: dict[str, str] = {
    "plain": "#1a1a1a",
    "word": "#1a1a1a",
    "call": "#1f5fa8",
    "note": "#8a4b08",
    "changed": "#ffe08a",
    "state": "#f4f4f4",
    "frame": "#bbbbbb",
}
FONT_SIZES: dict[Style, int] = {"plain": 14, "word": 14, "call": 12, "note": 12}


class Text(NamedTuple):
    """One line of a label."""

    text: str
    style: Style = "plain"


#: Rows of cells. A label of several columns is a table.
Label = tuple[tuple[Text, ...], ...]


def lines(*texts: Text) -> Label:
    """A label of one column."""
    return tuple((text,) for text in texts)


@dataclass(frozen=True, slots=True)
class Node:
    """A state, a final state, bare text, or the dot that an initial arrow starts from."""

    label: Label
    shape: Shape = "text"
    changed: bool = False


@dataclass(frozen=True, slots=True)
class Edge:
    """An arrow, a call, which is dashed, or the branch of a tree, between positions in a panel."""

    source: int
    target: int
    label: Label = ()
    kind: Literal["arrow", "call", "branch"] = "arrow"


@dataclass
class Panel:
    """A part of a picture, framed if it has a title."""

    title: str = ""
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def add(self, node: Node) -> int:
        """Add a node, and return its position."""
        self.nodes.append(node)
        return len(self.nodes) - 1


@dataclass
class Graph:
    """Panels one above the other. A tree grows downwards, anything else to the right."""

    panels: list[Panel]
    tree: bool = False
    #: What to tell a user whose picture is too large.
    advice: str = "draw less"
