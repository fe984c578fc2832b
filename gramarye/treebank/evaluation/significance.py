"""Whether two parsers differ: the paired bootstrap (Berg-Kirkpatrick, Burkett and Klein 2012)."""

from dataclasses import dataclass

from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, require
from gramarye.treebank.evaluation.parseval import Score


@dataclass(frozen=True, slots=True)
class Difference:
    """The first system's F1 less the second's, its 95% interval, and the two-sided p-value."""

    f1: float
    low: float
    high: float
    p: float


def bootstrap(first: Score, second: Score, *, samples: int = 10_000, seed: int = 0) -> Difference:
    """The paired bootstrap test: both systems are scored on the same resampled sentences."""
    import numpy as np  # Scoring alone does not wait for it.

    require("samples", samples, 1)
    if [row.length for row in first.rows] != [row.length for row in second.rows]:
        raise InputError("the two systems were scored on different sentences")
    # Indexed by system and sentence. F1 is twice the first over the second.
    matched = np.array([[len(row.matched) for row in s.rows] for s in (first, second)])
    brackets = np.array([[len(row.gold + row.test) for row in s.rows] for s in (first, second)])
    random, size = np.random.default_rng(seed % 2**64), first.sentences
    gains = np.empty(samples)
    for sample in range(samples):
        time_left()
        draws = np.bincount(random.integers(size, size=size), minlength=size)
        shares = (matched @ draws) / np.maximum(brackets @ draws, 1)
        gains[sample] = 200 * (shares[0] - shares[1])
    gain = first.f1 - second.f1
    extreme = int((abs(gains - gain) >= abs(gain) - 1e-12).sum())
    low, high = np.percentile(gains, [2.5, 97.5]).tolist()
    return Difference(gain, low, high, (extreme + 1) / (samples + 1))
