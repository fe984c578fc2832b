"""Real schedulers and worker processes, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import LocalCluster

import gramarye
from gramarye import InputError, Unknown, grael, treebank
from gramarye.base import workers
from tests.samples import EXAMPLES
from tests.tree_samples import DEV, TRAIN, trained

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster


def test_parsing_and_sweeps_are_as_local(cluster, tmp_path):
    address, parser = cluster.scheduler_address, trained("latent")
    assert list(treebank.parse(parser, DEV, scheduler=address)) == list(parser.parse_all(DEV))
    options = {"classes": ["typed"], "seeds": 2, "points": 2, "sentences": 5, "rounds": 0}
    there, here = (
        gramarye.experiment(EXAMPLES / "paper.cg", tmp_path / str(n), scheduler=place, **options)
        for n, place in enumerate((address, None))
    )
    assert [row | {"seconds": 0} for row in there] == [row | {"seconds": 0} for row in here]


def test_a_society_is_as_local_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    options = {"agents": 6, "rounds": 2, "games": 20, "cycles": 2, "seed": 3}
    grael.optimize(TRAIN, DEV, tmp_path / "here", **options)
    victims, wait, waits = [cluster.workers[0].pid], workers.Workers._wait, []

    def killing(self, pending):
        waits.append(pending)
        if len(waits) == 8:
            os.kill(victims.pop(), signal.SIGKILL)
        return wait(self, pending)

    monkeypatch.setattr(workers.Workers, "_wait", killing)
    grael.optimize(TRAIN, DEV, tmp_path / "there", scheduler=cluster.scheduler_address, **options)
    assert not victims
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_an_unreachable_scheduler(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("gramarye.base.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        arguments = "--validation", DEV, "-o", tmp_path / "m", "--scheduler", address
        result = cli("grael", "optimize", TRAIN, *arguments)
    assert result.code == 2
    assert f"cannot reach a Dask scheduler at {address}" in result.err


class Processes(ExitStack):
    """Dask's own commands, each with the real gramarye or with a stand-in's source."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.file = folder, folder / "scheduler.json"

    def start(self, arguments, stand_in):
        home = self.folder / f"home-{len(list(self.folder.glob('home-*')))}"
        home.mkdir()
        if stand_in is not None:
            (home / "gramarye.py").write_text(stand_in)
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        process = self.enter_context(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process

    def scheduler(self, stand_in=None):
        process = self.start(["scheduler", "--port", "0", "--scheduler-file", self.file], stand_in)
        while not self.file.exists() or not self.file.read_text().endswith("}"):
            assert process.poll() is None
            time.sleep(0.05)
        self.address = json.loads(self.file.read_text())["address"]
        return process

    def worker(self, stand_in=None):
        return self.start(["worker", self.address, "--no-nanny", "--nthreads", "1"], stand_in)


@pytest.fixture
def dask(tmp_path):
    with Processes(tmp_path) as processes:
        yield processes


MISSING, OLD = "raise ModuleNotFoundError('no module gramarye')", "__version__ = '0.0.1'"


@pytest.mark.parametrize(
    ("stand_in", "cause"), [(MISSING, "no working gramarye"), (OLD, "gramarye 0.0.1")]
)
@pytest.mark.parametrize("who", ["scheduler", "worker"])
def test_a_process_without_this_gramarye_is_named(cli, dask, tmp_path, who, stand_in, cause):
    dask.scheduler(stand_in if who == "scheduler" else None)
    if who == "worker":
        dask.worker(stand_in)
    arguments = EXAMPLES / "paper.cg", "-o", tmp_path / "curves", "--scheduler", dask.address
    result = cli("experiment", *arguments)
    assert result.code == 2 and result.err.count("\n") == 1
    assert f"the Dask {who}" in result.err and f"has {cause}" in result.err


def test_a_worker_that_joins_later_is_checked_too(dask):
    dask.scheduler()
    dask.worker()
    with workers.Workers(scheduler=dask.address) as pool:
        dask.worker(OLD)
        with pytest.raises(InputError, match=r"has gramarye 0\.0\.1"):
            list(pool.map(time.sleep, [60]))


@pytest.mark.parametrize(
    ("victim", "error", "cause"),
    [("worker", Unknown, "the last worker"), ("scheduler", InputError, "lost the Dask scheduler")],
)
def test_the_death_of_the_cluster_ends_the_wait(dask, monkeypatch, victim, error, cause):
    monkeypatch.setattr("gramarye.base.cluster._RESTART_SECONDS", 0.2)
    processes = {"scheduler": dask.scheduler(), "worker": dask.worker()}
    with pytest.raises(error, match=cause), workers.Workers(scheduler=dask.address) as pool:
        results = pool.map(time.sleep, [0, 60])
        next(results)
        processes[victim].kill()
        next(results)
