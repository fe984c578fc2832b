"""A real scheduler with two worker processes, all on loopback."""

import os
import signal
import socket

import pytest
from distributed import LocalCluster

import gramarye
from gramarye import grael, treebank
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
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        arguments = "--validation", DEV, "-o", tmp_path / "m", "--scheduler", address
        result = cli("grael", "optimize", TRAIN, *arguments)
    assert result.code == 2
    assert f"cannot reach a Dask scheduler at {address}" in result.err
