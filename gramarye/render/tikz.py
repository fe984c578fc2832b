"""A picture as TikZ, at the coordinates that Graphviz chose."""

from collections.abc import Iterator
from typing import Any

from gramarye.render import escape, latex
from gramarye.render.graph import COLOURS, FONT_SIZES, Edge, Graph, Label, Node, Text, lines

_PREAMBLE = r"""\documentclass[border=4pt]{standalone}
\usepackage{tikz}
\usepackage{helvet}"""
_STYLES = r"""x=1bp, y=1bp, font=\sffamily, >=latex, line width=0.9pt,
  every node/.style={inner sep=0pt},
  state/.style={draw, rounded corners=5pt, fill=gramaryestate},
  final/.style={state, double, double distance=2pt},
  changed/.style={fill=gramaryechanged, very thick},
  arrow/.style={->}, call/.style={->, dashed, gramaryecall}, branch/.style={}"""


def document(graph: Graph, layout: dict[str, Any]) -> str:
    """A standalone document. Its colours and its ``tikzpicture`` can be pasted into slides."""
    colours = [
        rf"\definecolor{{gramarye{n}}}{{HTML}}{{{c[1:].upper()}}}" for n, c in COLOURS.items()
    ]
    body = [rf"\begin{{tikzpicture}}[{_STYLES}]", *_commands(graph, layout), r"\end{tikzpicture}"]
    return latex.document("%\n".join(colours + body), _PREAMBLE)


def _commands(graph: Graph, layout: dict[str, Any]) -> Iterator[str]:
    placed = {each["name"]: each for each in layout.get("objects", ())}
    placed |= {each["id"]: each for each in layout.get("edges", ())}
    for number, panel in enumerate(graph.panels):
        if panel.title:
            left, bottom, right, top = placed[f"cluster{number}"]["bb"].split(",")
            yield rf"\draw[gramaryeframe] ({left},{bottom}) rectangle ({right},{top});"
            title = _label(lines(Text(panel.title)))
            yield rf"\node[anchor=north west, inner sep=6pt] at ({left},{top}) {{{title}}};"
        for at, edge in enumerate(panel.edges):
            yield from _edge(edge, placed[f"e{number}_{at}"])
        for at, node in enumerate(panel.nodes):
            yield _node(node, placed[f"n{number}_{at}"])


def _node(node: Node, placed: dict[str, str]) -> str:
    if node.shape == "dot":
        return rf"\fill ({placed['pos']}) circle (2pt);"
    options: list[str] = []
    if node.shape != "text":
        options.append(node.shape)
        if node.changed:
            options.append("changed")
        options += [f"minimum {side}={placed[side]}in" for side in ("width", "height")]
    return rf"\node[{', '.join(options)}] at ({placed['pos']}) {{{_label(node.label)}}};"


def _edge(edge: Edge, placed: dict[str, str]) -> Iterator[str]:
    # Graphviz gives the arrow's tip as "e,x,y", and then a start and three points for each curve.
    points = placed["pos"].split()
    tip = f" -- ({points.pop(0)[2:]})" if points[0].startswith("e,") else ""
    triples = zip(points[1::3], points[2::3], points[3::3], strict=True)
    curve = "".join(f" .. controls ({a}) and ({b}) .. ({end})" for a, b, end in triples)
    yield rf"\draw[{edge.kind}] ({points[0]}){curve}{tip};"
    if edge.label:
        yield rf"\node at ({placed['lp']}) {{{_label(edge.label)}}};"


def _label(label: Label) -> str:
    rows = [" & ".join(map(_text, row)) for row in label]
    if len(label[0]) > 1:
        columns = "|l" * len(label[0]) + "|"
        body = "".join(rf"\hline {row}\\" for row in rows) + r"\hline"
    else:
        columns, body = "@{}c@{}", r"\\".join(rows)
    return rf"\fontsize{{14}}{{17}}\selectfont\begin{{tabular}}{{{columns}}}{body}\end{{tabular}}"


def _text(text: Text) -> str:
    shape = {"word": r"\bfseries", "call": r"\itshape"}.get(text.style, "")
    font = rf"\fontsize{{{FONT_SIZES[text.style]}}}{{17}}{shape}\selectfont"
    return rf"\textcolor{{gramarye{text.style}}}{{{font} {escape.latex(text.text)}}}"
