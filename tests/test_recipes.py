"""The recipes of docs/architecture.md, followed in a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.samples import EXAMPLES
from tests.tree_samples import DEV, TRAIN

ROOT = EXAMPLES.parent
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
#: For each registry: the import that it needs, the line that opens it, and the page's entry.
REGISTRIES = {
    "solver/registry.py": (
        "",
        '"rigid": {',
        '"plain": "gramarye.solver.rigid.plain_engine:RigidPlain",',
    ),
    "treebank/registry.py": ("from gramarye.treebank.flat import Flat", "...] = (", "Flat,"),
    "grael/agents/registry.py": (
        "from gramarye.grael.agents.pooling import PoolingAgents",
        "[Species]] = {",
        '"pooling": PoolingAgents,',
    ),
    "exchange/formats/__init__.py": (
        "from gramarye.exchange.formats import signed",
        "Format] = {",
        '"signed": signed.FORMAT,',
    ),
}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command of the copy, which has every recipe's part."""
    folder = tmp_path_factory.mktemp("recipes")
    shutil.copytree(ROOT / "gramarye", folder / "gramarye")
    for path, code in re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        (folder / path).write_text(code)
    for name, (imported, opening, entry) in REGISTRIES.items():
        assert f"`{name}`" in PAGE and f"`{entry}`" in PAGE
        path = folder / "gramarye" / name
        path.write_text(f"{imported}\n{path.read_text().replace(opening, opening + entry)}")

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "gramarye", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(folder)}
        done = subprocess.run(
            command, input=stdin, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_an_engine(extended):
    found = json.loads(extended("count", EXAMPLES / "paper.txt", "--engine", "plain", "--json"))
    assert (found["count"], found["method"]["algorithms"]) == ("66", ["depth-first search"])


def test_a_parser(extended):
    extended("treebank", "train", TRAIN, "--model", "flat", "-o", "flat.model")
    assert extended("treebank", "parse", "flat.model", stdin="a b") == "(ROOT (S (X a) (X b)))\n"


def test_a_kind_of_agent(extended):
    options = "--model", "pooling", "--agents", 4, "--life", 1, "--games", 10, "--jobs", 1
    shown = extended("grael", "optimize", TRAIN, "--validation", DEV, "-o", "pool.model", *options)
    assert re.search("had [1-9][0-9]* children", shown), shown


def test_a_format(extended):
    converted = extended("convert", "-", "--from", "signed", "--to", "plain", stdin="+ a b\n- b a")
    assert converted == "a b\n*b a\n"
