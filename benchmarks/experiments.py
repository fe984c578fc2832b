"""The speed of compare on 60-word lexicons, and of a 100-point curve beside one count."""

import argparse
import tempfile
from pathlib import Path

from harness import heading, ours, row, side_by_side

import gramarye
from gramarye import Category, Lexicon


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigid", type=Path, help="a folder with english.gold.cg and its corpora")
    parser.add_argument("typed", type=Path, help="a typed corpus, such as en.typed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gold, others = variants(options.rigid)
        gold.write(folder / "a.cg")
        heading("`compare --max-length 10` of the gold grammar with", "Relation", "Time")
        for label, other in others.items():
            other.write(folder / "b.cg")
            command = ours("compare", folder / "a.cg", folder / "b.cg", "--max-length", 10)
            (run,) = side_by_side(command, codes=(0, 1))
            row(label, run.output.split(",")[0], f"{run.seconds:.2f} s")
        heading("100-point curve", "Time", "One `count`", "Ratio")
        for jobs in 1, 2:
            curve = "--points", 100, "--seeds", 1, "--jobs", jobs, "-o", folder / str(jobs)
            (run,) = side_by_side(ours("experiment", options.typed, *curve), repeats=1)
            (count,) = side_by_side(ours("count", options.typed))
            row(
                f"`--jobs {jobs}`",
                *(f"{r.seconds:.2f} s" for r in (run, count)),
                f"{run.seconds / count.seconds:.1f}",
            )


if __name__ == "__main__":
    main()
