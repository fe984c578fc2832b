"""Time limits. A limit holds for all the work done inside it, however deep."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from gramarye.base.errors import InputError, Unknown

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_end: ContextVar[float] = ContextVar("deadline", default=math.inf)
_stopped: ContextVar[Sequence[bool]] = ContextVar("stopped", default=())


def time_left() -> float:
    """Seconds until the nearest deadline. Raises :class:`Unknown` once it has passed."""
    left = _end.get() - time.monotonic()
    if left <= 0 or _stopped.get():
        raise Unknown("the time limit came first")
    return left


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Limit the enclosed work. An earlier deadline around it still holds."""
    if seconds is not None and not seconds >= 0:
        raise InputError(f"timeout must be a number of seconds, not {seconds}")
    end = math.inf if seconds is None else time.monotonic() + seconds
    token = _end.set(min(end, _end.get()))
    try:
        yield
    finally:
        _end.reset(token)


def share_of_time(share: float) -> AbstractContextManager[None]:
    """Limit the enclosed work to a share of the time that is left, if that has an end."""
    return time_limit(share * time_left())


def with_timeout(function: F) -> F:
    """Let a function that takes ``**options`` take ``timeout`` among them."""

    @wraps(function)
    def run(*arguments: Any, timeout: float | None = None, **options: Any) -> Any:
        with time_limit(timeout):
            return function(*arguments, **options)

    return cast(F, run)


@contextmanager
def shared() -> Iterator[None]:
    """Threads given a copy of the enclosed context run out of time as soon as it is left."""
    flag: list[bool] = []
    before = _stopped.get()
    _stopped.set(flag)
    try:
        yield
    finally:
        flag.append(True)
        _stopped.set(before)


def abandonable(work: Callable[[], T]) -> T:
    """Run a kernel that cannot be stopped. At the deadline or on Ctrl-C, it is left to itself."""
    from concurrent.futures import Future, wait

    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([future], min(time_left(), 0.2)).done:
        pass
    return future.result()


def limited(search: Callable[[], Iterable[T]], seconds: float | None) -> Iterator[T]:
    """Limit a lazy search. The time that its consumer takes between two items is not charged."""

    def items() -> Iterator[T]:
        for item in search():
            time_left()
            yield item

    stream = items()
    if seconds is None:
        yield from stream
        return
    while True:
        start = time.monotonic()
        with time_limit(seconds):
            try:
                item = next(stream)
            except StopIteration:
                return
        seconds = max(0, seconds - (time.monotonic() - start))
        yield item
