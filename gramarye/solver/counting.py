"""Counting assignments without listing them: branch, propagate, split again, and remember."""

from collections.abc import Callable, Hashable, Sequence

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.equations import SLASHES
from gramarye.encodings.parts import Part, Reduced, propagate, split

#: Counts a part's assignments in another way, or declines with None.
Delegate = Callable[[Part], int | None]


def count_assignments(
    reduced: Reduced | None,
    variables: int,
    known: dict[Hashable, int],
    delegate: Delegate | None = None,
) -> int:
    """The assignments of ``variables`` variables that satisfy a reduced system.

    ``known`` keeps the counts of parts from one call to the next.
    """
    if reduced is None:
        return 0
    parts = split(reduced.binding())
    counter = _Counter(known, delegate)
    total = 1 << _free(variables, reduced, parts)
    for part in track(parts, "Counting"):
        total *= run(counter.count(part))
        if not total:
            break
    return total


def _free(variables: int, reduced: Reduced, parts: Sequence[Part]) -> int:
    return variables - len(reduced.settled) - sum(len(part.occurs) for part in parts)


class _Counter:
    def __init__(self, known: dict[Hashable, int], delegate: Delegate | None) -> None:
        self.delegate = delegate
        self.known = known
        self.held = 0

    def count(self, part: Part) -> Recursion[int]:
        # Up to renaming, since a corpus repeats the same choice for many words.
        names = {variable: number for number, variable in enumerate(part.occurs)}
        key = tuple([(f, tuple([names[t] for t in terms]), n) for f, terms, n in part.constraints])
        total = self.known.get(key)
        if total is not None:
            return total
        total = self.delegate(part) if self.delegate else None
        if total is None:
            total = yield self.branch(part)
        self.held += len(key)
        if self.held > limits.HELD:
            self.known.clear()
            self.held = 0
        self.known[key] = total
        return total

    def branch(self, part: Part) -> Recursion[int]:
        time_left()
        most = max(map(len, part.occurs.values()))
        busiest = [variable for variable, where in part.occurs.items() if len(where) == most]
        total = 0
        for slash in SLASHES:
            # The middle one of equals halves a chain, where the first would only shorten it.
            reduced = propagate(part, (busiest[len(busiest) // 2], slash))
            if reduced is not None:
                parts = split(reduced.binding())
                ways = 1 << _free(len(part.occurs), reduced, parts)
                for smaller in parts:
                    ways = ways and ways * (yield self.count(smaller))
                total += ways
        return total
