"""Latent grammars, alone and as a society, beside the Berkeley parser."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from harness import checked, heading, ours, row, spread
from treebanks import Data, figures, rooted

from gramarye import grael, treebank
from gramarye.treebank.latent.parser import Latent


class Berkeley:
    def __init__(self, jar, data, folder):
        self.jar, self.data, self.folder = jar, data, folder / data.name
        self.folder.mkdir(parents=True, exist_ok=True)

    def train(self, seed, path):
        trees = rooted(self.data.train, self.folder / "train")
        trainer = "java", "-cp", self.jar, "edu.berkeley.nlp.PCFGLA.GrammarTrainer"
        options = "-treebank", "SINGLEFILE", "-SMcycles", 4, "-randSeed", seed
        return checked([*trainer, "-path", trees, "-out", path, *options], one_core=True)

    def grammar(self, seed):
        if not (path := self.folder / f"seed{seed}.gr").exists():
            self.train(seed, path)
        return path

    def product(self, size):
        for n in range(size):
            (self.folder / f"product.{n}").write_bytes(self.grammar(n + 1).read_bytes())
        return self.folder / "product", "-nGrammars", size

    def parse(self, grammar, trees, words=False):
        lines = (
            " ".join(t.words)
            if words
            else "".join(f"{w}\t{p}\n" for w, p in zip(t.words, t.tags, strict=True))
            for t in trees
        )
        (given := self.folder / "input").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        command = (
            "java",
            "-Dfile.encoding=UTF-8",
            "-jar",
            self.jar,
            "-inputFile",
            given,
            "-gr",
            *grammar,
        )
        return checked([*command, *["-useGoldPOS"] * (not words)], one_core=True)

    def score(self, *grammar, words=False):
        lines = self.parse(grammar, self.data.gold, words).output.splitlines()
        return treebank.score(self.data.gold, [line for line in lines if line.startswith("(")])

    def speed(self):
        """Sentences a second, less the time to start and load."""
        many, one = (
            self.parse([self.grammar(1)], t) for t in (self.data.gold * 4, self.data.gold[:1])
        )
        return 4 * len(self.data.gold) / (many.seconds - one.seconds)


def scored(name, data, parsers):
    scores = [[data.score(parser, words) for parser in parsers] for words in (False, True)]
    row(name, *(figures(*each) for each in scores))
    return scores[0]


def accuracy(data, berkeley, options):
    """Berkeley's rows if it is given, and else gramarye's."""
    heading(data.name, "Gold tags", "Plain words")
    seeds = range(options.seeds)
    if berkeley:
        singles = [
            [berkeley.score(berkeley.grammar(s + 1), words=w) for s in seeds] for w in (0, 1)
        ]
        row("Berkeley", *(figures(*scores) for scores in singles))
        product = berkeley.product(options.product)
        row(
            f"Berkeley, product of {options.product}",
            *(figures(berkeley.score(*product, words=w)) for w in (0, 1)),
        )
        return
    societies = [grael.optimize(data.train, data.dev, seed=seed, jobs=2) for seed in seeds]
    direct = scored("One latent grammar", data, [each.parsers["baseline"] for each in societies])
    scored("The fittest agent", data, [each.parsers["fittest"] for each in societies])
    evolved = scored("The society", data, [each.parser for each in societies])
    plain = [
        grael.optimize(data.train, data.dev, seed=seed, jobs=2, rounds=0, overlap=1).parsers[
            "committee"
        ]
        for seed in seeds
    ]
    scored(f"Plain product of {len(plain[0].annotations)}", data, plain)
    scored(
        f"Plain product of {options.product}",
        data,
        [Latent(p.pcfg, p.annotations[: options.product]) for p in plain],
    )
    gaps = [treebank.bootstrap(*pair) for pair in zip(evolved, direct, strict=True)]
    print(
        f"\nThe society gains {spread(g.f1 for g in gaps)}, p at most {max(g.p for g in gaps):.4f}."
    )
    print("It halted in rounds", [each.halted for each in societies])


def speed(data, berkeley, folder):
    heading(f"{data.name}, one core", "gramarye", "Berkeley", "Times faster")
    model = folder / "model"
    train = ours("treebank", "train", data.train, "--model", "latent", "-o", model)
    checked(train)  # Compiles the kernels, if this is their first use.
    mine, single = checked(train, one_core=True), treebank.load(model)
    society = checked(
        ours("grael", "optimize", data.train, "--validation", data.dev, "-o", model, "--jobs", 2)
    )
    theirs, pace = (
        (berkeley.train(1, folder / "timed.gr"), berkeley.speed()) if berkeley else ("", np.nan)
    )
    row("Training one grammar", mine, theirs, theirs and f"{theirs.seconds / mine.seconds:.0f}")
    for name, parser in (("one grammar", single), ("the committee", treebank.load(model))):
        own = data.speed(parser)
        row(f"Sentences a second, {name}", f"{own:.0f}", f"{pace:.0f}", f"{own / pace:.1f}")
    row("Training the default society, two cores", society, "", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["accuracy", "speed", "tenfold"])
    parser.add_argument("data", type=Path, help="a folder with train.*, dev.* and test.*")
    parser.add_argument("--berkeley", type=Path, help="BerkeleyParser-1.7.jar")
    parser.add_argument("--grammars", type=Path, help="a folder that keeps Berkeley's grammars")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--product", type=int, default=8, help="grammars in Berkeley's product")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        data, folder = Data(options.data), Path(name)
        berkeley = options.berkeley and Berkeley(options.berkeley, data, options.grammars or folder)
        if options.part == "accuracy":
            accuracy(data, berkeley, options)
        elif options.part == "speed":
            speed(data, berkeley, folder)
        else:
            large, output = data.tenfold(folder), ("-o", folder / "model")
            heading("Ten times the trees", "Time and memory")
            for cycles in (4, 5):
                train = "treebank", "train", large, "--model", "latent", "--cycles", cycles
                row(f"One grammar, {cycles} cycles", checked(ours(*train, *output), one_core=True))
            society = (
                "grael",
                "optimize",
                large,
                "--validation",
                data.dev,
                "--cycles",
                4,
                "--agents",
                4,
            )
            row("A society of 4, 4 cycles", checked(ours(*society, *output, "--jobs", 2)))


if __name__ == "__main__":
    main()
