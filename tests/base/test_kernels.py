"""For the cache, each run is a process of its own, over a small package with one kernel."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from numba.extending import overload

import gramarye
from gramarye.base.deadline import time_limit
from gramarye.base.errors import Unknown
from gramarye.base.kernels import kernel

KERNEL = """
from gramarye.base.kernels import kernel
from sample.relay import STEP

@kernel
def stepped(number):
    return number + STEP
"""
REPORT = "from sample.code import stepped; print(stepped(1), len(stepped.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "sample"
    folder.mkdir()
    (folder / "__init__.py").write_text("")
    (folder / "constants.py").write_text("STEP = 1")
    (folder / "relay.py").write_text("from .constants import STEP")
    (folder / "code.py").write_text(KERNEL)
    return folder


def run(package, **variables):
    """The kernel's result, and whether it came from the cache."""
    path = os.pathsep.join([str(package.parent), str(Path(gramarye.__file__).parent.parent)])
    environment = os.environ | {"PYTHONPATH": path, "NUMBA_CACHE_DIR": "", **variables}
    done = subprocess.run(
        [sys.executable, "-B", "-c", REPORT], env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    result, hits = map(int, done.stdout.split())
    return result, bool(hits)


def test_a_change_to_an_imported_file_compiles_again(package):
    assert [run(package), run(package)] == [(2, False), (2, True)]
    (package / "constants.py").write_text("STEP = 5")
    assert run(package) == (6, False)


def test_a_truncated_cache_is_replaced(package):
    run(package)
    for pattern in ("*.nbc", "*.nbi"):
        (path,) = (package / "__pycache__").glob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert run(package) == (2, False)
    assert run(package) == (2, True)


def test_no_folder_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.write_text("a file, so that no folder can be made here or below")
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (2, False)


def test_compiling_keeps_to_a_time_limit():
    release = threading.Event()

    def slow():
        pass

    @overload(slow)
    def _():
        release.wait(60)
        return lambda: 1

    waiting = kernel(lambda: slow())
    try:
        with pytest.raises(Unknown), time_limit(0.2):
            waiting()
    finally:
        release.set()
    assert waiting() == 1
