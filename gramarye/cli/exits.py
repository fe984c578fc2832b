"""The exit codes, and ending without a traceback on Ctrl-C or on a fault of the program."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

#: Proved that no grammar exists, or that two languages differ. Nothing else may exit with it.
NONE = 1
BAD_INPUT = 2
UNKNOWN = 3
#: A fault of the program: EX_SOFTWARE in sysexits.h.
UNEXPECTED = 70
INTERRUPTED = 130
CLOSED_PIPE = 141

_pressed = threading.Event()


def unexpected(error: Exception) -> str:
    """The message for an exception that nothing raises on purpose."""
    if os.environ.get("GRAMARYE_TRACEBACK"):
        return "".join(traceback.format_exception(error))
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    return f"internal error: {cause}; set GRAMARYE_TRACEBACK=1 for the details to report"


def interrupted() -> bool:
    """Whether Ctrl-C was pressed, whatever exception it has become since."""
    return _pressed.is_set()


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Exit with no traceback on Ctrl-C.

    Z3's bindings can turn the interrupt into an error of ctypes, or lose it in a finaliser.
    """

    def on_signal(number: int, frame: Any) -> None:
        _pressed.set()
        raise KeyboardInterrupt

    def on_unraisable(failure: Any) -> None:
        if interrupted():
            os._exit(INTERRUPTED)
        sys.__unraisablehook__(failure)

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_unraisable
    try:
        yield
    except BaseException:
        if interrupted():
            sys.exit(INTERRUPTED)
        raise
