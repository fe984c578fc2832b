"""What GRAEL's three systems gain, and how fast their games are."""

import argparse
import cProfile
import json
import pstats
import tempfile
import warnings
from pathlib import Path

from harness import checked, heading, ours, row, timed
from treebanks import Data, figures

from gramarye import Note, grael, treebank


def optimising(data, options):
    heading(data.name, "Direct", "Fittest agent", "Society", "p", "Bagging at equal cost")
    for model in options.models:
        run = {"train": data.train, "validation": data.dev, "model": model, "jobs": 2}
        outcome, seconds = timed(lambda run=run: grael.optimize(**run))
        size = outcome.settings.agents
        _, founding = timed(lambda run=run: grael.optimize(**run, rounds=0))
        agents = min(100, round(size * seconds / founding))
        bagging = grael.optimize(**run, rounds=0, agents=agents).parser
        parsers = outcome.parsers["baseline"], outcome.parsers["fittest"], outcome.parser, bagging
        *scores, bagged = map(data.score, parsers)
        p = treebank.bootstrap(scores[2], scores[0]).p
        row(
            f"`{model}`, {seconds:.0f} s",
            *map(figures, scores),
            f"{p:.4f}",
            f"{figures(bagged)}, {agents} agents",
        )


def discovering(data, options):
    hard = grael.worst_case(data.train, data.test)
    heading(data.name, f"Worst case, {len(hard)} trees", "Whole test set")
    outcome, seconds = timed(lambda: grael.discover(data.train, data.dev, jobs=2))
    silent = grael.discover(data.train, data.dev, jobs=2, mutation=0, rounds=0, alone=True)
    for name, parser in {
        "Baseline": outcome.parsers["baseline"],
        "Markovised baseline, h=1": treebank.train(data.train, horizontal=1),
        "The committee without games": silent.parser,
        "GRAEL-2": outcome.parsers["GRAEL-2"],
        f"GRAEL-2+1, {len(outcome.discovered):,} rules, {seconds:.0f} s": outcome.parser,
    }.items():
        row(
            name, figures(treebank.score(hard, parser.parse_all(hard))), figures(data.score(parser))
        )


def inducing(data, options):
    def unlabelled(score):
        return f"{score.f1:.1f} ({score.zero_crossing:.1f})"

    branching = treebank.score(data.gold, map(treebank.right_branching, data.gold), spans=True)
    heading(data.name, "Inducer", "Fittest agent", "Society")
    row("Right-branching", unlabelled(branching), "", "")
    for inducer in ("ccm", "mi"):
        outcome, seconds = timed(lambda i=inducer: grael.induce(data.train, inducer=i, jobs=2))
        parsers = outcome.parsers["baseline"], outcome.parsers["fittest"], outcome.parser
        row(
            f"`{inducer}`, {seconds:.0f} s",
            *(unlabelled(data.score(p, spans=True)) for p in parsers),
        )


def speed(data, options):
    heading("Run", "Time and memory", "Games", "Children", "Games a second")
    with tempfile.TemporaryDirectory() as folder:
        paper, brief = ["--preset", "paper", "--agents", 100], ["--model", "pcfg", "--rounds", 1]
        for name, train, more in (
            ("`--preset paper --agents 100`", data.train, paper),
            ("`--model pcfg --rounds 1`", data.train, brief),
            ("The same, ten times the trees", data.tenfold(Path(folder)), brief),
        ):
            common = "--validation", data.dev, "-o", Path(folder, "model"), "--jobs", 2, "--json"
            done = checked(ours("grael", "optimize", train, *common, *more))
            rounds = json.loads(done.output)["rounds"]
            games, agents = sum(r["games"] for r in rounds), rounds[-1]["agents"]
            row(
                name,
                done,
                f"{games:,}",
                max(agents) + 1 - len(agents),
                f"{games / done.seconds:.0f}",
            )
    with cProfile.Profile() as profile:
        grael.optimize(data.train, data.dev, preset="paper", agents=100, rounds=1, games=60)
    stats = pstats.Stats(profile)
    parsing = sum(
        entry[3]
        for (file, _, name), entry in stats.stats.items()
        if (Path(file).name, name) in (("pcfg.py", "parse"), ("reranker.py", "tree"))
    )
    print(f"\nParsing takes {parsing / stats.total_tt:.0%} of a first round, set-up included.")


def tables(data, options):
    found = grael.tables(
        *(data.train, data.dev, data.test, options.output / data.name),
        preset="paper",
        seeds=options.seeds,
        jobs=2,
        resume=True,
        only=options.only,
        rounds=options.rounds,
        agents=options.agents,
    )
    for title, (columns, *rows) in found.items():
        heading(title, *columns[1:])
        for cells in rows:
            row(*cells)


def main():
    parts = {part.__name__: part for part in (optimising, discovering, inducing, speed, tables)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, help="a folder with train.*, dev.* and test.*")
    parser.add_argument("--short", action="store_true", help="use 500 of its short trees")
    parser.add_argument("--models", nargs="+", default=["latent", "pmpg", "pcfg"])
    parser.add_argument("--seeds", type=int, default=3, help="for the tables")
    parser.add_argument("--only", type=int, nargs="+", default=[1, 2, 3], help="for the tables")
    parser.add_argument("--agents", type=int, help="for Tables 2 and 3")
    parser.add_argument("--rounds", type=int, help="for the tables")
    parser.add_argument("--output", type=Path, default=Path("tables"), help="for the tables")
    options = parser.parse_args()
    warnings.simplefilter("ignore", Note)
    with tempfile.TemporaryDirectory() as folder:
        data = Data(options.data)
        parts[options.part](data.short(Path(folder)) if options.short else data, options)


if __name__ == "__main__":
    main()
