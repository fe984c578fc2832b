"""The learner that a curve measures: at each point, the most plausible hypothesis so far.

A space holds many hypotheses, and the first that a solver meets says nothing about learning. The
paper asks for the one with the smallest language (Tellier, section 3.1). This learner weighs that
against the size of the lexicon, and searches for it both afresh and from the hypotheses that it
held at the point before, and then by learning words anew. So it gives up a hypothesis only for a
better one, or for a sentence that it cannot derive. It sees no later sentence, and nothing of the
target.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gramarye.base.budget import within_budget
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.grammar.category import Category
from gramarye.grammar.language import derivations_by_length, sentences_by_length
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList
from gramarye.solver.ranking.beam import Beam, Widening
from gramarye.solver.ranking.likelihood import cost, lengths_of, lexicon_cost, surprise
from gramarye.solver.rigid.space import RigidSpace
from gramarye.solver.space import Space

#: How many hypotheses, each with another language, go on to the next point, and their beam's width.
_CARRIED, _CARRIED_WIDTH = 8, 12
#: Among how many of the best hypotheses those are sought.
_LOOKED_AT = 200
#: Longer sentences do not count towards plausibility.
_LONGEST = 24
#: How many times the steps of a search go to a question that a point cannot do without.
NEEDED = 30
#: The same for going on from the earlier hypotheses, and for the first rounds afresh.
_BASIC = 5
_RELEARNING_WIDTH = 12
_TYPED_ROUNDS = 2
#: Costs that differ by fewer nats than this are equal.
_TIE = 1e-9


class Conjecture(NamedTuple):
    """The learner's answer at one point: a language if ``found``, and the search that gave it."""

    status: Literal["found", "none", "unknown"]
    language: Lexicon | None = None
    search: Literal["exhaustive", "heuristic", "first"] | None = None


class Learner:
    """Answers for the spaces of ever more sentences, within ``steps`` or else in ``rounds``."""

    def __init__(self, steps: int, rounds: int | None) -> None:
        self.steps = steps
        self.rounds = rounds
        #: The best lexicons of the last point, and the sentences that they derive.
        self._held: list[Lexicon] = []
        self._done: Sequence[Sentence] = ()
        self._refuted = False

    def conjecture(self, space: Space) -> Conjecture:
        """The answer for a space that has the sentences of the last one, and more."""
        if self._refuted:
            return Conjecture("none")
        if isinstance(space, RigidSpace) and self.rounds != 0:
            found = self._by_beams(space.problem)
            if found:
                return found
        consistent = within_budget(NEEDED * self.steps, space.is_consistent)
        if not consistent:
            self._refuted = consistent is False
            return Conjecture("none" if self._refuted else "unknown")
        if isinstance(space, RigidSpace):
            self._held, self._done = [space.hypothesis().lexicon], space.problem.positives
        elif self.rounds != 0:
            best = space.best(rounds=self.rounds or _TYPED_ROUNDS)
            search: Literal["exhaustive", "heuristic"]
            search = "exhaustive" if best.optimal else "heuristic"
            return Conjecture("found", best.hypothesis.language, search)
        return Conjecture("found", space.hypothesis().language, "first")

    def _by_beams(self, problem: RigidProblem) -> Conjecture | None:
        """The best of a plain space, unless no beam reaches the last sentence."""
        lengths = lengths_of(problem.positives, _LONGEST)
        search = Widening(problem, _LONGEST)
        costs: dict[Lexicon, float] = {}

        def offer(found: Iterator[TermList]) -> None:
            for lexicon in map(problem.lexicon, found):
                if lexicon not in costs:
                    costs[lexicon] = cost(lexicon, lengths)

        within_budget(_BASIC * self.steps, lambda: offer(self._resumed(search)))
        if self.rounds:
            offer(_rounds(search, self.rounds))
        else:
            # With many words, a second round is both needed and too long for the further steps.
            basic = 2 if search.ties_words else 1
            within_budget(_BASIC * self.steps, lambda: offer(_rounds(search, basic)))
            within_budget(self.steps // 2, lambda: offer(_rounds(search, None)))
        if not costs:
            return None
        start = min(costs, key=costs.__getitem__)
        within_budget(self.steps // 2, lambda: offer(_improvements(search.beam, start, lengths)))
        self._held = _of_distinct_languages(sorted(costs, key=costs.__getitem__), lengths)
        self._done = problem.positives
        best = most_plausible(self._held, lengths, self.steps)
        return Conjecture("found", best, "heuristic" if search.all is None else "exhaustive")

    def _resumed(self, search: Widening) -> Iterator[TermList]:
        """What the new sentences make of the hypotheses of the last point."""
        problem = search.beam.problem
        starts = [hypothesis_of(problem, lexicon, self._done) for lexicon in self._held]
        done = {sentence.line for sentence in self._done}
        yield from search.beam.resume(list(filter(None, starts)), done, _CARRIED_WIDTH)

    def has_missed(self, space: Space, language: Lexicon, target: Lexicon) -> bool | None:
        """Whether the target's own parses give a more plausible hypothesis than the one found."""
        if not isinstance(space, RigidSpace):
            return None
        problem = space.problem
        if (own := hypothesis_of(problem, target, problem.positives)) is None:
            return None
        lengths = lengths_of(problem.positives, _LONGEST)
        return most_plausible([language, problem.lexicon(own)], lengths, self.steps) is not language


def _rounds(search: Widening, rounds: int | None) -> Iterator[TermList]:
    done = 0
    while not search.is_over and done != rounds:
        yield from search.round()
        done += 1


def _improvements(beam: Beam, lexicon: Lexicon, lengths: Counter[int]) -> Iterator[TermList]:
    """Hill climbing: learn a word or a class of words anew, until none gains by it.

    A beam settles a word on its first few sentences, which may be too few to pay for a long
    category. Here all the others have their say.
    """
    problem = beam.problem
    best = hypothesis_of(problem, lexicon, problem.positives)
    least, improved = cost(lexicon, lengths), True
    while improved:
        improved = False
        for words in _words_and_classes(problem, lexicon):
            if best is None:
                return
            found = map(problem.lexicon, beam.relearn(best, words, _RELEARNING_WIDTH))
            rival = min(found, key=lambda each: cost(each, lengths), default=lexicon)
            if (nats := cost(rival, lengths)) < least - _TIE:
                lexicon, least, improved = rival, nats, True
                best = hypothesis_of(problem, lexicon, problem.positives)
                yield from filter(None, [best])


def _words_and_classes(problem: RigidProblem, lexicon: Lexicon) -> list[list[str]]:
    """Each unknown word alone, and then together those that have the same categories."""
    classes: dict[tuple[Category, ...], list[str]] = {}
    unknown = [word for word in problem.slots if word not in problem.initial.given]
    for word in unknown:
        classes.setdefault(lexicon[word], []).append(word)
    return [[word] for word in unknown] + [each for each in classes.values() if len(each) > 1]


def _of_distinct_languages(ranked: list[Lexicon], lengths: Counter[int]) -> list[Lexicon]:
    """The first few that differ in their numbers of derivations. The others are mostly variants."""
    kept: dict[tuple[int, ...], Lexicon] = {}
    for lexicon in ranked[:_LOOKED_AT]:
        kept.setdefault(tuple(derivations_by_length(lexicon, max(lengths, default=1))), lexicon)
        if len(kept) == _CARRIED:
            break
    return list(kept.values())


def most_plausible(lexicons: list[Lexicon], lengths: Counter[int], steps: int) -> Lexicon:
    """The first lexicon that best explains examples of these lengths.

    A search counts derivations, which is quick but favours a larger language with less ambiguity.
    So this counts sentences, unless they take more than the steps.
    """
    longest = max(lengths, default=1)

    def by_sentences(lexicon: Lexicon) -> float:
        """An example is a choice among the language's lengths, and then among its sentences."""
        totals = sentences_by_length(lexicon, longest)
        choices_of_length = lengths.total() * math.log(sum(map(bool, totals)) or 1)
        return choices_of_length + surprise(totals, lengths) + lexicon_cost(lexicon)

    costs = within_budget(steps, lambda: list(map(by_sentences, lexicons)))
    costs = costs or [cost(each, lengths) for each in lexicons]
    least = min(costs) + _TIE
    return next(each for each, nats in zip(lexicons, costs, strict=True) if nats <= least)


def hypothesis_of(
    problem: RigidProblem, lexicon: Lexicon, sentences: Sequence[Sentence]
) -> TermList | None:
    """The hypothesis that a lexicon's parses of a problem's first sentences give.

    It is None if those parses use more categories of a word than the problem allows.
    """
    # A known word has its slots in the lexicon's order, and any other in the order of first use.
    used: dict[str, list[Category]] = {w: list(lexicon.get(w)) for w in problem.initial.known}
    parses = []
    for sentence in sentences:
        derivation = next(lexicon.derivations(sentence))
        slots = []
        for word, category in zip(sentence.words, derivation.categories, strict=True):
            own = used.setdefault(word, [])
            if category not in own:
                own.append(category)
            if len(own) > len(problem.slots[word]):
                return None
            slots.append(problem.slots[word][own.index(category)])
        parses.append(Parse(tuple(slots), derivation.structure))
    return problem.start and problem.extended(problem.start, parses)
