"""The exit codes, and the ends that a command does not choose: Ctrl-C, its time limit, a fault."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gramarye.base.errors import Unknown

#: Proved that no grammar exists, or that two languages differ. Nothing else may exit with it.
NONE = 1
BAD_INPUT = 2
UNKNOWN = 3
#: A fault of the program: EX_SOFTWARE in sysexits.h.
UNEXPECTED = 70
INTERRUPTED = 130
CLOSED_PIPE = 141

#: How long work may go on past its time limit, to hand over what it has found.
_GRACE_SECONDS = 0.7
_AT_ONCE, _SOON = 0.001, 0.02
_LONGEST_ALARM = 10**8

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


def _imports_under_way() -> int:
    """How many of this thread's frames belong to Python's import system."""
    frames = traceback.walk_stack(sys._getframe())
    return sum(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in frames)


@contextmanager
def alarm(timeout: float | None) -> Iterator[None]:
    """End work as unknown soon after its time limit, even where it does not look at the clock.

    Searches keep to the deadline by themselves. This is for the rest, such as a stalled pipe.
    """
    has_signals = (
        hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    )
    if timeout is None or timeout > _LONGEST_ALARM or not has_signals:
        yield
        return
    rung: list[Unknown] = []
    outer_imports = _imports_under_way()

    def ring(number: int, frame: Any) -> None:
        if _imports_under_way() > outer_imports:  # A half-imported library would stay broken.
            signal.setitimer(signal.ITIMER_REAL, _SOON, _GRACE_SECONDS)
            return
        rung.append(Unknown("the time limit came first"))
        raise rung[-1]

    def on_unraisable(failure: Any) -> None:
        if failure.exc_value in rung:  # It rang inside a finaliser, which Z3's terms all have.
            signal.setitimer(signal.ITIMER_REAL, _AT_ONCE, _GRACE_SECONDS)
        else:
            outer_hook(failure)

    outer_handler = signal.signal(signal.SIGALRM, ring)
    outer_hook, sys.unraisablehook = sys.unraisablehook, on_unraisable
    # It rings again and again, as a library may swallow the exception or turn it into its own.
    signal.setitimer(signal.ITIMER_REAL, timeout + _GRACE_SECONDS, _GRACE_SECONDS)
    try:
        yield
    except Exception as error:
        if rung and not isinstance(error, Unknown):
            raise rung[-1] from None
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        sys.unraisablehook = outer_hook
