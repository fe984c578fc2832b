"""Local threads and processes."""

import multiprocessing
import os
import signal

import pytest

from gramarye.base.workers import Workers
from tests.samples import EXAMPLES


@pytest.mark.parametrize("options", [{}, {"jobs": 2}, {"jobs": 2, "threads": True}], ids=str)
def test_results_come_in_order_or_with_their_tasks(options):
    with Workers(**options) as workers:
        assert list(workers.map(abs, range(0, -600, -1))) == list(range(600))
        assert dict(workers.finished(abs, [-1, -2, -3])) == {-1: 1, -2: 2, -3: 3}


def test_a_killed_worker_is_one_line_and_unknown(cli, tmp_path, monkeypatch):
    wait = Workers._wait

    def kill_one_and_wait(self, pending):
        monkeypatch.undo()
        os.kill(self._pool._processes.copy().popitem()[0], signal.SIGKILL)
        return wait(self, pending)

    before = set(multiprocessing.active_children())
    monkeypatch.setattr(Workers, "_wait", kill_one_and_wait)
    result = cli("experiment", EXAMPLES / "paper.cg", "-o", tmp_path, "--jobs", 2)
    assert (result.code, result.err.count("\n")) == (3, 1)
    assert "a worker process died" in result.err and "--jobs" in result.err
    assert set(multiprocessing.active_children()) <= before
