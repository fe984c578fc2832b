"""Running pure tasks on threads, on processes or on a Dask cluster, through one executor."""

import contextvars
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from typing import Self, TypeVar

from gramarye.base import deadline, progress
from gramarye.base.cluster import Cluster
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown, require

T = TypeVar("T")
R = TypeVar("R")

#: How many tasks :meth:`Workers.map` submits ahead of the result that is wanted next.
_AHEAD = 256
_POLL_SECONDS = 1


class Workers(ExitStack):
    """Runs tasks here, on ``jobs`` threads or processes, or on the cluster at ``scheduler``.

    Tasks are pure, so their results do not depend on where they ran or how often. Threads suit
    work in kernels. Leaving the ``with`` block, on Ctrl-C or the deadline too, ends the workers.
    """

    def __init__(
        self, jobs: int = 1, scheduler: str | None = None, *, threads: bool = False
    ) -> None:
        super().__init__()
        require("`jobs`", jobs, 1)
        self.jobs = jobs
        self.scheduler = scheduler
        self.remote = scheduler is not None
        self._threads = threads and not self.remote
        self._pool: futures.Executor | None = None
        self._cluster: Cluster | None = None

    def __enter__(self) -> Self:
        if self.scheduler is not None:
            self._cluster = self.enter_context(closing(Cluster(self.scheduler)))
            self._pool = self._cluster.executor
        elif self.jobs > 1 and self._threads:
            self._pool = futures.ThreadPoolExecutor(self.jobs)
            self.callback(self._pool.shutdown, cancel_futures=True)
            self.enter_context(deadline.shared())
        elif self.jobs > 1:
            # The children ignore Ctrl-C, since this process ends them.
            self._pool = futures.ProcessPoolExecutor(
                self.jobs,
                multiprocessing.get_context("spawn"),
                initializer=signal.signal,
                initargs=(signal.SIGINT, signal.SIG_IGN),
            )
            self.callback(self._pool.shutdown, cancel_futures=True)
            self.callback(_terminate_all_but, set(multiprocessing.active_children()))
        return self

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The result of each task, in order."""
        if self._pool is None:
            yield from map(work, tasks)
            return
        submitted = (self._submit(work, task) for task in tasks)
        pending = deque(islice(submitted, _AHEAD))
        while pending:
            (done,) = self._wait([pending.popleft()])
            result = self._result(done)
            pending.extend(islice(submitted, 1))
            yield result

    def finished(self, work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[tuple[T, R]]:
        """Each task with its result, as it comes."""
        if self._pool is None or (len(tasks) == 1 and not self.remote):
            yield from ((task, work(task)) for task in tasks)
            return
        pending = {self._submit(work, task): task for task in tasks}
        while pending:
            for done in self._wait(pending):
                yield pending.pop(done), self._result(done)

    def _submit(self, work: Callable[[T], R], task: T) -> futures.Future[R]:
        assert self._pool is not None
        if self._threads:
            # A thread keeps to the caller's deadline, but shows no progress of its own.
            context = contextvars.copy_context()
            context.run(progress.running.set, None)
            return self._pool.submit(context.run, work, task)
        with _death_as_unknown():
            return self._pool.submit(work, task)

    def _wait(self, pending: Iterable[futures.Future[R]]) -> set[futures.Future[R]]:
        """The tasks that have finished, once there is one."""
        while True:
            seconds = min(time_left(), _POLL_SECONDS)
            done, _ = futures.wait(pending, seconds, futures.FIRST_COMPLETED)
            if self._cluster:
                self._cluster.check()
            if done:
                return done

    def _result(self, done: futures.Future[R]) -> R:
        if self._cluster:
            return self._cluster.result(done)
        with _death_as_unknown():
            return done.result()


@contextmanager
def _death_as_unknown() -> Iterator[None]:
    try:
        yield
    except futures.BrokenExecutor:
        raise Unknown("a worker process died; if memory ran out, lower `jobs`") from None


def _terminate_all_but(others: set[multiprocessing.process.BaseProcess]) -> None:
    for child in set(multiprocessing.active_children()) - others:
        child.terminate()
