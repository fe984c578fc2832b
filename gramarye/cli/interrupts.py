"""Ending quietly on Ctrl-C."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

INTERRUPTED = 130


@contextmanager
def quiet() -> Iterator[None]:
    """Exit with no traceback on Ctrl-C.

    Z3's bindings can turn the interrupt into an error of ctypes, or lose it in a finaliser.
    """
    pressed = False

    def on_signal(number: int, frame: Any) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def on_unraisable(failure: Any) -> None:
        if pressed:
            os._exit(INTERRUPTED)
        sys.__unraisablehook__(failure)

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_unraisable
    try:
        yield
    except BaseException:
        if pressed:
            sys.exit(INTERRUPTED)
        raise
