"""Timing whole processes side by side."""

import os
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


def run(command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    return Run(seconds, usage.ru_maxrss / 1024, output.decode(), os.waitstatus_to_exitcode(status))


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


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
