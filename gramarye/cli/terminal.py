"""Results to standard output; messages and the progress bar to standard error."""

import json
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gramarye.base import progress

_DELAY = 0.6
#: A keyword in backticks, after the alternatives that skip users' text: excerpts and quoted words.
_KEYWORD = re.compile(r'^ .*|"[^"\s]*"|`([a-z][a-z_]*)`', re.MULTILINE)
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class _Bar(threading.Thread):
    """Shows the innermost running task once the work has lasted long enough to need it."""

    def __init__(self, tasks: list[progress.Task]) -> None:
        super().__init__(daemon=True)
        self.tasks = tasks
        self.finished = threading.Event()

    def run(self) -> None:
        if self.finished.wait(_DELAY):
            return
        from rich import progress as bars
        from rich.console import Console

        columns = (
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.TextColumn("{task.fields[count]}"),
            bars.TimeElapsedColumn(),
        )
        with bars.Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as display:
            row = display.add_task("", total=None, count="")
            while not self.finished.wait(0.1):
                tasks = self.tasks.copy()  # The working thread changes the list meanwhile.
                current = tasks[-1] if tasks else progress.Task("Working")
                count = f"{current.done:,}" + (f"/{current.total:,}" if current.total else "")
                # rich keeps the old total when given None, and stops the clock at the total.
                display.tasks[0].total = current.total + 1 if current.total else None
                display.update(
                    row,
                    description=current.description,
                    completed=current.done,
                    count=count if current.done else "",
                    refresh=True,
                )

    def stop(self) -> None:
        self.finished.set()
        self.join()


_bars: list[_Bar] = []


def _clear() -> None:
    while _bars:
        _bars.pop().stop()


def _start() -> None:
    if (tasks := progress.running.get()) is not None:
        _bars.append(_Bar(tasks))
        _bars[-1].start()


@contextmanager
def progress_shown() -> Iterator[None]:
    """Show a progress bar during long work, if standard error is a terminal."""
    token = progress.running.set([] if sys.stderr.isatty() else None)
    _start()
    try:
        yield
    finally:
        _clear()
        progress.running.reset(token)


@contextmanager
def paused() -> Iterator[None]:
    """Take the bar away while something else is written to the terminal."""
    shown = bool(_bars)
    _clear()
    yield
    if shown:
        _start()


def emit(text: str = "") -> None:
    """Print a result. Results on a terminal take the place of the bar."""
    if _bars and sys.stdout.isatty():
        _clear()
    sys.stdout.write(text + "\n")


def emit_json(value: object) -> None:
    """Print a result as one line of JSON."""
    emit(_encode(value))


def with_flags(message: str) -> str:
    """A library's message, with the keywords that it names written as options.

    >>> with_flags("lower `max_length`, or use `class_` rigid")
    'lower --max-length, or use --class rigid'
    """

    def flag(match: re.Match[str]) -> str:
        return "--" + match[1].rstrip("_").replace("_", "-") if match[1] else match[0]

    return _KEYWORD.sub(flag, message)


def tell(message: str) -> None:
    """Print a message."""
    with paused():
        sys.stdout.flush()
        print(with_flags(message), file=sys.stderr)
