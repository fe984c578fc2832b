"""Typed learning beside Ganak, CaDiCaL and RC2, with every answer checked against theirs."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import api, heading, ours, peer, row, side_by_side

PAPER = Path(__file__).parent.parent / "examples" / "paper.typed"


def against_peers(data, language, repeats):
    corpus, everything = data / f"{language}.typed", data / f"{language}-all.typed"
    for task, name, path, commands in (
        ("count", "Ganak", corpus, {"count": "count"}),
        ("forced", "CaDiCaL", corpus, {"learn": "forced", "explain": "forced"}),
        ("drop", "RC2", everything, {"explain --repair": "drop"}),
    ):
        own = [ours(*command.split(), path, "--json") for command in commands]
        theirs, *runs = side_by_side(peer("typed_cnf", task, path), *own, repeats=repeats)
        for (command, key), mine in zip(commands.items(), runs, strict=True):
            answer = json.loads(mine.output)[key]
            assert str(len(answer) if key == "drop" else answer) == theirs.output.strip()
            ratio = f"{theirs.seconds / mine.seconds:.1f}"
            row(f"`{command} {path.name}`", mine, f"{name}: {theirs.seconds:.2f} s", ratio)


def copies(path, folder):
    """Ten copies of a corpus, each with its own vocabulary."""
    lines = path.read_text("utf-8").splitlines()
    renamed = (
        " ".join(f"c{n}{token}" for token in line.split()) for n in range(10) for line in lines
    )
    (folder / path.name).write_text("\n".join(renamed), "utf-8")
    return folder / path.name


def scaling(data, folder, repeats):
    heading("Work", "The paper's two sentences", "English", "Ten times English", "Growth")
    plain, everything = (
        (PAPER, p, copies(p, folder)) for p in (data / "en.typed", data / "en-all.typed")
    )
    for work, paths in (
        ("learn", plain),
        ("count", plain),
        ("explain", plain),
        ("list --limit 1", plain),
        ("list --limit 1 --most-general", plain),
        ("learn --repair", everything),
        (".hypothesis().lexicon", plain),
        (".count()", plain),
        (".explain()", plain),
    ):
        commands = [
            api(f"gramarye.learn(Path({str(p)!r})){work}")
            if work[0] == "."
            else ours(*work.split(), p)
            for p in paths
        ]
        runs = side_by_side(*commands, repeats=repeats)
        label = f"`learn(path){work}`" if work[0] == "." else f"`{work}`"
        row(label, *runs, f"{runs[2].seconds / runs[1].seconds:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with en.typed, en-all.typed, de.typed, …")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    heading("Command", "gramarye", "Peer", "Times faster")
    for language in "en", "de", "it":
        against_peers(options.data, language, options.repeats)
    with tempfile.TemporaryDirectory() as folder:
        scaling(options.data, Path(folder), options.repeats)


if __name__ == "__main__":
    main()
