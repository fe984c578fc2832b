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
    from gramarye.cli import exits

    try:
        with exits.quiet_interrupts():
            from gramarye.cli.app import application

            application(sys.argv[1] if sys.argv[1:] else None)(prog_name="gramarye")
    except SystemExit as stop:
        # typer exits with 1 where the reader of its own output, such as the help, has gone.
        sys.exit(exits.CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except Exception as error:  # From an import, or from reading the arguments.
        print(exits.unexpected(error), file=sys.stderr)
        sys.exit(exits.UNEXPECTED)
