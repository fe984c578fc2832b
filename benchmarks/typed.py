"""Typed learning beside Ganak, CaDiCaL and RC2, with every answer checked against theirs."""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

from harness import api, checked, heading, ours, peer, row, side_by_side

PAPER = Path(__file__).parent.parent / "examples" / "paper.typed"
PARTS = ["peers", "fewest", "scaling"]
#: The seconds that Z3's own MaxSAT is given.
PATIENCE = 30


def size(run, key):
    answer = json.loads(run.output)[key]
    return str(len(answer) if key == "drop" else answer)


def beside(name, theirs, command, key, path, repeats):
    """A row for one of our commands and a peer's. Start-up is the time for two sentences."""
    runs = [(ours(*command.split(), p, "--json"), theirs(p)) for p in (path, PAPER)]
    mine, other, my_start, other_start = side_by_side(*runs[0], *runs[1], repeats=repeats)
    label = f"`{command} {path.name}`"
    if other.output.strip() == "unknown":
        return row(label, mine, f"{name}: no answer in {PATIENCE} s", "", "")
    assert size(mine, key) == other.output.strip()
    net = (other.seconds - other_start.seconds) / (mine.seconds - my_start.seconds)
    ratios = f"{other.seconds / mine.seconds:.1f}", f"{net:.1f}"
    return row(label, mine, f"{name}: {other.seconds:.2f} s", *ratios)


def against_peers(data, language, repeats):
    corpus, everything = data / f"{language}.typed", data / f"{language}-all.typed"
    for name, task, command, key, path in (
        ("Ganak", "count", "count", "count", corpus),
        ("CaDiCaL", "forced", "learn", "forced", corpus),
        ("CaDiCaL", "forced", "explain", "forced", corpus),
        ("RC2", "drop", "explain --repair", "drop", everything),
    ):
        beside(name, partial(peer, "typed_cnf", task), command, key, path, repeats)

    def optimise(path):
        return peer("typed_optimize", path, PATIENCE)

    beside("Z3's Optimize", optimise, "explain --repair", "drop", everything, 1)


def fewest_entries(data, language, folder):
    """The minimum for a whole bank. One run each, since RC2's is long."""
    bank = folder / f"{language}-train.typed"
    convert = "convert", data / f"{language}-train.conll", "--from", "pmb", "--to", "typed"
    checked(ours(*convert, "--lower", "-o", bank))
    beside("RC2", partial(peer, "typed_cnf", "fewest"), "learn --k any --best", "value", bank, 1)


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
        ("export --to latex", plain),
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
    parser.add_argument(
        "data", type=Path, help="a folder with en.typed, en-all.typed, en-train.conll, de.typed, …"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--languages", nargs="*", default=["en", "de", "it"])
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    heading("Command", "gramarye", "Peer", "Times faster", "Start-up aside")
    with tempfile.TemporaryDirectory() as folder:
        for language in options.languages:
            if "peers" in options.parts:
                against_peers(options.data, language, options.repeats)
            if "fewest" in options.parts:
                fewest_entries(options.data, language, Path(folder))
        if "scaling" in options.parts:
            scaling(options.data, Path(folder), options.repeats)


if __name__ == "__main__":
    main()
