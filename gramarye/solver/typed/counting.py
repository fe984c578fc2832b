"""Counting assignments without listing them, by component caching (Sang and others 2004).

    count(constraints) = 2 ^ free variables * product of count(part), over the independent parts
    count(part)        = count(part with x = /) + count(part with x = the other slash)

Each choice is propagated before the part is split again, and each part's count is remembered.
"""

from collections.abc import Callable, Sequence

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.typed.equations import SLASHES
from gramarye.encodings.typed.forest import EquationForest
from gramarye.solver.method import used
from gramarye.solver.typed.propagation import Part, Propagator, Reduced, split

#: The count of each part met so far, up to renaming: a corpus repeats a choice for many words.
PartCounts = dict[tuple[tuple[EquationForest, tuple[int, ...], bool], ...], int]


class AssignmentCounter:
    """A model counter. ``delegate`` counts a part in another way, or declines with None."""

    def __init__(
        self, known: PartCounts, propagate: Propagator, delegate: Callable[[Part], int | None]
    ) -> None:
        self.known = known
        self.propagate = propagate
        self.delegate = delegate
        self.held = 0

    def count(self, reduced: Reduced, variables: int) -> int:
        """The assignments of so many variables that satisfy a propagated system."""
        used("component counting")
        parts = split(reduced.binding())
        total = 1 << _free(variables, reduced, parts)
        for part in track(parts, "Counting"):
            total *= run(self._count_part(part))
            if not total:
                break
        return total

    def _count_part(self, part: Part) -> Recursion[int]:
        spend(3 * len(part.constraints))
        names = {variable: number for number, variable in enumerate(part.occurs)}
        key = tuple([(f, tuple([names[t] for t in terms]), n) for f, terms, n in part.constraints])
        total = self.known.get(key)
        if total is not None:
            return total
        total = self.delegate(part)
        if total is None:
            total = yield self._branch(part)
        self.held += len(key)
        if self.held > limits.HELD:
            self.known.clear()
            self.held = 0
        self.known[key] = total
        return total

    def _branch(self, part: Part) -> Recursion[int]:
        most = max(map(len, part.occurs.values()))
        busiest = [variable for variable, where in part.occurs.items() if len(where) == most]
        # The middle one of equals halves a chain, where the first would only shorten it.
        chosen = busiest[len(busiest) // 2]
        total = 0
        for slash in SLASHES:
            if (reduced := self.propagate(part, (chosen, slash))) is None:
                continue
            parts = split(reduced.binding())
            ways = 1 << _free(len(part.occurs), reduced, parts)
            for smaller in parts:
                ways *= yield self._count_part(smaller)
                if not ways:
                    break
            total += ways
        return total


def _free(variables: int, reduced: Reduced, parts: Sequence[Part]) -> int:
    """How many of the variables are neither settled nor constrained."""
    return variables - len(reduced.settled) - sum(len(part.occurs) for part in parts)
