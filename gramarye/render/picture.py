"""Laying out a graph with Graphviz, and saving it as SVG, PNG, PDF, DOT or TikZ."""

import base64
import json
import subprocess
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Error, InputError, Note, Unknown
from gramarye.base.files import PathLike, write_file
from gramarye.base.progress import task
from gramarye.render import dot, tikz
from gramarye.render.graph import Graph

FORMATS = ("svg", "png", "pdf", "dot", "tex")
#: A tree's lines never cross, so it can have this many times more.
_TREE_ALLOWANCE = 3
#: In seconds. The system cannot wait for much longer, so a later deadline counts as none.
_LONGEST_WAIT = 10**6


def format_of(path: PathLike, *more: str) -> str:
    """The format that a file's extension asks for."""
    extension = Path(path).suffix[1:].lower()
    if extension not in FORMATS + more:
        choices = " ".join(f".{each}" for each in FORMATS + more)
        raise InputError(f"the name must end in one of {choices}", source=str(path))
    return extension


def excess(graph: Graph) -> str | None:
    """What makes a picture too large to read, if anything does."""
    edges = [edge for panel in graph.panels for edge in panel.edges]
    nodes = [node for panel in graph.panels for node in panel.nodes]
    rows = [row for item in edges for row in item.label] + [
        row for item in nodes for row in item.label
    ]
    longest = max((len(cell.text) for row in rows for cell in row), default=0)
    most_edges = limits.PICTURE_EDGES * (_TREE_ALLOWANCE if graph.tree else 1)
    for what, size, limit in (
        ("lines", len(edges), most_edges),
        ("labels", len(rows), limits.PICTURE_LABELS),
        ("characters in one label", longest, limits.PICTURE_TEXT),
    ):
        if size > limit:
            return f"{size:,} {what} (the limit is {limit})"
    return None


def render(graphs: Sequence[Graph], format_: str) -> list[bytes]:
    """Pictures in one of :data:`FORMATS`. DOT needs no layout, and so has no limit of size."""
    sources = [dot.document(graph) for graph in graphs]
    if format_ == "dot":
        return [source.encode() for source in sources]
    for graph in graphs:
        if what := excess(graph):
            raise InputError(f"the picture would be too large to read, with {what}; {graph.advice}")
    if format_ != "tex":
        return _layout(sources, format_)
    layouts = zip(graphs, _layout(sources, "json"), strict=True)
    return [tikz.document(graph, json.loads(layout)).encode() for graph, layout in layouts]


def _layout(sources: list[str], format_: str) -> list[bytes]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("layout.py"))]
    seconds = time_left()
    try:
        with task("Drawing"):
            done = subprocess.run(
                command,
                input=json.dumps([format_, sources]).encode(),
                capture_output=True,
                timeout=seconds if seconds < _LONGEST_WAIT else None,
            )
    except subprocess.TimeoutExpired:
        raise Unknown("the time limit came before Graphviz finished the layout") from None
    if done.returncode:
        raise Error(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()[-300:]}")
    return [base64.b64decode(picture) for picture in json.loads(done.stdout)]


def save(graph: Graph, path: PathLike) -> None:
    """Save a picture in the format of its extension, whole or not at all."""
    write_file(path, render([graph], format_of(path))[0])


def inline(svg: bytes) -> str:
    """An SVG file as an element of a page."""
    text = svg.decode()
    return text[text.index("<svg") :]


class Drawable(ABC):
    """A value that can be saved as a picture, and that draws itself in a notebook."""

    __slots__ = ()

    @abstractmethod
    def graph(self) -> Graph:
        """The picture, as data."""

    def draw(self, path: PathLike) -> None:
        """Save as ``.svg``, ``.png``, ``.pdf``, ``.dot`` or ``.tex`` (TikZ)."""
        save(self.graph(), path)

    def _repr_svg_(self) -> str | None:
        try:
            return inline(render([self.graph()], "svg")[0])
        except InputError as error:
            warnings.warn(str(error), Note, stacklevel=2)
            return None
