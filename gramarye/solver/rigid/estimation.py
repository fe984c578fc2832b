"""The size of a plain space that is too large to count: an estimate with a 95% interval.

Each round takes the mean of independent unbiased estimates. Rounds go on with ever wider beams
until the interval is narrow or the budget of steps is spent.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from statistics import fmean, stdev, variance
from typing import NamedTuple

from gramarye.base.budget import step_limit
from gramarye.base.deadline import share_of_time, time_left
from gramarye.base.errors import Unknown
from gramarye.base.progress import task
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import TermList
from gramarye.solver.answers import Estimate, LowerBound
from gramarye.solver.engine import tally
from gramarye.solver.method import used
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.engine import LISTABLE, RigidEngine
from gramarye.solver.rigid.sampling import Sampler

#: The estimates of a round, and the fewest that say anything where a round is cut short.
_RUNS, _FEWEST = 16, 5
#: Student's t at 97.5% for the fewest. It is kept for more too, since the estimates are skewed.
_T = 2.78
_FIRST_WIDTH = 16
#: The ratio of an interval's ends at which it is narrow enough.
_NARROW = 2
#: Past this relative error, a mean rests on one or two of its estimates.
_ERRATIC = 0.5
#: The steps in which an estimate first tries to list the whole space.
_LISTING_STEPS = 100_000
#: A count pauses for an estimate after so many hypotheses times sentences, or when only this share
#: of its time limit is left.
_WORK_BEFORE_ESTIMATE, _LATE = 2_000_000, 0.8


class Interval(NamedTuple):
    """An estimate and the ends of its interval, as natural logarithms."""

    middle: float
    low: float
    high: float

    @property
    def span(self) -> float:
        """The logarithm of the ratio of its ends."""
        return self.high - self.low


def count(
    problem: RigidProblem, hypotheses: Iterator[TermList], estimator: Callable[[], Estimate]
) -> int:
    """How many hypotheses a listing gives. If that is unknown, the error has an estimate.

    The estimate is made once the listing proves long. If it is past all that can be listed, the
    listing ends there.
    """
    estimated: Estimate | None = None

    def with_a_pause() -> Iterator[TermList]:
        nonlocal estimated
        late = time_left() * _LATE
        pause = _WORK_BEFORE_ESTIMATE // (3 + len(problem.positives))
        for number, hypothesis in enumerate(hypotheses, 1):
            yield hypothesis
            if number >= pause or (late < math.inf and time_left() < late):
                break
        else:
            return
        with suppress(Unknown), share_of_time(0.5):
            estimated = estimator()
        if estimated and estimated.low > LISTABLE:
            raise Unknown(f"there are too many to count, which lists at most {LISTABLE:,}")
        yield from hypotheses

    try:
        return tally(with_a_pause())
    except Unknown as unknown:
        if estimated and isinstance(unknown.partial, LowerBound):
            unknown.partial = _raised(estimated, unknown.partial.at_least)
        raise


def estimate(engine: RigidEngine, most_general: bool, steps: int) -> Estimate:
    """An estimate of the number of hypotheses. A space that is soon listed gets its count."""
    try:
        with step_limit(min(_LISTING_STEPS, steps // 4)):
            exact = tally(engine.solutions(most_general))
        return Estimate(exact, exact, exact, exact)
    except Unknown as unknown:
        listed = unknown.partial.at_least if isinstance(unknown.partial, LowerBound) else 0
    if not engine.is_consistent():
        return Estimate(0, 0, 0, 0)
    used("stochastic enumeration")
    sampler = Sampler(DepthFirstSearch(engine.problem), engine.seed, most_general)
    found = interval(sampler, steps)
    at_least = max(listed, len(sampler.met))
    if found is None:
        raise Unknown("too few samples reached a hypothesis for an estimate", LowerBound(at_least))
    return _raised(Estimate(0, *(round(Decimal(each).exp()) for each in found)), at_least)


def _raised(found: Estimate, at_least: int) -> Estimate:
    """An estimate with none of its figures below what is proved."""
    figures = found.at_least, found.estimate, found.low, found.high
    return Estimate(*(max(each, at_least) for each in figures))


def interval(sampler: Sampler, steps: int) -> Interval | None:
    """The best interval within so many steps and the time limit; None if too many beams died."""
    best: Interval | None = None
    width = _FIRST_WIDTH
    logarithms: list[float] = []
    try:
        with step_limit(steps), task("Estimating"):
            while best is None or best.span > math.log(_NARROW):
                while len(logarithms) < _RUNS:
                    logarithms.append(last := sampler.logarithm(width))
                    if sampler.is_exact:
                        return Interval(last, last, last)
                best, logarithms, width = summarised(logarithms) or best, [], 3 * width
    except Unknown:
        # Wider beams are better evidence, unless there are only a few of them.
        if best is None or len(logarithms) >= _RUNS // 2:
            return summarised(logarithms) or best
    return best


def summarised(logarithms: Sequence[float]) -> Interval | None:
    """The mean of estimates, with Student's interval carried over to its logarithm.

    Where they are erratic, the lower end is from Markov's inequality, which holds of any unbiased
    estimate. The upper end then takes them to be log-normal (Cox's method; Land 1972).
    """
    alive = [each for each in logarithms if each > -math.inf]
    if len(alive) < _FEWEST:
        return None
    top = max(alive)
    values = [math.exp(each - top) for each in logarithms]
    middle = top + math.log(fmean(values))
    error = stdev(values) / fmean(values) / math.sqrt(len(values))
    if error <= _ERRATIC:
        # Estimates that all agree may still have missed something rare.
        margin = _T * error + 1 / len(values)
        return Interval(middle, middle - margin, middle + margin)
    spread, size = variance(alive), len(alive)
    centre = fmean(alive) + spread / 2 + math.log(size / len(values))
    high = centre + _T * math.sqrt(spread / size + spread**2 / (2 * size - 2))
    return Interval(middle, middle + math.log(0.025), max(high, middle + _T * error))
