"""The search for the most plausible hypothesis of a plain corpus."""

from functools import partial
from itertools import count, islice

from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import TermList
from gramarye.solver.ranking.beam import Widening
from gramarye.solver.ranking.best import Best, Contest, anytime
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.hypothesis import RigidHypothesis


def best_rigid(engine: RigidEngine, max_length: int | None, rounds: int | None) -> Best:
    """The best hypothesis of a consistent plain space."""
    problem, first = engine.problem, engine.solution()
    assert first is not None
    contest = Contest(problem, partial(RigidHypothesis, problem), first, max_length)
    with anytime(rounds):
        _widen_beams(contest, problem, rounds)
    engine.confirm(contest.winner)
    return contest.best


def _widen_beams(contest: Contest[TermList], problem: RigidProblem, rounds: int | None) -> None:
    """Offer what ever wider beams find."""
    search = Widening(problem, contest.max_length)
    for _ in islice(count(), rounds):
        for found in search.round():
            contest.offer(found)
        if search.all is not None:
            contest.settle(search.all)
        if contest.is_decided() or search.is_over:
            return
