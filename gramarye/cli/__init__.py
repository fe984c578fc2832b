"""The command line: arguments and printing."""

import gc
import io
import sys


def main() -> None:
    """Run ``gramarye``."""
    # A run makes millions of small tuples and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from gramarye.cli import interrupts

    with interrupts.quiet():
        from gramarye.cli.app import app

        app(prog_name="gramarye")
