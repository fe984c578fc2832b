"""A connection to a Dask cluster, which says why the cluster cannot work instead of waiting."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, Unknown

R = TypeVar("R")

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 30
#: Dask starts a dead worker again within a few seconds, unless its machine or its job has gone.
_RESTART_SECONDS = 10


class Cluster:
    """A client of the scheduler at an address, whose processes all have this gramarye."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._checked_workers: set[str] = set()
        try:
            self._check_version("the Dask scheduler", self._client.run_on_scheduler(_probe()))
            if not self._wait_for_a_worker(_FIRST_WORKER_SECONDS):
                raise InputError(
                    f"the Dask scheduler has no workers; start one with: dask worker {address}"
                )
            self.check()
        except BaseException:
            self.close()
            raise
        self.executor: Executor = self._client.get_executor(pure=False)

    def close(self) -> None:
        """Disconnect, which cancels the tasks that are left."""
        self._client.close()

    def check(self) -> None:
        """Raise if the scheduler or the last worker has gone, or if an unfit worker has joined."""
        if self._client.status != "running":
            raise self._lost()
        try:
            workers = set(self._client.nthreads())
            if not workers and not self._wait_for_a_worker(_RESTART_SECONDS):
                raise Unknown(f"the last worker of the Dask cluster at {self._address} died")
            if joined := sorted(workers - self._checked_workers):
                # One that dies meanwhile gives no answer, and no more results either.
                versions = self._client.run(_probe(), workers=joined, on_error="ignore")
                for worker, version in versions.items():
                    self._check_version(f"the Dask worker {worker}", version)
                    self._checked_workers.add(worker)
        except OSError:
            raise self._lost() from None

    def result(self, future: Future[R]) -> R:
        """A finished task's result."""
        from distributed import KilledWorker

        if future.cancelled():
            raise self._lost()
        try:
            return future.result()
        except KilledWorker:
            cause = "each Dask worker that took one of the tasks died, perhaps for lack of memory"
            raise Unknown(cause) from None

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}")

    def _wait_for_a_worker(self, seconds: float) -> bool:
        try:
            self._client.wait_for_workers(1, min(seconds, time_left()))
        except TimeoutError:
            time_left()  # The user's own limit may have been the shorter.
            return False
        return True

    def _check_version(self, who: str, theirs: str) -> None:
        ours = _probe()()
        if theirs != ours:
            raise InputError(f"{who} has {theirs}; install {ours} there, as here")


def _probe() -> Callable[[], str]:
    """A function that says which gramarye a process has.

    It is a local function so that Dask sends its code, which then runs even without gramarye.
    """

    def installed() -> str:
        from importlib import import_module

        try:
            return f"gramarye {import_module('gramarye').__version__}"
        except Exception as error:
            return f"no working gramarye ({error})"

    return installed


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        cause = "`scheduler` needs Dask; install gramarye with its extra, cluster"
        raise InputError(cause) from None
    try:
        seconds = min(_CONNECT_SECONDS, time_left())
        return distributed.Client(address, timeout=seconds, set_as_default=False)
    except (OSError, ValueError):
        time_left()  # The user's own limit may have been the shorter.
        cause = f"cannot reach a Dask scheduler at {address}; start one with: dask scheduler"
        raise InputError(cause) from None
