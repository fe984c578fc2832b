"""An experiment's rows as a spreadsheet, a plot and a table."""

from bisect import bisect
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low
from typing import Any

from gramarye.base.files import write_file
from gramarye.render import latex, plot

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
_PANELS = {
    "converged": "Share of runs converged",
    "accepted": "Held-out sentences accepted",
    "rejected": "Scrambled sentences rejected",
    "size_log10": "Size of the space (log10)",
    "forced": "Forced slashes",
    "seconds": "Seconds to take in the new sentences",
}

Rows = Sequence[dict[str, Any]]


def _settings(rows: Rows) -> dict[str, list[dict[str, Any]]]:
    """The rows by the settings that vary, in words."""
    phrases = {"class": "{}", "order": "{} order", "vocabulary": "{} words", "known": "{} known"}
    varied = [key for key in phrases if len({row[key] for row in rows}) > 1] or ["class"]
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(", ".join(phrases[key].format(row[key]) for key in varied), []).append(
            row
        )
    return groups


def summary(rows: Rows) -> list[tuple[str, ...]]:
    """For each setting: how many runs converged and stayed so, when, and where they ended."""
    table: list[tuple[str, ...]] = [
        (
            "setting",
            "converged",
            "sentences needed",
            "accepted",
            "rejected",
            "log10 size",
            "log10 bound",
        )
    ]
    for name, group in _settings(rows).items():
        ends = [run[-1] for run in _runs(group)]
        needed = sorted(_needed(run) for run in _runs(group) if run[-1]["converged"])
        judged = any(row["converged"] is not None for row in group)
        converged = f"{len(needed)} of {len(ends)}" if judged else "-"
        when = f"{median_low(needed)} ({needed[0]} to {needed[-1]})" if needed else "-"
        means = (
            _mean(ends, key, form)
            for key, form in (
                ("accepted", ".1%"),
                ("rejected", ".1%"),
                ("size_log10", ".1f"),
                ("bound_log10", ".1f"),
            )
        )
        table.append((name, converged, when, *means))
    return table


def _needed(curve: Rows) -> int:
    wrong = [at for at, row in enumerate(curve) if not row["converged"]]
    return int(curve[wrong[-1] + 1 if wrong else 0]["sentences"])


def _mean(rows: Rows, key: str, form: str) -> str:
    values = [row[key] for row in rows]
    return "-" if None in values else format(sum(values) / len(values), form)


def _runs(rows: Rows) -> list[list[dict[str, Any]]]:
    runs: dict[object, list[dict[str, Any]]] = {}
    for row in rows:
        runs.setdefault((row["source"], row["seed"]), []).append(row)
    return list(runs.values())


def _curve(rows: Rows, key: str) -> dict[int, list[float]]:
    """The values at each number of sentences. A run stays as it was until its next point."""
    curve, runs = {}, _runs(rows)
    for size in sorted({row["sentences"] for row in rows}):
        reached = (run[: bisect(run, size, key=lambda row: row["sentences"])] for run in runs)
        values = [run[-1][key] for run in reached if run]
        known = [value for value in values if value is not None]
        if known and key == "converged":
            curve[size] = [sum(known) / len(values)]
        # The mean of only the counts that were quick would be too low.
        elif known and (key != "size_log10" or known == values):
            curve[size] = known
    return curve


def write(rows: Rows, folder: Path) -> None:
    """Save the three forms."""
    write_file(
        folder / "curves.csv",
        plot.spreadsheet([COLUMNS, *([row[c] for c in COLUMNS] for row in rows)]),
    )
    write_file(folder / "table.tex", latex.tabular(summary(rows)))
    groups = _settings(rows)
    panels = {
        title: {name: _curve(group, key) for name, group in groups.items()}
        for key, title in _PANELS.items()
    }
    drawn = {title: lines for title, lines in panels.items() if any(lines.values())}
    for format_, picture in plot.curves(drawn, "sentences", ("png", "pdf")).items():
        write_file(folder / f"curves.{format_}", picture)
