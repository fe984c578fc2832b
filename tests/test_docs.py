"""The shell examples of the docs, and their links. pytest runs the Python ones as doctests.

A ``text`` block right after a ``sh`` block is the first lines, or all, of what that one prints on
standard output. In it, … stands for any text.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import EXAMPLES

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
#: The commands that install or test, which .ci/run does.
SETUP = re.compile(r"(?:python3 -m venv|\.venv/bin/p)[^&\n]*(?:&& )?")


def examples(page):
    """Each shell block of a page, with the output that the page shows for it, if any."""
    found = EXAMPLE.findall(page.read_text("utf-8"))
    blocks = [(SETUP.sub("", block).replace(".venv/bin/", ""), shown) for block, shown in found]
    return [(block, shown) for block, shown in blocks if block.strip()]


def shows(shown, printed):
    def trimmed(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines())

    pattern = ".*".join(re.escape(piece.strip()) for piece in trimmed(shown).split("…"))
    return re.fullmatch(pattern + r"(\n.*)?", trimmed(printed), re.DOTALL) is not None


def run(script, folder):
    """Run a script, and then end whatever it left in the background."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stderr=log,
            start_new_session=True,
        )
        try:
            assert process.wait() == 0, (folder / "log").read_text()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_shell_examples_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    blocks = examples(page)
    run("".join(f"exec >printed-{n}\n{block}" for n, (block, _) in enumerate(blocks)), tmp_path)
    for number, (block, shown) in enumerate(blocks):
        printed = (tmp_path / f"printed-{number}").read_text("utf-8")
        assert not shown or shows(shown, printed), f"{block}prints\n{printed}"


def test_the_comparison_of_outputs_can_fail():
    assert examples(ROOT / "README.md")[0][1]
    assert shows("a\n…\nd\n", "a\nb\nc \nd\n")
    assert not shows("a\n…\nd\n", "a\nb\nde\n") and not shows("a\nb\n", "a\nc\n")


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
