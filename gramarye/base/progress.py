"""What the library is doing now, kept where a display can poll it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from gramarye.base.deadline import time_left

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Task:
    """A stage of work; ``total`` is None where its length is unknown."""

    description: str
    total: int | None = None
    done: int = 0


#: A display sets this to a list, in which the running tasks then stand, outermost first.
running: ContextVar[list[Task] | None] = ContextVar("running", default=None)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Task]:
    """Announce a stage of work."""
    current = Task(description, total)
    tasks = running.get()
    if tasks is None:
        tasks = []
    tasks.append(current)
    try:
        yield current
    finally:
        tasks.remove(current)


def track(items: Iterable[T], description: str) -> Iterator[T]:
    """Go through ``items`` as a stage of work, keeping to the deadline."""
    with task(description, len(items) if isinstance(items, Collection) else None) as current:
        for item in items:
            time_left()
            yield item
            current.done += 1
