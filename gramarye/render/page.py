"""Self-contained HTML, from templates that escape all that they are given."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from gramarye.render.graph import Graph
from gramarye.render.picture import inline, render

_ROWS = 200


@dataclass(frozen=True, slots=True)
class Card:
    """A titled box with lists of remarks under headings, and perhaps a picture."""

    title: str
    remarks: Sequence[tuple[str, Sequence[str]]]
    graph: Graph | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    """Cards side by side, and perhaps one that stays in view on their left."""

    basis: Card | None
    cards: list[Card]


@dataclass(frozen=True, slots=True)
class Slide:
    """One step of a page."""

    title: str
    summary: Sequence[str]
    comparisons: Sequence[Comparison]


@dataclass(frozen=True, slots=True)
class OverviewRow:
    """A slide's numbers, and the named parts of its bar."""

    cells: Sequence[str]
    shares: Mapping[str, int]

    def percentages(self) -> dict[str, float]:
        """The width of each part that is not empty."""
        total = sum(self.shares.values())
        return {name: round(100 * part / total, 2) for name, part in self.shares.items() if part}


@dataclass(frozen=True, slots=True)
class Overview:
    """What a page opens with: a table that has a row for each slide, and perhaps a picture."""

    title: str
    summary: Sequence[str]
    columns: Sequence[str]
    rows: Sequence[OverviewRow]
    caption: str
    graph: Graph | None


@cache
def _template(name: str) -> Any:
    import jinja2

    loader = jinja2.PackageLoader("gramarye.render")
    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True}
    return jinja2.Environment(loader=loader, autoescape=True, **options).get_template(name)


def slides(title: str, legend: str, overview: Overview, steps: Sequence[Slide]) -> str:
    """A page that shows its overview and then one slide at a time, by mouse or keyboard."""
    comparisons = [each for slide in steps for each in slide.comparisons]
    cards = [card for each in comparisons for card in (each.basis, *each.cards) if card]
    graphs = [graph for graph in (overview.graph, *(card.graph for card in cards)) if graph]
    # The template asks for the pictures in this order.
    pictures = map(inline, render(graphs, "svg"))
    page: str = _template("slides.html").render(
        title=title, legend=legend, overview=overview, slides=steps, picture=lambda: next(pictures)
    )
    return page


def report(
    title: str,
    remarks: Sequence[str],
    pictures: Mapping[str, str],
    tables: Mapping[str, Sequence[Sequence[str]]],
) -> str:
    """A page of SVG pictures and of tables, each under its heading."""
    encoded = {name: b64encode(picture.encode()).decode() for name, picture in pictures.items()}
    page: str = _template("report.html").render(
        title=title, remarks=remarks, pictures=encoded, tables=tables
    )
    return page


def table(rows: Sequence[Sequence[str]]) -> str:
    """A table for a notebook, cut short if it is long."""
    fragment: str = _template("table.html").render(rows=rows[:_ROWS], more=len(rows) - _ROWS)
    return fragment
