"""Every command and its Python call, on a small input, a usual one and one ten times larger."""

import argparse
import re
import shlex
import tempfile
from pathlib import Path

from harness import api, heading, ours, row, side_by_side
from treebanks import Data

import gramarye
from gramarye import treebank

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SOCIETY = (
    "--agents 4 --rounds 1 --games 50 --jobs 2 -o {out}",
    "agents=4, rounds=1, games=50, jobs=2",
)

#: A command and the same in Python, over the names that ``inputs`` gives.
WORK = [
    ("learn {typed}", "learn({typed}).hypothesis().lexicon"),
    ("learn {plain}", "learn({plain}).hypothesis().lexicon"),
    ("learn --repair {mixed}", "learn({mixed}, repair=True).hypothesis().lexicon"),
    ("list --limit 10 {typed}", "learn({typed}).hypotheses(limit=10)"),
    ("count {typed}", "learn({typed}).count()"),
    ("explain {typed}", "learn({typed}).explain()"),
    ("export --to smtlib {typed}", "learn({typed}).export('smtlib')"),
    ("export --to dimacs {typed}", "learn({typed}).export('dimacs')"),
    ("export --to latex {typed}", "learn({typed}).export('latex')"),
    ("trace {typed}", "trace(gramarye.learn({typed}))"),
    ("parse {lexicon} {typed}", "parse({lexicon}, {typed})"),
    ("generate --sample 100 {lexicon}", "generate({lexicon}, sample=100)"),
    ("check {lexicon}", "check({lexicon})"),
    ("automaton {lexicon}", "unparse({lexicon})"),
    ("compare {target} {target}", "compare({target}, {target})"),
    ("teach --typed --max-length 5 {target}", "teach({target}, typed=True, max_length=5)"),
    (
        "experiment --seeds 1 --points 4 --jobs 1 {typed} -o {fresh}",
        "experiment({typed}, {fresh}, seeds=1, points=4)",
    ),
    # With no answers to read, both end at the first question.
    ("ask --max-length 5 {sample}", "ask({sample}, lambda _: exit(), max_length=5)"),
    ("convert --from pmb --to typed {conll}", "convert({conll}, 'pmb', 'typed')"),
    ("convert --from lexicon --to nltk {lexicon}", "convert({lexicon}, 'lexicon', 'nltk')"),
    ("convert --from cfg --to lexicon {cfg}", "convert({cfg}, 'cfg', 'lexicon')"),
    ("treebank train {trees} -o {out}", "treebank.train({trees}).save({out})"),
    ("treebank parse {model} {trees}", "treebank.parse({model}, {trees})"),
    ("treebank score {trees} {trees}", "treebank.score({trees}, {trees})"),
    ("treebank inspect {latent}", "treebank.inspect({latent})"),
    ("grael worst-case {trees} {dev}", "grael.worst_case({trees}, {dev})"),
    *(
        (
            f"grael {s} {{trees}} --validation {{dev}} {SOCIETY[0]}",
            f"grael.{s}({{trees}}, {{dev}}, {{out}}, {SOCIETY[1]})",
        )
        for s in ("optimize", "discover")
    ),
    (f"grael induce {{trees}} {SOCIETY[0]}", f"grael.induce({{trees}}, {{out}}, {SOCIETY[1]})"),
    (
        "grael tables {trees} --validation {dev} --test {dev} --only 3 "
        + SOCIETY[0].replace("out", "fresh"),
        f"grael.tables({{trees}}, {{dev}}, {{dev}}, {{fresh}}, only=[3], {SOCIETY[1]})",
    ),
]


def widened(lexicon, copies):
    """So many words for each word."""
    entries = ((word + str(n or ""), category) for word, category in lexicon for n in range(copies))
    return gramarye.Lexicon(entries, lexicon.types)


def inputs(options, size, folder):
    """The files of one size: 0 for small, 1 for usual and 10 for large."""

    def saved(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return folder / name

    def copies(path):
        lines = path.read_text("utf-8").splitlines()
        if not size:
            return lines[:5]
        return (" ".join(f"c{n}{token}" for token in s.split()) for n in range(size) for s in lines)

    files = {"out": folder / "out", "dev": folder / "dev"}
    files["typed"] = saved("typed", copies(options.typed / "de.typed"))
    files["mixed"] = saved("mixed", copies(options.typed / "de-all.typed"))
    lexicon = gramarye.learn(files["typed"]).hypothesis().lexicon
    files["lexicon"] = saved("lexicon.cg", [lexicon])
    files["cfg"] = saved("cfg", [gramarye.convert(lexicon, "lexicon", "cfg")])
    target = gramarye.Lexicon.read(EXAMPLES / ("english.cg" if size else "paper.cg"))
    files["target"] = saved("target.cg", [target := widened(target, size or 1)])
    files["plain"] = saved(
        "plain", gramarye.generate(target, sample=500 * size or 4, max_length=9, seed=77)
    )
    files["sample"] = saved(
        "sample",
        gramarye.generate(target, sample=10 * size or 2, max_length=6, typed=True, seed=78),
    )
    sentences = options.conll.read_text("utf-8").split("\n\n")
    files["conll"] = saved("conll", (f"{each}\n" for each in sentences * size or sentences[:5]))
    data = Data(options.treebank)
    trees = treebank.read(data.train)
    files["trees"] = saved("trees", [t for t in trees if len(t.words) <= 40][: 300 * size or 10])
    saved("dev", treebank.read(data.dev)[: 30 if size else 5])
    for name, model in (("model", "pcfg"), ("latent", "latent")):
        treebank.train(files["trees"], model).save(files.setdefault(name, folder / name))
    return files


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("typed", type=Path, help="a folder with de.typed and de-all.typed")
    parser.add_argument("conll", type=Path, help="a CoNLL file of the Parallel Meaning Bank")
    parser.add_argument("treebank", type=Path, help="a folder with train.*, dev.* and test.*")
    parser.add_argument("--only", default="", help="the commands that start with this")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        sizes = [inputs(options, size, Path(tempfile.mkdtemp(dir=root))) for size in (0, 1, 10)]
        heading(
            "Command",
            "Small",
            "Usual",
            "Ten times",
            "Growth",
            "Python: small",
            "Usual",
            "Ten times",
        )
        for command, call in (each for each in WORK if each[0].startswith(options.only)):
            commands, calls = [], []
            for files in sizes:
                paths = files | {"fresh": tempfile.mkdtemp(dir=root)}
                commands.append(ours(*(part.format(**paths) for part in shlex.split(command))))
                paths["fresh"] = tempfile.mkdtemp(dir=root)
                code = call.format(**{name: f"Path({str(path)!r})" for name, path in paths.items()})
                calls.append(
                    api(f"found = gramarye.{code}; hasattr(found, '__next__') and [*found]")
                )
            runs = side_by_side(
                *commands,
                *calls,
                repeats=1 if "fresh" in command else options.repeats,
                codes=(0, 3) if command.startswith("ask") else (0,),
            )
            name = re.sub(r" (--agents|-o) .*", "", command)
            name = name.format(**{key: key.upper() for key in paths}).strip()
            row(f"`{name}`", *runs[:3], f"{runs[2].seconds / runs[1].seconds:.1f}", *runs[3:])


if __name__ == "__main__":
    main()
