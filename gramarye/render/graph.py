"""A neutral picture: boxes of text joined by arrows, and its DOT form."""

import html
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Style = Literal["plain", "word", "call", "note"]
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
    shape: Literal["state", "final", "text", "dot"] = "text"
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

    def dot(self) -> str:
        """The picture for Graphviz. Nodes are numbered, so that no user's text is ever syntax."""
        # Packing loses the labels of edges, which trees do not have.
        tree = 'ordering=out, ranksep=0.35, splines=line, pack=10, packmode="array_il1"'
        flow = tree if self.tree else "rankdir=LR, ranksep=0.3"
        out = [
            "digraph {",
            f"  graph [{flow}, nodesep=0.3, pad=0.1, {_FONT}];",
            f'  node [{_FONT}, color="{COLOURS["plain"]}"];',
            f"  edge [{_FONT}, arrowsize=0.7];",
        ]
        for number, panel in list(enumerate(self.panels))[:: 1 if self.tree else -1]:
            title = _label(lines(Text(panel.title))) if panel.title else '""'
            frame = COLOURS["frame"] if panel.title else "transparent"
            out.append(f"  subgraph cluster{number} {{")
            out.append(f'    graph [label={title}, labeljust=l, color="{frame}", margin=12];')
            out += [f"    n{number}_{at} [{_node(node)}];" for at, node in enumerate(panel.nodes)]
            for at, edge in enumerate(panel.edges):
                ends = f"n{number}_{edge.source} -> n{number}_{edge.target}"
                out.append(f'    {ends} [id="e{number}_{at}", {_edge(edge)}];')
            out.append("  }")
        return "\n".join([*out, "}", ""])


_FONT = 'fontname="Helvetica"'


def _node(node: Node) -> str:
    if node.shape == "dot":
        return 'shape=point, width=0.06, label=""'
    if node.shape == "text":
        return f"shape=plain, label={_label(node.label)}"
    fill = COLOURS["changed" if node.changed else "state"]
    return (
        f'shape=box, style="rounded,filled", fillcolor="{fill}", width=0.45, height=0.4, '
        f"margin=0.06, peripheries={1 + (node.shape == 'final')}, "
        f"penwidth={1 + node.changed}, label={_label(node.label)}"
    )


def _edge(edge: Edge) -> str:
    look = {
        "arrow": "style=solid",
        "call": f'style=dashed, color="{COLOURS["call"]}"',
        "branch": "dir=none, tailport=s, headport=n",
    }[edge.kind]
    return f"{look}, label={_label(edge.label)}" if edge.label else look


def _label(label: Label) -> str:
    table = len(label[0]) > 1
    cell = '<td align="left">' if table else "<td>"
    rows = "".join(f"<tr>{''.join(f'{cell}{_text(t)}</td>' for t in row)}</tr>" for row in label)
    spacing = 'cellborder="1" cellpadding="6"' if table else 'cellpadding="2"'
    return f'<<table border="0" cellspacing="0" {spacing}>{rows}</table>>'


def _text(text: Text) -> str:
    # Graphviz reads backslashes even in these labels, and its XML parser stops at "]]>".
    safe = html.escape(text.text or " ").replace("\\", "\\\\").replace("]", "&#93;")
    safe = {"word": f"<b>{safe}</b>", "call": f"<i>{safe}</i>"}.get(text.style, safe)
    return (
        f'<font color="{COLOURS[text.style]}" point-size="{FONT_SIZES[text.style]}">{safe}</font>'
    )
