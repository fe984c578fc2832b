"""Curves with their spread, and tables as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

#: For each value on the horizontal axis, the measurements there.
Curve = Mapping[int, Sequence[float]]


def curves(
    panels: Mapping[str, Mapping[str, Curve]], across: str, formats: Sequence[str]
) -> dict[str, bytes]:
    """A panel for each title with a line for each name: the mean, in a band from least to most."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    columns = min(3, len(panels))
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(4 * columns, 2.9 * rows + 0.6), layout="constrained")
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    handles = {}
    for place, (title, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place, title=title, xlabel=across, xscale="log")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        axes.grid(alpha=0.25)
        for name, curve in lines.items():
            xs, colour = sorted(curve), f"C{names.index(name) % 10}"
            style = ("-", "--", ":")[names.index(name) // 10 % 3]
            means = [fmean(curve[x]) for x in xs]
            (handles[name],) = axes.plot(xs, means, style, color=colour, marker=".")
            low, high = ([end(curve[x]) for x in xs] for end in (min, max))
            axes.fill_between(xs, low, high, color=colour, alpha=0.12, linewidth=0)
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=3, frameon=False)
    pictures = {format_: io.BytesIO() for format_ in formats}
    for format_, picture in pictures.items():
        figure.savefig(picture, format=format_, dpi=110)
        figure.set_layout_engine("none")  # Once is enough, and it is most of the time.
    return {format_: picture.getvalue() for format_, picture in pictures.items()}


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. None is an empty cell."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
            for cell in row
        ]
        for row in rows
    )
    return out.getvalue()
