"""Plots by matplotlib, and their data as CSV: learning curves, and a society's history."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

#: For each value on the horizontal axis, the measurements there.
Curve = Mapping[int, Sequence[float]]
Point = tuple[int, int]

_COLOURS = 10
_DASHES = ("-", "--", ":")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _band(axes: Any, curve: Curve, number: int) -> Any:
    """Draw a curve's mean in a band from least to most. Past ten colours, the dashes change."""
    colour = f"C{number % _COLOURS}"
    style = _DASHES[number // _COLOURS % len(_DASHES)]
    xs = sorted(curve)
    low = [min(curve[x]) for x in xs]
    high = [max(curve[x]) for x in xs]
    axes.fill_between(xs, low, high, color=colour, alpha=0.12, linewidth=0)
    return axes.plot(xs, [fmean(curve[x]) for x in xs], style, color=colour, marker=".")[0]


def curves(
    panels: Mapping[str, Mapping[str, Curve]], across: str, formats: Sequence[str]
) -> dict[str, bytes]:
    """A panel for each title with a line for each name: the mean, in a band from least to most."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    columns = min(3, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(4 * columns, 2.9 * rows + 0.6), layout="constrained")
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    handles = {}
    for place, (title, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place, title=title, xlabel=across, xscale="log")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        axes.grid(alpha=0.25)
        for name, curve in lines.items():
            handles[name] = _band(axes, curve, names.index(name))
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=3, frameon=False)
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
    handles = [_band(axes, curve, number) for number, curve in enumerate(lines.values())]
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
