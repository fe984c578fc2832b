"""Plots by matplotlib, and their data as CSV: learning curves, and a society's history."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, Literal, NamedTuple

#: For each value on the horizontal axis, the measurements there.
Curve = Mapping[int, Sequence[float]]
Point = tuple[int, int]
Scale = Literal["plain", "shares", "powers"]

_COLOURS = 10
_DASHES = ("-", "--", ":")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Mark(NamedTuple):
    """A point of a curve in its interval. An ``estimated`` one is drawn hollow, with a bar."""

    value: float
    low: float
    high: float
    estimated: bool = False
    remark: str = ""


class Chart(NamedTuple):
    """A panel of named curves. On a ``scale`` of powers, values are logarithms to the base 10."""

    title: str
    lines: Mapping[str, Mapping[int, Mark]]
    scale: Scale = "plain"


def _style(number: int) -> dict[str, str]:
    """Past ten colours, the dashes change."""
    dashes = _DASHES[number // _COLOURS % len(_DASHES)]
    return {"color": f"C{number % _COLOURS}", "linestyle": dashes}


def _line(axes: Any, marks: Mapping[int, Mark], number: int, band: bool = True) -> Any:
    """Draw a curve, in a band from its lows to its highs."""
    style, xs = _style(number), sorted(marks)
    values, lows, highs = ([marks[x][field] for x in xs] for field in range(3))
    if band:
        axes.fill_between(xs, lows, highs, color=style["color"], alpha=0.12, linewidth=0)
    for x in xs:
        if marks[x].estimated:
            axes.vlines(x, marks[x].low, marks[x].high, color=style["color"], linewidth=1.2)
            axes.plot(x, marks[x].value, "o", color=style["color"], mfc="white", ms=5, zorder=3)
        if remark := marks[x].remark:
            beside = {"xytext": (4, 4), "textcoords": "offset points"}
            axes.annotate(remark, (x, marks[x].value), size=7, color="0.3", **beside)
    return axes.plot(xs, values, marker=".", **style)[0]


def _range(curve: Curve) -> dict[int, Mark]:
    return {x: Mark(fmean(values), min(values), max(values)) for x, values in curve.items()}


def curves(
    lead: Chart | None, others: Sequence[Chart], across: str, note: str, formats: Sequence[str]
) -> dict[str, bytes]:
    """A large panel with smaller ones beside it, and a note below, in each of the formats."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

    rows = min(2, len(others))
    widths = [5.0] * bool(lead) + [3.5] * math.ceil(len(others) / rows)
    figure = Figure(figsize=(max(8, sum(widths)), 2.7 * rows + 1), layout="constrained")
    grid = figure.add_gridspec(rows, len(widths), width_ratios=widths)
    places = [(lead, grid[:, 0])] if lead else []
    for at, chart in enumerate(others):
        places.append((chart, grid[at % rows, at // rows + bool(lead)]))
    names = list(dict.fromkeys(name for chart, _ in places for name in chart.lines))
    handles = {}
    for chart, place in places:
        first = figure.axes[0] if figure.axes else None
        axes = figure.add_subplot(place, title=chart.title, xlabel=across, sharex=first)
        axes.set_xscale("log")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        axes.grid(alpha=0.25)
        for name, marks in chart.lines.items():
            handles[name] = _line(axes, marks, names.index(name), band=chart is not lead)
        if chart.scale == "shares":
            axes.set_ylim(-0.04, 1.04)
        elif chart.scale == "powers":
            axes.set_ylim(-0.03 * max(1, axes.get_ylim()[1]), max(1, axes.get_ylim()[1]))
            axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
            axes.yaxis.set_major_formatter(lambda y, _: f"$10^{{{y:g}}}$" if y else "1")
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=4, frameon=False)
    figure.supxlabel(note, fontsize="small", color="0.3", wrap=True)
    pictures = {format_: io.BytesIO() for format_ in formats}
    for format_, picture in pictures.items():
        figure.savefig(picture, format=format_, dpi=110)
        figure.set_layout_engine("none")  # Once is enough, and it is most of the time.
    return {format_: picture.getvalue() for format_, picture in pictures.items()}


def _over_time(height: float, across: str, marks: Mapping[int, str]) -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8.5, height), layout="constrained").add_subplot(xlabel=across)
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    for x, name in marks.items():
        axes.axvline(x, color="0.3", linestyle="--", linewidth=1)
        axes.text(x, 1.01, name, ha="center", va="bottom", transform=axes.get_xaxis_transform())
    return axes


def _svg(axes: Any) -> str:
    from matplotlib import rc_context

    picture = io.StringIO()
    with rc_context({"svg.hashsalt": "gramarye"}):
        axes.figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()


def timeline(lines: Mapping[str, Curve], across: str, marks: Mapping[int, str]) -> str:
    """Curves over time with some moments marked, as SVG."""
    axes = _over_time(4, across, marks)
    axes.grid(alpha=0.25)
    handles = [_line(axes, _range(curve), number) for number, curve in enumerate(lines.values())]
    axes.figure.legend(handles, lines, loc="outside lower center", ncols=3, frameon=False)
    return _svg(axes)


def descent(
    points: Sequence[tuple[int, int, float]],
    lives: Sequence[tuple[Point, Point]],
    births: Sequence[tuple[Point, Point]],
    names: tuple[str, str, str],
    marks: Mapping[int, str],
) -> str:
    """Points coloured by a value, joined where one lives on or is born of another, as SVG."""
    from matplotlib.collections import LineCollection

    xs, ys, values = zip(*points, strict=True)
    axes = _over_time(min(9, 2.5 + 0.12 * max(ys)), names[0], marks)
    axes.add_collection(LineCollection(lives, colors="0.6", linewidths=2, label="lives on"))
    axes.add_collection(
        LineCollection(births, colors="C1", linewidths=0.7, label="parent to child")
    )
    dots = axes.scatter(xs, ys, c=values, s=40 if max(ys) < 40 else 12, zorder=3)
    axes.set_ylabel(names[1])
    axes.locator_params(axis="y", integer=True)
    axes.figure.colorbar(dots, label=names[2])
    axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return _svg(axes)


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. None is an empty cell."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
