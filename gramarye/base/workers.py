"""Running pure tasks on several cores."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import TypeVar

from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown, require

T = TypeVar("T")
R = TypeVar("R")


def finished(work: Callable[[T], R], tasks: Sequence[T], jobs: int) -> Iterator[tuple[T, R]]:
    """Each task with its result, as it comes. Ctrl-C or the deadline ends the workers too."""
    require("jobs", jobs, 1)
    if min(jobs, len(tasks)) <= 1:
        yield from ((each, work(each)) for each in tasks)
        return
    others = set(multiprocessing.active_children())
    context, deaf = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(jobs, len(tasks)), context, signal.signal, deaf)
    try:
        futures = {pool.submit(work, each): each for each in tasks}
        for future in as_completed(futures, min(time_left(), 1e8)):
            yield futures[future], future.result()
    except TimeoutError:
        raise Unknown("the time limit came first") from None
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()
        pool.shutdown(cancel_futures=True)
