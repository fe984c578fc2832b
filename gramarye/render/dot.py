"""A picture in DOT, the language of Graphviz."""

import html
from collections.abc import Iterator

from gramarye.render.graph import COLOURS, FONT_SIZES, Edge, Graph, Label, Node, Panel, Text, lines

_FONT = 'fontname="Helvetica"'
#: Packing loses the labels of edges, which trees do not have.
_DOWNWARDS = 'ordering=out, ranksep=0.35, splines=line, pack=10, packmode="array_il1"'
_RIGHTWARDS = "rankdir=LR, ranksep=0.3"


def document(graph: Graph) -> str:
    """A whole file. Nodes are numbered, so that no user's text is ever syntax."""
    flow = _DOWNWARDS if graph.tree else _RIGHTWARDS
    out = [
        "digraph {",
        f"  graph [{flow}, nodesep=0.3, pad=0.1, {_FONT}];",
        f'  node [{_FONT}, color="{COLOURS["plain"]}"];',
        f"  edge [{_FONT}, arrowsize=0.7];",
    ]
    panels = list(enumerate(graph.panels))
    if not graph.tree:
        panels.reverse()  # In a layout to the right, Graphviz stacks clusters from the bottom up.
    for number, panel in panels:
        out += _cluster(number, panel)
    return "\n".join([*out, "}", ""])


def _cluster(number: int, panel: Panel) -> Iterator[str]:
    title = _label(lines(Text(panel.title))) if panel.title else '""'
    frame = COLOURS["frame"] if panel.title else "transparent"
    yield f"  subgraph cluster{number} {{"
    yield f'    graph [label={title}, labeljust=l, color="{frame}", margin=12];'
    for at, node in enumerate(panel.nodes):
        yield f"    n{number}_{at} [{_node(node)}];"
    for at, edge in enumerate(panel.edges):
        ends = f"n{number}_{edge.source} -> n{number}_{edge.target}"
        yield f'    {ends} [id="e{number}_{at}", {_edge(edge)}];'
    yield "  }"


def _node(node: Node) -> str:
    if node.shape == "dot":
        return 'shape=point, width=0.06, label=""'
    if node.shape == "text":
        return f"shape=plain, label={_label(node.label)}"
    fill = COLOURS["changed" if node.changed else "state"]
    rings = 2 if node.shape == "final" else 1
    pen = 2 if node.changed else 1
    return (
        f'shape=box, style="rounded,filled", fillcolor="{fill}", width=0.45, height=0.4, '
        f"margin=0.06, peripheries={rings}, "
        f"penwidth={pen}, label={_label(node.label)}"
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
    rows = ""
    for row in label:
        cells = "".join(f"{cell}{_text(text)}</td>" for text in row)
        rows += f"<tr>{cells}</tr>"
    spacing = 'cellborder="1" cellpadding="6"' if table else 'cellpadding="2"'
    return f'<<table border="0" cellspacing="0" {spacing}>{rows}</table>>'


def _text(text: Text) -> str:
    # Graphviz reads backslashes even in these labels, and its XML parser stops at "]]>".
    safe = html.escape(text.text or " ").replace("\\", "\\\\").replace("]", "&#93;")
    if text.style == "word":
        safe = f"<b>{safe}</b>"
    elif text.style == "call":
        safe = f"<i>{safe}</i>"
    return (
        f'<font color="{COLOURS[text.style]}" point-size="{FONT_SIZES[text.style]}">{safe}</font>'
    )
