"""The search for the most plausible hypothesis of a plain corpus."""

from dataclasses import replace
from itertools import count, islice

from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.setting import ANY_K, Setting
from gramarye.grammar.terms import UNUSED, TermList
from gramarye.solver.completion.answers import FEW_KNOWN, Completed
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.ranking.beam import Widening
from gramarye.solver.ranking.best import Best, Contest, anytime
from gramarye.solver.ranking.weights import WeightedHypothesis
from gramarye.solver.rigid.engine import RigidEngine
from gramarye.solver.rigid.hypothesis import RigidHypothesis

#: Up to this many words, beam search is likely to hold the whole space.
_FEW_WORDS = 12


def best_rigid(engine: RigidEngine, max_length: int | None, rounds: int | None) -> Best:
    """The best hypothesis of a consistent plain space, with weights.

    Two searches make offers: the completion of a lexicon, where words are known or may have several
    categories, and beam search, where the hypotheses are few enough.
    """
    problem, first = engine.problem, engine.any_solution()
    assert first is not None
    setting = problem.setting
    completed = engine.plausible()

    def weighted(terms: TermList) -> WeightedHypothesis:
        own = completed if completed and completed.terms == terms else None
        plain = RigidHypothesis(problem, terms)
        return WeightedHypothesis(plain, problem.positives, setting.known, own)

    def make(terms: TermList) -> Hypothesis:
        is_completed = completed and completed.terms == terms
        return weighted(terms) if is_completed else RigidHypothesis(problem, terms)

    contest = Contest(problem, make, first, max_length)
    if completed:
        contest.offer(completed.terms, completed.uses(contest.max_length))
    with anytime(rounds):
        if not completed and _suits_completion(problem):
            completed = _completed(problem, engine.seed)
            if completed:
                contest.offer(completed.terms, completed.uses(contest.max_length))
        if _suits_beams(setting):
            _widen_beams(contest, problem, rounds)
    engine.confirm(contest.winner)
    return replace(contest.best, hypothesis=weighted(contest.winner))


def _suits_completion(problem: RigidProblem) -> bool:
    """Whether statistics are worth trying without known words."""
    k = problem.setting.k
    return k == ANY_K or (k > 1 and len(problem.slots) > _FEW_WORDS)


def _completed(problem: RigidProblem, seed: int) -> Completed | None:
    from gramarye.solver.completion.completion import complete  # numpy is slow to import.

    found = complete(problem, seed)
    return found if isinstance(found, Completed) else None


def _suits_beams(setting: Setting) -> bool:
    """With known words and a choice of categories, nearly every partial hypothesis survives."""
    if setting.is_for_completion:
        return False
    return not setting.known or (setting.k == 1 and len(setting.known) <= FEW_KNOWN)


def _widen_beams(contest: Contest[TermList], problem: RigidProblem, rounds: int | None) -> None:
    """Offer what ever wider beams find.

    With no bound on k, they look among the rigid grammars, which belong to that space too.
    """
    searched = problem
    if problem.setting.k == ANY_K:
        searched = RigidProblem.of(problem.corpus, replace(problem.setting, k=1)).only(
            problem.lines
        )
    search = Widening(searched, contest.max_length)
    for _ in islice(count(), rounds):
        for found in search.round():
            contest.offer(found if searched is problem else _with_spare_slots(found, problem))
        if search.all is not None and searched is problem:
            settle = contest.try_to_prove if problem.setting.known else contest.settle
            settle(search.all)
        if contest.is_decided() or search.is_over:
            return


def _with_spare_slots(rigid: TermList, problem: RigidProblem) -> TermList:
    """A rigid hypothesis, in a problem that has room for more categories."""
    own = iter(rigid)
    return TermList.of(next(own) if initial else UNUSED for initial in problem.initial_terms)
