"""pcfg and pmpg beside disco-dop, and the scorer beside the EVALB program."""

import argparse
import csv
import tempfile
from pathlib import Path

from harness import checked, heading, ours, row, side_by_side
from treebanks import Data, figures, rooted

from gramarye import treebank

DOUBLE_DOP = dict(name="dop", mode="pcfg", prune="pcfg", dop="doubledop", k=50, m=1000)


def disco_dop(program, data, folder, vertical, horizontal, *stages):
    """Its score, and its speed by its own clock, which leaves out loading."""
    name = f"{data.name}-{vertical}-{horizontal}-{len(stages)}"
    corpus = {"maxwords": 400, "numsents": 10**6}
    settings = {
        "stages": [dict(name="pcfg", mode="pcfg"), *stages],
        "corpusfmt": "bracket",
        "traincorpus": {"path": str(rooted(data.train, folder / "train")), **corpus},
        "testcorpus": {
            "path": str(rooted(data.test, folder / "test")),
            **corpus,
            "skiptrain": False,
        },
        "binarization": dict(method="default", factor="right", h=horizontal, v=vertical),
        "evalparam": None,
        "postagging": None,
        "verbosity": 1,
        "numproc": 1,
    }
    (folder / f"{name}.prm").write_text(",\n".join(f"{k}={v!r}" for k, v in settings.items()))
    checked([program, "runexp", f"{name}.prm"], one_core=True, cwd=folder)
    with open(folder / name / "stats.tsv") as file:
        seconds = sum(float(each["elapsedtime"]) for each in csv.DictReader(file, delimiter="\t"))
    parses = folder / name / f"{settings['stages'][-1]['name']}.mrg"
    return treebank.score(data.gold, parses), len(data.gold) / seconds


def same_as_evalb(evalb, gold, test, params):
    theirs = checked([evalb, "-p", params, "-e", 10**6, gold, test]).output
    mine = checked(ours("treebank", "score", gold, test, "--params", params)).output
    assert theirs[theirs.index("=== Summary") :] == mine, (gold, test)


def accuracy(data, folder, options):
    heading(
        data.name,
        "Gold tags",
        "Plain words",
        "Sentences a second",
        "disco-dop",
        "Its speed",
        "Times faster",
    )
    gold = folder / "gold"
    treebank.write(treebank.read(data.test, clean=False), gold)
    for name, model, shape, peer in (
        ("`pcfg`, v=1 h=1", "pcfg", {"vertical": 1, "horizontal": 1}, (1, 1)),
        ("`pcfg` (v=2 h=2)", "pcfg", {}, (2, 2)),
        ("`pcfg`, v=2 h=1", "pcfg", {"horizontal": 1}, None),
        ("`pmpg` (v=2 h=1)", "pmpg", {}, (1, 1, DOUBLE_DOP)),
    ):
        parser = treebank.train(data.train, model, **shape)
        speed, theirs = data.speed(parser), ["", "", ""]
        if peer and options.disco_dop:
            score, pace = disco_dop(options.disco_dop, data, folder, *peer)
            theirs = [figures(score), f"{pace:.1f}", f"{speed / pace:.0f}"]
        row(
            name,
            *(figures(data.score(parser, words)) for words in (False, True)),
            f"{speed:.0f}",
            *theirs,
        )
        for words in ("trees", "words") if options.evalb else ():
            treebank.write(parser.parse_all(data.gold, input=words, jobs=2), folder / "parsed")
            for params in options.evalb.parent.glob("*.prm"):
                same_as_evalb(options.evalb, gold, folder / "parsed", params)


def commands(data, folder):
    heading("Command", "`pcfg`", "`pmpg`")
    one, many, large = folder / "one.txt", folder / "many.mrg", data.tenfold(folder)
    one.write_text(" ".join(data.gold[0].words))
    treebank.write(data.gold * 20, many)

    def both(arguments):
        return side_by_side(*(ours("treebank", *arguments(m)) for m in ("pcfg", "pmpg")))

    row(
        "`train`, ten times the trees",
        *both(lambda m: ["train", large, "--model", m, "-o", folder / m]),
    )
    row("`train`", *both(lambda m: ["train", data.train, "--model", m, "-o", folder / m]))
    row("`parse`, one sentence", *both(lambda m: ["parse", folder / m, one]))
    alone, pair = (both(lambda m, n=n: ["parse", folder / m, many, "--jobs", n]) for n in (1, 2))
    assert [each.output for each in alone] == [each.output for each in pair]
    row(f"`parse`, {20 * len(data.gold):,} sentences", *alone)
    row(
        "The same, `--jobs 2`",
        *(f"{b}: {a.seconds / b.seconds:.2f} times" for a, b in zip(alone, pair, strict=True)),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="folders with train.*, dev.* and test.*")
    parser.add_argument("--disco-dop", type=Path, help="the discodop program")
    parser.add_argument("--evalb", type=Path, help="the evalb program, beside its .prm files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for each in options.data:
            accuracy(Data(each), Path(folder), options)
        commands(Data(options.data[0]), Path(folder))


if __name__ == "__main__":
    main()
