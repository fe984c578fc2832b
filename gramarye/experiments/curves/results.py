"""An experiment's rows as a spreadsheet, a plot and a table."""

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median_low, stdev
from typing import Any

from gramarye.base.files import write_file
from gramarye.render import latex, plot
from gramarye.render.plot import Chart, Mark, Scale

COLUMNS = [
    "source",
    "class",
    "order",
    "vocabulary",
    "known",
    "seed",
    "max_length",
    "sentences",
    "status",
    "size_log10",
    "size_of",
    "bound_log10",
    "variables",
    "forced",
    "covered",
    "accepted",
    "rejected",
    "converged",
    "seconds",
    "k",
    "search",
    "missed",
    "hypotheses_log10",
    "estimate_log10",
    "estimate_low_log10",
    "estimate_high_log10",
]
_PANELS: dict[str, tuple[str, Scale]] = {
    "converged": ("Share of runs converged", "shares"),
    "seconds": ("Seconds to learn", "plain"),
    "accepted": ("Held-out sentences accepted", "shares"),
    "rejected": ("Scrambled sentences rejected", "shares"),
    "forced": ("Forced slashes", "plain"),
    "size_log10": ("Assignments of slashes", "powers"),
}
_NOTE = (
    "Means over the runs, geometric for counts; bands are two standard errors. A hollow point "
    "includes estimates, and its bar joins the means of the 95% limits. A fraction says how many "
    "runs have a figure, where not all do."
)

Row = dict[str, Any]
Rows = Sequence[Row]


def settings(rows: Rows) -> dict[str, list[Row]]:
    """The rows by the settings that vary, in words."""
    phrases = {"class": "{}", "order": "{} order", "vocabulary": "{} words", "known": "{} known"}
    varied = [key for key in phrases if len({row[key] for row in rows}) > 1] or ["class"]
    groups: dict[str, list[Row]] = {}
    for row in rows:
        parts = [phrases[key].format(row[key]) for key in varied]
        if row["class"] == "typed" and row["k"] != 1:
            parts.append(f"k = {row['k']}")
        groups.setdefault(", ".join(parts), []).append(row)
    return groups


def summary(rows: Rows) -> list[tuple[str, ...]]:
    """For each setting: how many runs converged and stayed so, when, and where they ended."""
    heading = "converged", "sentences needed", "accepted", "rejected", "log10 hypotheses"
    table: list[tuple[str, ...]] = [("setting", *heading, "log10 bound")]
    for name, group in settings(rows).items():
        ends = [run[-1] for run in _runs(group)]
        needed = sorted(_needed(run) for run in _runs(group) if run[-1]["converged"])
        judged = any(row["converged"] is not None for row in group)
        converged = f"{len(needed)} of {len(ends)}" if judged else "-"
        when = f"{median_low(needed)} ({needed[0]} to {needed[-1]})" if needed else "-"
        shares = _mean(ends, "accepted", ".1%"), _mean(ends, "rejected", ".1%")
        left, bound = _count_text(_hypotheses(ends)), _mean(ends, "bound_log10", ".1f")
        table.append((name, converged, when, *shares, left, bound))
    return table


def _needed(curve: Rows) -> int:
    wrong = [at for at, row in enumerate(curve) if not row["converged"]]
    return int(curve[wrong[-1] + 1 if wrong else 0]["sentences"])


def _mean(rows: Rows, key: str, form: str) -> str:
    values = [row[key] for row in rows]
    return "-" if None in values else format(fmean(values), form)


def _count_text(mark: Mark | None) -> str:
    if mark is None:
        return "-"
    text = f"{mark.value:.1f}"
    if mark.estimated:
        text = f"about {text} ({mark.low:.1f} to {mark.high:.1f})"
    return f"{text} in {mark.remark} runs" if mark.remark else text


def _runs(rows: Rows) -> list[list[Row]]:
    runs: dict[object, list[Row]] = {}
    for row in rows:
        runs.setdefault((row["source"], row["seed"]), []).append(row)
    return list(runs.values())


def cross_sections(rows: Rows) -> Iterator[tuple[int, list[Row]]]:
    """Each number of sentences, with a row of each run, which stays as it is between its points."""
    runs = _runs(rows)
    for size in sorted({row["sentences"] for row in rows}):
        reached = (run[: bisect(run, size, key=lambda row: row["sentences"])] for run in runs)
        yield size, [run[-1] for run in reached if run]


def _hypotheses(rows: Rows) -> Mark | None:
    """The mean logarithm of the hypotheses left, if half the runs have a count or an estimate.

    The others tend to be the larger spaces, so the mark says how many it is of.
    """
    marks = []
    for row in rows:
        if (exact := row["hypotheses_log10"]) is not None:
            marks.append(Mark(exact, exact, exact))
        elif row["estimate_log10"] is not None:
            limits = row["estimate_low_log10"], row["estimate_high_log10"]
            marks.append(Mark(row["estimate_log10"], *limits, estimated=True))
    if 2 * len(marks) < len(rows):
        return None
    remark = f"{len(marks)}/{len(rows)}" if len(marks) < len(rows) else ""
    values, lows, highs, estimated, _ = zip(*marks, strict=True)
    return Mark(fmean(values), fmean(lows), fmean(highs), any(estimated), remark)


def _measure(key: str) -> Callable[[Rows], Mark | None]:
    """The mean of a column within two standard errors, and within its least and its most."""

    def mark(rows: Rows) -> Mark | None:
        values = [row[key] for row in rows if row[key] is not None]
        if key == "size_log10" and (len(values) < len(rows) or rows[0]["class"] != "typed"):
            return None
        if not values:
            return None
        if key == "converged":  # A run that is not known to have converged does not count as one.
            values = [bool(row[key]) for row in rows]
        mean = fmean(values)
        noise = 2 * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0
        return Mark(mean, max(mean - noise, min(values)), min(mean + noise, max(values)))

    return mark


def _chart(
    title: str, rows: Rows, measure: Callable[[Rows], Mark | None], scale: Scale
) -> Chart | None:
    lines = {
        name: {size: mark for size, each in cross_sections(group) if (mark := measure(each))}
        for name, group in settings(rows).items()
    }
    return Chart(title, lines, scale) if any(lines.values()) else None


def write(rows: Rows, folder: Path) -> None:
    """Save the three forms."""
    write_file(
        folder / "curves.csv",
        plot.spreadsheet([COLUMNS, *([row[c] for c in COLUMNS] for row in rows)]),
    )
    write_file(folder / "table.tex", latex.tabular(summary(rows)))
    lead = _chart("Hypotheses that remain", rows, _hypotheses, "powers")
    charts = (_chart(title, rows, _measure(key), scale) for key, (title, scale) in _PANELS.items())
    others = [chart for chart in charts if chart]
    for format_, picture in plot.curves(lead, others, "sentences", _NOTE, ("png", "pdf")).items():
        write_file(folder / f"curves.{format_}", picture)
