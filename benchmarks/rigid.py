"""Rigid learning beside a plain bounded encoding on CaDiCaL and a plain depth-first search.

Listing, explaining and conflicts are also timed beside an older checkout, if --old names one.
"""

import argparse
import json
import resource
import tempfile
import time
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median

from harness import api, heading, ours, peer, row, run, side_by_side

import gramarye
from gramarye.base.budget import within_budget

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


def on_each(checkouts, *arguments):
    """A command's run in each checkout, with its CPU seconds."""
    for checkout in checkouts.values():
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        done = run(ours(*arguments), cwd=checkout)
        yield done, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def written(folder, name, lines):
    (path := folder / name).write_text("".join(f"{line}\n" for line in lines))
    return path


def against_old(data, folder, checkouts, seconds):
    """The hypotheses that a listing gives for each CPU second, start-up included."""
    eight = written(folder, "eight.txt", ["a b c d e f g h"])
    small, medium, large = (data / f"{name}.txt" for name in CORPORA[:3])
    heading("`list`", *checkouts)
    for path, *options in (
        [small],
        [medium],
        [large],
        [large, "--limit", 1000],
        [eight, "--engine", "z3"],
        [small, "--engine", "z3"],
    ):
        cells = []
        for done, cpu in on_each(checkouts, "list", path, *options, "--timeout", seconds):
            found = done.output.count("# hypothesis")
            cells.append(f"{found / cpu:,.0f} a second: {found:,} in {cpu:.1f} CPU s; {done}")
        row(" ".join(map(str, [path.stem, *options])), *cells)
    rounds = [list(on_each(checkouts, "count", eight)) for _ in range(7)]
    medians = (median(cpu for _, cpu in runs) for runs in zip(*rounds, strict=True))
    row("`count` eight, median of seven", *(f"{cpu:.2f} CPU s" for cpu in medians))


def explaining(data, folder, checkouts, seconds):
    entries = list(gramarye.Lexicon.read(data / "english.gold.cg").entries[:30])
    gramarye.Lexicon(entries[:20]).write(folder / "first-20.cg")
    gramarye.Lexicon(Random(0).sample(entries, 20)).write(folder / "random-20.cg")
    nested = ["a b", "a a b b", "a a a b b b"]
    medium = data / "english-30x300.txt"
    heading("`explain`", *checkouts)
    for path, *options in (
        [written(folder, "ab-aabb.txt", nested[:2]), "--k", "2"],
        [written(folder, "ab-aabb-aaabbb.txt", nested), "--k", "2"],
        [medium],
        [medium, "--known", folder / "first-20.cg"],
        [medium, "--known", folder / "random-20.cg"],
    ):
        cells = []
        for done, cpu in on_each(
            checkouts, "explain", path, *options, "--json", "--timeout", seconds
        ):
            found = json.loads(done.output)
            words = found.get("entries", [])
            served = sum(w.get("complete") or len(w.get("candidates", ())) >= 5 for w in words)
            verdict = f"{served} of {len(words)} words have five candidates or all"
            cells.append(f"{cpu:.1f} CPU s; {done}; {verdict if words else found['status']}")
        row(" ".join(Path(each).stem for each in [path, *options]), *cells)


def scrambled(path, random):
    """A corpus, and one of its sentences in an order that it does not have."""
    lines = path.read_text().splitlines()
    while True:
        random.shuffle(words := random.choice(lines).split())
        if len(words) > 2 and " ".join(words) not in lines:
            return [*lines, " ".join(words)]


def conflicts(data, folder, checkouts, seconds):
    """For each corpus, the first four scrambled sentences with which no grammar is found."""
    heading("Corpus", "Scrambled sentence", *checkouts)
    for name in CORPORA[:3]:
        kept = 0
        for seed in count():
            lines = scrambled(data / f"{name}.txt", Random(seed))
            with suppress(gramarye.Unknown):
                if gramarye.learn(lines, timeout=seconds).is_consistent():
                    continue
            path, cells = written(folder, "scrambled.txt", lines), []
            for done, cpu in on_each(checkouts, "explain", path, "--json", "--timeout", seconds):
                found = json.loads(done.output)
                if found["status"] == "none" and not found.get("minimal", True):
                    found["status"] = "none, not minimal"
                size = f" ({len(found['conflict'])} lines)" if "conflict" in found else ""
                cells.append(f"{found['status']}{size}: {cpu:.1f} CPU s; {done}")
            row(name, lines[-1], *cells)
            if (kept := kept + 1) == 4:
                break


def countable_spaces(gold):
    """The count and the estimate of random corpora that an estimate does not simply count."""
    random, seen = Random(0), set()
    while True:
        k = random.choice([1, 1, 1, 1, 2])
        lexicon = gramarye.Lexicon(gold.entries[: random.choice([6, 7, 8, 10, 12, 15])])
        size = random.choice([1, 2, 3, 4, 6, 10, 20, 40]) if k == 1 else 2
        options = {"max_length": random.randint(4, 7), "seed": random.randrange(10**6)}
        corpus = frozenset(map(str, gramarye.generate(lexicon, sample=size, **options)))
        if (corpus, k) not in seen:
            seen.add((corpus, k))
            space = gramarye.learn(sorted(corpus), k=k)
            if (total := within_budget(1_000_000, space.count)) and total > 500:
                found = space.estimate()
                if found.at_least < found.high:
                    yield total, found


def estimates(data, spaces):
    gold = gramarye.Lexicon.read(data / "english.gold.cg")
    pairs = list(islice(countable_spaces(gold), spaces))
    spans = [found.high / found.low for _, found in pairs]
    heading("Spaces", "Counts", "Intervals that hold the count", "Median span", "Widest span")
    totals = [total for total, _ in pairs]
    held = sum(found.low <= total <= found.high for total, found in pairs)
    sizes = f"{min(totals):,} to {max(totals):,}"
    row(len(pairs), sizes, held, f"{median(spans):.1f}", f"{max(spans):.1f}")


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
    parts = ["finding", "listing", "adding", "reach"]
    parts += ["against-old", "explaining", "conflicts", "estimates"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with english.gold.cg and english-WxN.txt")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=60, help="the time limit for reach")
    parser.add_argument("--engines", nargs="+", default=["auto", "z3", "csp", "reference"])
    parser.add_argument("--old", type=Path, help="an older checkout of gramarye")
    parser.add_argument("--patience", type=float, default=1, help="scales the other time limits")
    parser.add_argument("--spaces", type=int, default=100, help="how many to estimate")
    options = parser.parse_args()
    checkouts = {"gramarye": Path(__file__).resolve().parent.parent}
    if options.old:
        checkouts["The older checkout"] = options.old

    def compare(part, seconds):
        with tempfile.TemporaryDirectory() as folder:
            part(options.data.resolve(), Path(folder), checkouts, seconds * options.patience)

    for part in options.only:
        {
            "finding": lambda: finding(options.data, options.repeats),
            "listing": listing,
            "adding": lambda: one_at_a_time(options.data),
            "reach": lambda: reach(options.data, options.seconds, options.engines),
            "against-old": lambda: compare(against_old, 10),
            "explaining": lambda: compare(explaining, 30),
            "conflicts": lambda: compare(conflicts, 20),
            "estimates": lambda: estimates(options.data, options.spaces),
        }[part]()


if __name__ == "__main__":
    main()
