"""The shell examples of the docs and of --help. pytest runs the Python ones as doctests."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from gramarye.cli.app import app
from tests.samples import EXAMPLES

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script(page):
    """A page's shell blocks, less those that install or test, which .ci/run does."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return "".join(block for block in blocks if ".venv/bin/p" not in block)


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda p: p.name)
def test_shell_examples(page, clone):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-e", "-o", "pipefail", "-c", script(page).replace(".venv/bin/", "")]
    with open(clone / "log", "w") as log:
        options = {"stdout": log, "stderr": log, "env": os.environ | {"PATH": path}}
        process = subprocess.Popen(command, start_new_session=True, **options)
        try:
            assert process.wait() == 0, (clone / "log").read_text()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_every_command_has_an_example_that_runs(cli, clone):
    shutil.copytree(EXAMPLES / "harbour", clone, dirs_exist_ok=True)
    shutil.copy("test.mrg", "parsed.mrg")
    for command in commands(get_command(app)):
        typed, _, example = command.help.split("Example: ")[1].rpartition(" | ")
        stdin = shlex.split(typed)[1] if typed else "n\n" * 50
        result = cli(*shlex.split(example)[1:], stdin=stdin)
        assert result.code == (command.name == "compare"), (example, result.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    for name in re.findall(r"`(\w+/[\w/]+\.py)`", text):
        assert (ROOT / name).exists() or (ROOT / "gramarye" / name).exists()
