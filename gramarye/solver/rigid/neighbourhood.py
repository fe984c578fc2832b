"""Deciding a plain corpus by depth-first search around one sentence that is hard to fit.

Z3 is slow to refute a long sentence whose words only many short ones pin down. Search is quick at
that, if it leaves out the words that have no part in it. So it takes all sentences over a small
vocabulary. Where those have a hypothesis that the others rule out, the vocabulary grows.
"""

from collections.abc import Collection
from functools import partial

from gramarye.base.budget import spend, within_budget
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.ordering import growing_order

#: The short sentences that each word of the hard one brings along, with their words.
_PINS = 3
#: The steps for extending a hypothesis to the rest of the corpus, and more for each sentence.
_EXTENSION_STEPS, _STEPS_A_SENTENCE = 300_000, 200


class Neighbourhood:
    """The sentences around a hard one. Each search goes on with the vocabulary of the last."""

    def __init__(self, problem: RigidProblem, hard: Sentence) -> None:
        self.problem, self.hard = problem, hard
        self._search = DepthFirstSearch(problem)
        self._words = set(hard.words)
        #: After a search has found nothing: the lines that it rested on.
        self.refuted: list[int] = []

        def cost(sentence: Sentence) -> tuple[int, int]:
            unmet = len(set(sentence.words) - self._words)
            return len(sentence.words) + unmet, unmet

        for word in dict.fromkeys(hard.words):
            spend(len(problem.positives))
            uses = (s for s in problem.positives if word in s.words and s is not hard)
            for sentence in sorted(uses, key=cost)[:_PINS]:
                self._words.update(sentence.words)

    def find(self) -> TermList | None:
        """A hypothesis of the whole corpus, or None if it has none."""
        problem, words = self.problem, self._words
        steps = _EXTENSION_STEPS + _STEPS_A_SENTENCE * len(problem.positives)
        while True:
            near = [s for s in problem.positives if words.issuperset(s.words)]
            if (found := self.fit(near)) is None or len(near) == len(problem.positives):
                return found
            far = [s for s in problem.positives if not words.issuperset(s.words)]
            rest = self._search.over(growing_order(far, words), found)
            if whole := within_budget(steps, partial(self._first, rest)):
                return whole
            # The sentence at which the extension was most often stuck.
            words.update(max(far, key=lambda sentence: rest.branchings[sentence.line]).words)

    def fit(self, sentences: Collection[Sentence]) -> TermList | None:
        """A hypothesis of these positive examples, or None if they have none."""
        # Shorter sentences pin its words down. Longer ones would only multiply what it must try.
        hard, known = self.hard, self.problem.initial.known
        order = list(growing_order([s for s in sentences if len(s.words) < len(hard.words)], known))
        longer = [sentence for sentence in sentences if len(sentence.words) >= len(hard.words)]
        order += sorted(longer, key=lambda sentence: (sentence is not hard, len(sentence.words)))
        search = self._search.over(order, self.problem.start)
        if (found := self._first(search)) is None:
            self.refuted = sorted(search.branchings)
        return found

    def _first(self, search: DepthFirstSearch) -> TermList | None:
        return next((h for h in search.unifiers() if not search.derived_negative(h.terms())), None)
