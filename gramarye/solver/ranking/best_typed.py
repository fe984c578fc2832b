"""The best hypothesis of a typed corpus: the fewest extra entries, and then the likeliest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from gramarye.base.budget import MILLION, within_budget
from gramarye.base.errors import require
from gramarye.encodings.typed.equations import Substitution
from gramarye.solver.ranking.best import Best, Contest, anytime
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.ranking.splitting.split import split_properties
from gramarye.solver.typed.engine import TypedEngine
from gramarye.solver.typed.hypothesis import TypedHypothesis, Uses
from gramarye.solver.typed.valued.engine import ValuedEngine, valued_engine
from gramarye.solver.typed.valued.generalisation import Generalisation

#: A space is small if it has fewer hypotheses than these, and they are listed within the steps.
_LISTED, _LISTING_STEPS = 512, MILLION
#: The steps that the search gets for each sentence, beyond those of every search.
_STEPS_A_SENTENCE = 2000


def best_typed(
    engine: TypedEngine, max_length: int | None, rounds: int | None, split: bool = True
) -> Best:
    """The best hypothesis of a consistent typed space, with the uses of its entries."""
    require("max_length", max_length, 1)
    problem, solution = engine.problem, engine.solution()
    assert solution is not None
    listed, found, uses, proved = None, None, None, False
    with anytime(rounds, _STEPS_A_SENTENCE * len(problem.sentences)):
        if not isinstance(engine, ValuedEngine):
            listed = _if_few(engine)
        for found, is_least in () if listed else _improvements(engine):
            solution, uses = problem.numbered(found.likeliest()), found.uses()
            proved = is_least
    if isinstance(engine, ValuedEngine):
        extra = problem.extra_entries(problem.categories_in(solution))
        hypothesis = TypedHypothesis(problem, solution).weighted(uses)
        best = Best(hypothesis, proved or not extra, "entries", extra, max_length or LENGTH)
        return _with_nouns(best, found, solution, rounds) if split and found else best
    return _measured(engine, solution, uses, listed, max_length, rounds)


def _with_nouns(
    best: Best, found: Generalisation, fewest: Substitution, rounds: int | None
) -> Best:
    """The same trees with nouns told from verbs, where the fewest entries have made them one."""
    problem = found.problem
    with anytime(rounds, _STEPS_A_SENTENCE * len(problem.sentences)):
        if after := split_properties(found, problem.categories_in(fewest)):
            hypothesis = TypedHypothesis(problem, problem.numbered(after.categories), after.uses)
            added = problem.extra_entries(after.categories) - int(best.value)
            return replace(best, hypothesis=hypothesis, split=added)
    return best


def _if_few(engine: TypedEngine) -> list[Substitution] | None:
    """All the most general hypotheses of a small space."""
    listed = within_budget(_LISTING_STEPS, lambda: list(islice(engine.solutions(True), _LISTED)))
    return listed if listed and len(listed) < _LISTED else None


def _improvements(engine: TypedEngine) -> Iterator[tuple[Generalisation, bool]]:
    if not isinstance(engine, ValuedEngine):
        engine = valued_engine(engine.problem, engine.seed, type(engine))
    return engine.improvements()


def _measured(
    engine: TypedEngine,
    solution: Substitution,
    uses: Uses | None,
    listed: list[Substitution] | None,
    max_length: int | None,
    rounds: int | None,
) -> Best:
    """With one category for each word and type: a solution's likelihood, or the least language.

    Taking arguments on the right first counts for more than a smaller language.
    """
    make = partial(TypedHypothesis, engine.problem)
    contest = Contest(engine.problem, make, solution, max_length)
    with anytime(rounds):
        if listed:
            fewest = min(map(engine.left_first, listed))
            contest.settle([each for each in listed if engine.left_first(each) == fewest])
            if others := [each for each in listed if engine.left_first(each) > fewest]:
                contest.best = replace(mine := contest.best, optimal=False)
                rival = Contest(engine.problem, make, others[0], max_length)
                rival.settle(others)
                if mine.optimal and rival.best.optimal and mine.value <= rival.best.value:
                    contest.best = mine
        contest.is_decided()
    return replace(contest.best, hypothesis=make(contest.winner).weighted(uses))
