"""The search for the most plausible hypothesis of a typed corpus."""

from functools import partial
from itertools import islice

from gramarye.base.budget import MILLION, within_budget
from gramarye.base.progress import track
from gramarye.solver.ranking.best import Best, Contest, anytime
from gramarye.solver.ranking.slash_preferences import climb
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.hypothesis import TypedHypothesis

#: A space is small if it has fewer hypotheses than these, and they are listed within the steps.
_LISTED, _LISTING_STEPS = 512, MILLION


def best_typed(engine: TypedEngine, max_length: int | None, rounds: int | None) -> Best:
    """The best hypothesis of a consistent typed space: a small one is measured whole."""
    problem, first = engine.problem, engine.solution()
    assert first is not None
    contest = Contest(problem, partial(TypedHypothesis, problem), first, max_length)
    with anytime(rounds):
        listed = within_budget(
            _LISTING_STEPS, lambda: list(islice(engine.solutions(True), _LISTED))
        )
        if listed and len(listed) < _LISTED:
            contest.settle(listed)
        if not contest.is_decided():
            for _ in track(islice(climb(engine, contest.offer), rounds), "Improving"):
                if contest.is_decided():
                    break
    return contest.best
