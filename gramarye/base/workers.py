"""Running pure tasks on several cores, or on a Dask cluster, through one executor."""

import contextvars
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any, Self, TypeVar

from gramarye.base import deadline, progress
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, require

T = TypeVar("T")
R = TypeVar("R")

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 5, 30
_AHEAD = 256


class Workers(ExitStack):
    """Runs tasks here, on ``jobs`` threads or processes, or on the cluster at ``scheduler``.

    Tasks are pure, so their results do not depend on where they ran or how often. Threads suit
    work in kernels. Leaving the ``with`` block, on Ctrl-C or the deadline too, ends the workers.
    """

    def __init__(
        self, jobs: int = 1, scheduler: str | None = None, *, threads: bool = False
    ) -> None:
        super().__init__()
        require("jobs", jobs, 1)
        self.jobs, self.scheduler, self.remote = jobs, scheduler, scheduler is not None
        self._threads, self._pool = threads, None
        self._client: Any = None

    def __enter__(self) -> Self:
        pool: Any = None
        if self.scheduler is not None:
            self._client = self.enter_context(closing(_connect(self.scheduler)))
            pool = self._client.get_executor(pure=False)
        elif self.jobs > 1 and self._threads:
            pool = futures.ThreadPoolExecutor(self.jobs)
            self.callback(pool.shutdown, cancel_futures=True)
            self.enter_context(deadline.shared())
        elif self.jobs > 1:
            context, deaf = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
            pool = futures.ProcessPoolExecutor(self.jobs, context, signal.signal, deaf)
            self.callback(pool.shutdown, cancel_futures=True)
            self.callback(_terminate, set(multiprocessing.active_children()))
        self._pool = pool
        return self

    def _submit(self, work: Callable[[T], R], task: T) -> futures.Future[R]:
        assert self._pool is not None
        if self._threads and not self.remote:
            context = contextvars.copy_context()
            context.run(progress.running.set, None)
            return self._pool.submit(context.run, work, task)
        return self._pool.submit(work, task)

    def _wait(self, pending: Iterable[futures.Future[R]]) -> set[futures.Future[R]]:
        while True:
            done, _ = futures.wait(pending, min(time_left(), 1), futures.FIRST_COMPLETED)
            lost = self.remote and self._client.status != "running"
            if lost or any(future.cancelled() for future in done):
                raise InputError(f"lost the Dask scheduler at {self.scheduler}")
            if done:
                return done

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The result of each task, in order."""
        if self._pool is None:
            yield from map(work, tasks)
            return
        submitted = (self._submit(work, task) for task in tasks)
        pending = deque(islice(submitted, _AHEAD))
        while pending:
            result = self._wait([pending.popleft()]).pop().result()
            pending.extend(islice(submitted, 1))
            yield result

    def finished(self, work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[tuple[T, R]]:
        """Each task with its result, as it comes."""
        if self._pool is None or (len(tasks) == 1 and not self.remote):
            yield from ((task, work(task)) for task in tasks)
            return
        pending = {self._submit(work, task): task for task in tasks}
        while pending:
            yield from ((pending.pop(done), done.result()) for done in self._wait(pending))


def _terminate(others: set[multiprocessing.process.BaseProcess]) -> None:
    for child in set(multiprocessing.active_children()) - others:
        child.terminate()


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install gramarye with its extra, cluster"
        ) from None
    try:
        seconds = min(_CONNECT_SECONDS, time_left())
        client = distributed.Client(address, timeout=seconds, set_as_default=False)
    except (OSError, ValueError):
        cause = f"cannot reach a Dask scheduler at {address}; start one with: dask scheduler"
        raise InputError(cause) from None
    try:
        client.wait_for_workers(1, min(_FIRST_WORKER_SECONDS, time_left()))
    except TimeoutError:
        client.close()
        cause = f"the Dask scheduler has no workers; start one with: dask worker {address}"
        raise InputError(cause) from None
    return client
