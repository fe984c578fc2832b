"""Pictures as SVG, PNG, PDF, DOT and TikZ."""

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
from gramarye.render import tikz
from gramarye.render.graph import Graph

FORMATS = ("svg", "png", "pdf", "dot", "tex")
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
    labels = [e.label for e in edges] + [n.label for panel in graph.panels for n in panel.nodes]
    sizes = (
        ("lines", len(edges), limits.PICTURE_EDGES * (3 if graph.tree else 1)),
        ("labels", sum(map(len, labels)), limits.PICTURE_LABELS),
        (
            "characters in one label",
            max((len(t.text) for e in labels for r in e for t in r), default=0),
            limits.PICTURE_TEXT,
        ),
    )
    return next(
        (f"{n:,} {what} (the limit is {most})" for what, n, most in sizes if n > most), None
    )


def render(graphs: Sequence[Graph], format_: str) -> list[bytes]:
    """Pictures in one of :data:`FORMATS`. DOT needs no layout, and so has no limit of size."""
    sources = [graph.dot() for graph in graphs]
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
        """The neutral picture."""

    def draw(self, path: PathLike) -> None:
        """Save as ``.svg``, ``.png``, ``.pdf``, ``.dot`` or ``.tex`` (TikZ)."""
        save(self.graph(), path)

    def _repr_svg_(self) -> str | None:
        try:
            return inline(render([self.graph()], "svg")[0])
        except InputError as error:
            warnings.warn(str(error), Note, stacklevel=2)
            return None
