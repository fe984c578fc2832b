"""Rigid learning beside a plain bounded encoding on CaDiCaL and a plain depth-first search."""

import argparse
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from harness import api, heading, ours, peer, row, side_by_side

import gramarye

CORPORA = ["english-15x100", "english-30x300", "english-60x1000", "english-200x5000"]


def finding(data, repeats):
    heading(
        "Corpus", "`learn`", "`learn(path).hypothesis()`", "Bounded, on CaDiCaL", "Times faster"
    )
    totals = [0.0, 0.0, 0.0]
    for name in CORPORA:
        path = data / f"{name}.txt"
        call = api(f"gramarye.learn(Path({str(path)!r})).hypothesis().lexicon")
        runs = side_by_side(
            ours("learn", path), call, peer("rigid_plain", "find", path), repeats=repeats
        )
        assert all(each.accepted for each in gramarye.parse(runs[0].output, path))
        totals = [total + each.seconds for total, each in zip(totals, runs, strict=True)]
        row(name, *runs, f"{runs[2].seconds / runs[0].seconds:.1f}")
    row("In all", *(f"{total:.2f} s" for total in totals), f"{totals[2] / totals[0]:.1f}")


def listing():
    heading("One sentence of 8 words", "gramarye", "Plain depth-first search")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "eight.txt"
        path.write_text("a b c d e f g h")
        for task in "count", "list":
            runs = side_by_side(ours(task, path), peer("rigid_plain", task, path), repeats=7)
            for each in runs:
                assert (each.output.count("a :=") or int(each.output.split()[0])) == 54912
            row(f"`{task}`", *runs)


def pace(data):
    heading("`--engine z3`", "Seconds for each fifth of the hypotheses")
    for name, corpus, size in (
        ("All 54,912 of 8 words", "a b c d e f g h", 54912),
        ("The first 1,000 of english-15x100", data / "english-15x100.txt", 1000),
    ):
        marks = [time.perf_counter()]
        for number, _ in enumerate(gramarye.learn(corpus, engine="z3").hypotheses(limit=size), 1):
            if number % (size // 5) == 0:
                marks.append(time.perf_counter())
        assert number == size
        row(name, ", ".join(f"{b - a:.1f}" for a, b in pairwise(marks)))


def one_at_a_time(data):
    heading("Corpus", "`add` and `is_consistent` for each sentence")
    for name in CORPORA[:3]:
        first, *rest = (data / f"{name}.txt").read_text().splitlines()
        start, space = time.perf_counter(), gramarye.learn(first)
        for sentence in rest:
            assert (space := space.add(sentence)).is_consistent()
        row(name, f"{time.perf_counter() - start:.1f} s")


def reach(data, seconds, engines):
    """For each vocabulary, the most sentences that an engine answers for, out of a ladder."""
    gold = gramarye.Lexicon.read(data / "english.gold.cg")
    heading("Engine", "Question", *(f"{words} words" for words in (5, 15, 60, 200)))
    for engine in engines:
        for label, question in ("One hypothesis", "hypothesis"), ("All of them", "count"):
            cells = []
            for words in 5, 15, 60, 200:
                lexicon, best = gramarye.Lexicon(gold.entries[:words]), 0
                for size in (1, 2, 3, 5, 10, 20, 100, 1000, 20_000):
                    corpus = list(gramarye.generate(lexicon, sample=size, max_length=6))
                    try:
                        getattr(gramarye.learn(corpus, engine=engine, timeout=seconds), question)()
                    except gramarye.Unknown:
                        break
                    best = f"{len(corpus):,}" + " (all there are)" * (len(corpus) < size)
                    if len(corpus) < size:
                        break
                cells.append(best)
            row(engine, label, *cells)


def main():
    parts = ["finding", "listing", "pace", "adding", "reach"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with english.gold.cg and english-WxN.txt")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=60, help="the time limit for reach")
    parser.add_argument("--engines", nargs="+", default=["auto", "z3", "csp", "reference"])
    options = parser.parse_args()
    for part in options.only:
        {
            "finding": lambda: finding(options.data, options.repeats),
            "listing": listing,
            "pace": lambda: pace(options.data),
            "adding": lambda: one_at_a_time(options.data),
            "reach": lambda: reach(options.data, options.seconds, options.engines),
        }[part]()


if __name__ == "__main__":
    main()
