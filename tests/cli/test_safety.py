"""Failures that must leave files whole, and limits that must be cheap to enforce."""

import resource
import subprocess
import sys

import pytest

from tests.samples import EXAMPLES
from tests.tree_samples import TRAIN, trained

WRITERS = [
    ["learn", EXAMPLES / "paper.typed"],
    ["convert", EXAMPLES / "english.cg", "--from", "lexicon", "--to", "cfg"],
    ["treebank", "train", TRAIN],
]


def run(arguments, before="", limit=None):
    code = f"import os, signal; {before}\nfrom gramarye.cli import main; main()"
    return subprocess.run(
        [sys.executable, "-B", "-c", code, *map(str, arguments)],
        capture_output=True,
        text=True,
        preexec_fn=limit and (lambda: resource.setrlimit(limit[0], (limit[1], limit[1]))),
    )


@pytest.mark.parametrize("arguments", WRITERS, ids=lambda arguments: arguments[0])
def test_a_full_disk_ctrl_c_or_a_kill_leaves_the_old_file(file, arguments):
    old = file("old", "output")
    full = run([*arguments, "-o", old], limit=(resource.RLIMIT_FSIZE, 20))
    assert (full.returncode, old.read_text()) == (2, "old")
    assert "cannot write it" in full.stderr
    for name, code in (("SIGINT", 130), ("SIGKILL", -9)):
        assert list(old.parent.iterdir()) == [old]
        done = run(
            [*arguments, "-o", old], f"os.fsync = lambda _: signal.raise_signal(signal.{name})"
        )
        assert (done.returncode, done.stderr, old.read_text()) == (code, "", "old")


@pytest.mark.parametrize(
    ("arguments", "start", "piece", "times"),
    [
        ("learn", "", "word ", 10**5),
        ("learn", "a:", "<", 10**4),
        ("learn", "", "a\n", 2**25 + 1),
        ("check", "a := ", "(", 10**6),
        ("convert --from supertags --to plain", "", "a|b|S ", 10**6),
        ("convert --from auto --to plain", "", "(<T S 0 1> ", 10**6),
        ("convert --from pmb --to plain", "", "a\ta\ta\ta\ts\n", 10**6),
        ("convert --from nltk --to lexicon", ":- S\na => ", "(", 10**6),
        ("treebank train -o {out}", "", "(A ", 10**7),
        ("treebank train -o {out}", "(A", " (B b)", 10**6),
        ("treebank parse {out}", "", "word ", 10**7),
    ],
)
def test_limits_are_refused_within_a_gigabyte(file, tmp_path, arguments, start, piece, times):
    trained("pcfg").save(tmp_path / "model")
    arguments = [part.format(out=tmp_path / "model") for part in arguments.split()]
    done = run([*arguments, file(start + piece * times)], limit=(resource.RLIMIT_AS, 2**30))
    assert done.returncode == 2
    assert "limit" in done.stderr and len(done.stderr) < 1000


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "arguments",
    ["learn", "check", "treebank train -o model"]
    + [
        f"convert --to lexicon --from {name}"
        for name in ("pmb", "auto", "supertags", "nltk", "cfg")
    ],
)
def test_other_encodings_are_named(cli, file, tmp_path, monkeypatch, arguments, encoding):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments.split(), file("the café\n".encode(encoding)))
    assert result.code == 2
    assert "UTF-8" in result.err
