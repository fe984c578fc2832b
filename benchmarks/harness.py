"""Timing whole processes side by side."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).parent / "peers"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    code: int

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def ours(*arguments):
    return [sys.executable, "-m", "gramarye", *map(str, arguments)]


def api(code):
    return [sys.executable, "-c", f"import gramarye; from pathlib import Path; {code}"]


def peer(name, *arguments):
    return [sys.executable, str(PEERS / f"{name}.py"), *map(str, arguments)]


# A process's peak memory starts at its parent's, so a small launcher stands between.
LAUNCHER = """
import os, sys, time
if sys.argv[1] == "1":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
start, quiet = time.perf_counter(), [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
code = os.waitstatus_to_exitcode(status)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, code, file=sys.stderr)
"""


def run(command, one_core=False, cwd=None):
    launcher = [sys.executable, "-S", "-c", LAUNCHER, str(int(one_core)), *map(str, command)]
    done = subprocess.run(
        launcher, stdin=subprocess.DEVNULL, capture_output=True, check=True, cwd=cwd
    )
    seconds, megabytes, code = done.stderr.split()
    return Run(float(seconds), float(megabytes), done.stdout.decode(), int(code))


def checked(command, **options):
    if (done := run(command, **options)).code:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return done


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def side_by_side(*commands, repeats=3, codes=(0,)):
    """The median run of each command. They take turns, so that drift affects all alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    medians = []
    for command, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        if any(each.code not in codes for each in runs):
            sys.exit(f"failed: {' '.join(command)}")
        middle = statistics.median_low(each.seconds for each in runs)
        medians.append(next(each for each in runs if each.seconds == middle))
    return medians


def spread(values):
    values = list(values)
    deviation = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.1f}{deviation}"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
