"""The shell's redirections, saved answers, and failures outside any command."""

import os
import subprocess
import sys
import time

import pytest

from gramarye import Corpus, Lexicon, Unknown
from gramarye.cli import exits
from gramarye.cli.terminal import with_flags
from tests.samples import EXAMPLES

CORPUS = EXAMPLES / "paper.typed"


def gramarye(*arguments, **options):
    command = [sys.executable, "-m", "gramarye", *map(str, arguments)]
    return subprocess.run(command, text=True, **{"stderr": subprocess.PIPE, **options})


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "-"])
def test_an_output_to_a_redirected_stream_appends(file, name):
    log = file("# earlier\n", "log")
    with log.open("a") as stream:
        assert gramarye("learn", CORPUS, "-o", name, stdout=stream, stderr=stream).returncode == 0
    assert log.read_text().startswith("# earlier\n") and Lexicon.read(log).accepts("John runs")


def test_standard_output_is_an_output_like_any_other(file):
    corpus, log = file(CORPUS.read_text()), file("earlier", "log")
    for arguments, printed in ([], corpus), (["-o", "/dev/stdout"], corpus), (["-o", log], log):
        with printed.open("a") as stream:
            assert gramarye("learn", corpus, *arguments, stdout=stream).returncode == 2
    assert (corpus.read_text(), log.read_text()) == (CORPUS.read_text(), "earlier")


def test_a_device_takes_any_number_of_outputs(cli):
    outputs = "-o", os.devnull, "--save", os.devnull
    assert (
        cli("ask", EXAMPLES / "paper.txt", "--max-length", 4, *outputs, stdin="n\n" * 50).code == 0
    )


def test_two_inputs_cannot_both_be_standard_input(cli):
    result = cli("compare", "-", "-", stdin="a := S")
    assert result.code == 2 and "standard input" in result.err


@pytest.mark.parametrize(
    ("corpus", "options"), [("John runs\na man runs fast", []), ("ab\ncdbe", ["--chars"])]
)
def test_ask_goes_on_from_the_saved_answers(cli, file, tmp_path, corpus, options):
    def ask(name, answers):
        arguments = file(corpus), "--max-length", 5, "--save", tmp_path / name, *options
        return cli("ask", *arguments, stdin=answers)

    at_once = ask("whole", "n\n" * 50)
    assert at_once.code == 0 and ask("parts", "n\n").code == 3
    with open(tmp_path / "parts", "a") as saved:
        saved.write("# my remark")
    resumed = ask("parts", "n\n" * 50)
    assert resumed.code == 0 and resumed.err.count("[y/n]") == at_once.err.count("[y/n]") - 1
    assert Corpus.read(tmp_path / "parts") == Corpus.read(tmp_path / "whole")
    assert "# my remark\n" in (tmp_path / "parts").read_text()
    assert ask("parts", "").code == 0


def test_ask_leaves_alone_a_file_that_is_not_its_answers(cli, file):
    other = file("my shopping list", "notes")
    result = cli("ask", EXAMPLES / "paper.txt", "--save", other, stdin="n\n" * 50)
    assert (result.code, other.read_text()) == (2, "my shopping list")


def test_a_broken_installation_does_not_exit_with_1(file, tmp_path):
    file("raise ImportError('broken')", "typer.py")
    path = os.pathsep.join([str(tmp_path), str(EXAMPLES.parent)])
    done = gramarye("check", EXAMPLES / "paper.cg", env=os.environ | {"PYTHONPATH": path})
    assert (done.returncode, done.stderr.count("\n")) == (70, 1) and "broken" in done.stderr


def test_help_into_a_closed_pipe_does_not_exit_with_1():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        done = gramarye("--help", stdout=pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.filterwarnings("error")
def test_the_alarm_is_not_lost_in_a_finaliser(monkeypatch):
    class Slow:
        def __del__(self):
            time.sleep(60)

    monkeypatch.setattr(exits, "_GRACE_SECONDS", 0.1)
    with pytest.raises(Unknown), exits.alarm(0):
        Slow()
        time.sleep(60)


def test_users_text_is_not_made_into_flags():
    message = 'the word "`k`" needs `k`\n    a `k` b'
    assert with_flags(message) == 'the word "`k`" needs --k\n    a `k` b'
