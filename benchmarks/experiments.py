"""Teaching sets and learning curves for ten random targets of 10 words, beside another version.

With data, also compare on 60-word lexicons, and a 100-point curve beside one count.
"""

import argparse
import csv
import math
import statistics
import tempfile
from itertools import combinations
from pathlib import Path

from harness import heading, ours, row, run, side_by_side

import gramarye
from gramarye import Category, Lexicon
from gramarye.experiments.random_targets import random_lexicon

TARGETS, WORDS = 10, 10
SHARES = "converged", "accepted", "rejected"
VALUES = {"True": 1.0, "False": 0.0}


def runs_of(table):
    """For each rigid run, its rows by the number of sentences."""
    runs = {}
    with table.open() as lines:
        for each in csv.DictReader(lines):
            if each["class"] == "rigid":
                runs.setdefault((each["source"], each["seed"]), {})[int(each["sentences"])] = each
    return list(runs.values())


def curve(rows, sizes, column):
    """A run's value at each size, or None. It stays as it is between its own points."""
    cells = (rows[max(n for n in rows if n <= size)][column] for size in sizes)
    return [float(VALUES.get(cell, cell)) if cell else None for cell in cells]


def largest_fall(runs, column):
    """The most that a mean falls from any point to a later one, and two standard errors of that."""
    sizes = sorted(set().union(*runs))
    curves = [curve(rows, sizes, column) for rows in runs]
    falls = [(0.0, 0.0)]
    for early, late in combinations(range(len(sizes)), 2):
        drops = [c[early] - c[late] for c in curves if None not in (c[early], c[late])]
        if len(drops) > 1:
            noise = 2 * statistics.stdev(drops) / math.sqrt(len(drops))
            falls.append((statistics.fmean(drops), noise))
    fall, noise = max(falls, key=lambda each: each[0])
    return f"{100 * fall:.1f} ± {100 * noise:.1f}"


def figures(table):
    runs = runs_of(table)
    converged = sum(rows[max(rows)]["converged"] == "True" for rows in runs)
    relapsed = sum(
        any(a["converged"] == "True" != b["converged"] for a, b in combinations(rows.values(), 2))
        for rows in runs
    )
    return f"{converged} of {len(runs)}", relapsed, *(largest_fall(runs, c) for c in SHARES)


def curves(versions, folder, seed, seeds):
    falls = (f"Largest fall of `{column}`" for column in SHARES)
    heading("`experiment`, rigid", "Converged", "Runs that relapse", *falls, "Time")
    for name, place in versions.items():
        output = folder / name
        settings = "--vocabulary", WORDS, "--class", "rigid", "--seed", seed, "--seeds", seeds
        done = run(ours("experiment", "--random", TARGETS, *settings, "-o", output), cwd=place)
        cells = ["failed"] if done.code else figures(output / "curves.csv")
        row(name, *cells, f"{done.seconds:.0f} s")


def teaching(versions, folder, seed):
    heading("`teach`", "Median", "Slowest", "Over 10 s", "Examples, mean")
    results = {name: [] for name in versions}
    for number in range(seed, seed + TARGETS):
        random_lexicon(WORDS, number).write(target := folder / "target.cg")
        for name, place in versions.items():
            results[name].append(run(ours("teach", target, "--timeout", 60), cwd=place))
    for name, runs in results.items():
        seconds = [each.seconds for each in runs]
        sizes = [len(each.output.splitlines()) for each in runs if not each.code]
        late = sum(each.seconds > 10 or each.code != 0 for each in runs)
        times = f"{statistics.median(seconds):.1f} s", f"{max(seconds):.1f} s"
        row(name, *times, late, f"{statistics.fmean(sizes):.1f}" if sizes else "-")


def variants(data):
    """Lexicons over the same 60 words, which no renaming maps onto the first."""
    gold = Lexicon(Lexicon.read(data / "english.gold.cg").entries[:60])

    def changed(prefix, text):
        return Lexicon((w, Category.parse(text) if w.startswith(prefix) else c) for w, c in gold)

    space = gramarye.learn(data / "english-60x1000.txt")
    return gold, {
        "Conjunctions take their arguments in the other order": changed("conj", r"S\(S/S)"),
        "Relative words take theirs in the other order": changed("rel", r"N\(N/(NP\S))"),
        "The first grammar learned": space.hypothesis().lexicon,
        "The best grammar learned": space.best(rounds=1).hypothesis.lexicon,
    }


def on_data(rigid, typed, folder):
    gold, others = variants(rigid)
    gold.write(folder / "a.cg")
    heading("`compare --max-length 10` of the gold grammar with", "Relation", "Time")
    for label, other in others.items():
        other.write(folder / "b.cg")
        command = ours("compare", folder / "a.cg", folder / "b.cg", "--max-length", 10)
        (done,) = side_by_side(command, codes=(0, 1))
        row(label, done.output.split(",")[0], f"{done.seconds:.2f} s")
    heading("100-point curve", "Time", "One `count`", "Ratio")
    for jobs in 1, 2:
        settings = "--points", 100, "--seeds", 1, "--jobs", jobs, "-o", folder / str(jobs)
        (done,) = side_by_side(ours("experiment", typed, *settings), repeats=1)
        (count,) = side_by_side(ours("count", typed))
        row(
            f"`--jobs {jobs}`",
            *(f"{r.seconds:.2f} s" for r in (done, count)),
            f"{done.seconds / count.seconds:.1f}",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigid", type=Path, nargs="?", help="a folder with english.gold.cg")
    parser.add_argument("typed", type=Path, nargs="?", help="a typed corpus, such as en.typed")
    parser.add_argument("--old", type=Path, help="a checkout of another version")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first target")
    parser.add_argument("--seeds", type=int, default=1, help="samples of each target")
    parser.add_argument("--only", choices=["teach", "experiment", "data"])
    options = parser.parse_args()
    if (options.rigid or options.only == "data") and not options.typed:
        parser.error("give both the folder and the typed corpus")
    versions = {"This version": None} | ({"Old": options.old} if options.old else {})
    with tempfile.TemporaryDirectory() as name:
        if options.only in (None, "teach"):
            teaching(versions, Path(name), options.seed)
        if options.only in (None, "experiment"):
            curves(versions, Path(name), options.seed, options.seeds)
        if options.only in (None, "data") and options.typed:
            on_data(options.rigid, options.typed, Path(name))


if __name__ == "__main__":
    main()
