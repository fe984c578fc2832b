"""The search for the most plausible hypothesis of a plain corpus."""

from functools import partial
from itertools import count, islice

from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import TermList
from gramarye.solver.ranking.beam import Beam
from gramarye.solver.ranking.best import Best, Contest, anytime
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.hypothesis import RigidHypothesis

_WIDEST = 100_000
#: The sizes of vocabulary for which classes of words are guessed.
_FEW_WORDS, _MANY_WORDS = 12, 600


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
    """Widen the beam until it drops nothing.

    With many words, the ways in which each might differ from its fellows crowd the right
    hypothesis out of any beam. So searches that tie similar words together take turns with it.
    """
    beam = Beam(problem, contest.max_length)
    tied = []
    if not problem.has_sets and _FEW_WORDS < len(problem.slots) <= _MANY_WORDS:
        from gramarye.solver.ranking.word_classes import guesses  # numpy is slow to import.

        partitions = guesses([sentence.words for sentence in problem.positives])
        tied = [Beam(problem, contest.max_length, classes) for classes in partitions]
    for number in islice(count(), rounds):
        width = 4 * 3**number
        for rank, each in enumerate(tied):
            if not each.complete:
                for found in each.run(6 * width if rank < 3 else width):
                    contest.offer(found)
        held = beam.run(width)
        for found in held:
            contest.offer(found)
        if beam.complete:
            contest.settle(held)
        if contest.is_decided() or beam.complete or width > _WIDEST:
            return
