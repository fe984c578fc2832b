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
from gramarye.solver.typed.hypothesis import TypedHypothesis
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
    first = engine.solution()
    assert first is not None
    if isinstance(engine, ValuedEngine):
        return _fewest_entries(engine, first, max_length, rounds, split)
    return _likeliest(engine, first, max_length, rounds)


def _fewest_entries(
    engine: ValuedEngine,
    solution: Substitution,
    max_length: int | None,
    rounds: int | None,
    split: bool,
) -> Best:
    problem, found, uses, proved = engine.problem, None, None, False
    with anytime(rounds, _STEPS_A_SENTENCE * len(problem.sentences)):
        for found, is_least in engine.improvements():
            solution, uses = problem.numbered(found.likeliest()), found.uses()
            proved = is_least
    extra = problem.extra_entries(problem.categories_in(solution))
    hypothesis = TypedHypothesis(problem, solution).weighted(uses)
    best = Best(hypothesis, proved or not extra, "entries", extra, max_length or LENGTH)
    return _with_nouns(best, found, solution, rounds) if split and found else best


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


def _likeliest(
    engine: TypedEngine, first: Substitution, max_length: int | None, rounds: int | None
) -> Best:
    """With one category for each word and type: the least language, or else the likeliest."""
    problem, uses = engine.problem, None
    make = partial(TypedHypothesis, problem)
    contest = Contest(problem, make, first, max_length)
    with anytime(rounds, _STEPS_A_SENTENCE * len(problem.sentences)):
        if listed := _if_few(engine):
            _settle(contest, engine, listed)
        for found in () if listed else _drafts(engine, first):
            uses = found.uses()
            contest.offer(problem.numbered(found.likeliest()))
        contest.is_decided()
    return replace(contest.best, hypothesis=make(contest.winner).weighted(uses))


def _drafts(engine: TypedEngine, first: Substitution) -> Iterator[Generalisation]:
    """The first hypothesis made likelier, and the search's own lexicon.

    The search chooses every slash, so its parses may tie nouns to verbs where the first's do not.
    """
    valued = valued_engine(engine.problem, engine.seed, type(engine))
    valued.search().take(engine.problem.categories_in(first))
    yield Generalisation(valued.search().draft)
    if engine.uses_z3:
        yield from (found for found, _ in valued.improvements())


def _settle(
    contest: Contest[Substitution], engine: TypedEngine, listed: list[Substitution]
) -> None:
    """Choose by count. Taking arguments on the right first goes before a smaller language."""
    fewest = min(map(engine.left_first, listed))
    contest.settle([each for each in listed if engine.left_first(each) == fewest])
    if others := [each for each in listed if engine.left_first(each) > fewest]:
        contest.best = replace(mine := contest.best, optimal=False)
        rival = Contest(engine.problem, contest.make, others[0], contest.max_length)
        rival.settle(others)
        if mine.optimal and rival.best.optimal and mine.value <= rival.best.value:
            contest.best = mine
