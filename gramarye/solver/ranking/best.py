"""The most plausible hypothesis: searches offer solutions, and one contest measures them all.

The measure is :mod:`.likelihood`. A space that is small enough to hold is instead settled by the
size of each language, as the paper asks at the end of section 3.1.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

from gramarye.base.budget import MILLION, spend, step_limit
from gramarye.base.deadline import time_left, time_limit
from gramarye.base.errors import InputError, Unknown, require
from gramarye.base.progress import track
from gramarye.encodings.problem import Problem
from gramarye.grammar.language import count_sentences, derivations_by_length
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.ranking.likelihood import Uses, cost, lengths_of, weighted_cost

T = TypeVar("T")

#: The steps of a search that is given no number of rounds.
_STEPS = 30 * MILLION


@dataclass(frozen=True, slots=True)
class Best:
    """The best hypothesis found, and whether it is proved that none has a smaller language.

    By the ``count`` measure, ``value`` is its number of sentences of up to ``max_length`` words.
    By ``likelihood``, it is the negative log-likelihood in nats of its lexicon and of the examples
    up to that length. By ``entries``, for typed input, it is the number of entries beyond one for
    each word and type, and ``optimal`` says that no lexicon has fewer. If nouns were then split
    from verbs, ``split`` is the number of entries that this added.
    """

    hypothesis: Hypothesis
    optimal: bool
    measure: Literal["count", "likelihood", "entries"]
    value: float
    max_length: int
    split: int | None = None


class Contest(Generic[T]):
    """The best of the solutions offered so far, so that a search can be cut short at any time."""

    def __init__(
        self, problem: Problem, make: Callable[[T], Hypothesis], first: T, max_length: int | None
    ) -> None:
        require("max_length", max_length, 1)
        if problem.setting.max_categories:
            raise InputError(
                "`best` looks for the smallest language, so it takes no `max_categories`"
            )
        longest = max((len(sentence.words) for sentence in problem.sentences), default=1)
        self.max_length = length = max_length or min(max(LENGTH, longest), 3 * LENGTH)
        self.make = make
        self.lengths = lengths_of(problem.sentences, length)
        self.examples = len({s.labels for s in problem.positives if len(s.words) <= length})
        self.winner = first
        self.best = Best(make(first), False, "likelihood", math.inf, length)
        self.offer(first)

    def offer(self, solution: T, uses: Uses | None = None) -> bool:
        """Whether a solution is the most likely so far.

        With ``uses``, those of its entries in the examples that are measured, its weights count.
        """
        hypothesis = self.make(solution)
        if uses is None:
            value = cost(hypothesis.language, self.lengths)
        else:
            value = weighted_cost(hypothesis.language, self.lengths, uses)
        if value >= self.best.value - 1e-9:
            return False
        self.winner = solution
        self.best = Best(hypothesis, False, "likelihood", value, self.max_length)
        return True

    def settle(self, solutions: Iterable[T]) -> None:
        """Choose by exact count among all the most general hypotheses, unless that is too much."""

        def size(solution: T) -> tuple[int, float]:
            language = self.make(solution).language
            return count_sentences(language, self.max_length), cost(language, self.lengths)

        try:
            self.winner = min(track(solutions, "Measuring languages"), key=size)
        except Unknown:
            spend(0)
            return
        sentences, _ = size(self.winner)
        self.best = Best(self.make(self.winner), True, "count", sentences, self.max_length)

    def try_to_prove(self, solutions: Iterable[T]) -> None:
        """Keep the likeliest, and call it optimal if none of these has a smaller language."""
        winner, likeliest = self.winner, self.best
        self.settle([winner, *solutions])
        smallest = self.best
        self.winner, self.best = winner, likeliest
        language = likeliest.hypothesis.language
        if smallest.optimal and count_sentences(language, self.max_length) == smallest.value:
            self.best = replace(smallest, hypothesis=likeliest.hypothesis)

    def is_decided(self) -> bool:
        """Whether the best is proved so. Nothing is smaller than the examples alone."""
        if not self.best.optimal:
            totals = derivations_by_length(self.best.hypothesis.language, self.max_length)
            if sum(totals) == self.examples:
                self.best = Best(
                    self.best.hypothesis, True, "count", self.examples, self.max_length
                )
        return self.best.optimal


@contextmanager
def anytime(rounds: int | None, more_steps: int = 0) -> Iterator[None]:
    """Without ``rounds``, end a search quietly at its budget, or just before the time limit."""
    require("rounds", rounds, 0)
    if rounds is not None:
        yield
        return
    # A little time is kept back for whatever is to be done with the result.
    with suppress(Unknown), time_limit(0.95 * time_left()), step_limit(_STEPS + more_steps):
        yield
