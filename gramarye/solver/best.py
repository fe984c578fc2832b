"""The hypothesis with the smallest language, as the paper asks at the end of section 3.1."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Literal

from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.encodings.rigid import RigidProblem
from gramarye.grammar.language import count_sentences, derivations_by_length
from gramarye.grammar.sentence import Sentence
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.measure import cost, lengths_of
from gramarye.solver.rigid_beam import Beam
from gramarye.solver.typed_engine import TypedEngine
from gramarye.solver.typed_preferring import proposals
from gramarye.solver.typed_z3 import TypedAuto, TypedZ3

#: The most hypotheses of a typed space that are all measured, and the widest rigid beam.
_LISTED, _WIDEST = 512, 100_000
#: The sizes of vocabulary for which classes of words are guessed.
_FEW_WORDS, _MANY_WORDS = 12, 600


@dataclass(frozen=True, slots=True)
class Best:
    """The best hypothesis found, and whether it is proved that none has a smaller language.

    By the ``count`` measure, ``value`` is its number of sentences of up to ``max_length`` words.
    By ``likelihood``, it is the negative log-likelihood in nats of its lexicon and of the examples
    up to that length.
    """

    hypothesis: Hypothesis
    optimal: bool
    measure: Literal["count", "likelihood"]
    value: float
    max_length: int


class Contest:
    """Keeps the best of the hypotheses offered, so that a search can be cut short at any time."""

    def __init__(
        self,
        make: Callable[[Any], Hypothesis],
        first: Any,
        sentences: list[Sentence],
        max_length: int,
    ) -> None:
        self.make = make
        self.max_length = max_length
        self.lengths = lengths_of(sentences, max_length)
        self.examples = len(
            {s.labels for s in sentences if not s.negative and len(s.words) <= max_length}
        )
        self.best = Best(make(first), False, "likelihood", math.inf, max_length)
        self.offer(first)

    def offer(self, solution: Any) -> bool:
        """Whether a solution is the most likely so far."""
        hypothesis = self.make(solution)
        value = cost(hypothesis.language, self.lengths)
        if improved := value < self.best.value - 1e-9:
            self.best = Best(hypothesis, False, "likelihood", value, self.max_length)
        return improved

    def settle(self, solutions: Iterable[Any]) -> None:
        """Choose by exact count among all the most general hypotheses, unless that is too much."""
        with suppress(Unknown):
            ranked = []
            for hypothesis in map(self.make, track(solutions, "Measuring languages")):
                size = count_sentences(hypothesis.language, self.max_length)
                ranked.append((size, cost(hypothesis.language, self.lengths), hypothesis))
            size, _, hypothesis = min(ranked, key=lambda each: each[:2])
            self.best = Best(hypothesis, True, "count", size, self.max_length)

    def at_bound(self) -> bool:
        """Whether the best derives the examples alone, so that nothing can be smaller."""
        language = self.best.hypothesis.language
        if (
            not self.best.optimal
            and sum(derivations_by_length(language, self.max_length)) == self.examples
        ):
            self.best = Best(self.best.hypothesis, True, "count", self.examples, self.max_length)
        return self.best.optimal


def improve_rigid(contest: Contest, problem: RigidProblem, rounds: int | None) -> None:
    """Widen the beam until it drops nothing.

    With many words, the ways in which each might differ from its fellows crowd the right
    hypothesis out of any beam. So searches that tie similar words together take turns with it.
    """
    beam = Beam(problem, contest.max_length)
    tied = []
    if (
        problem.setting.k == 1
        and not problem.has_sets
        and _FEW_WORDS < len(problem.slots) <= _MANY_WORDS
    ):
        from gramarye.solver.word_classes import guesses

        partitions = guesses([sentence.words for sentence in problem.positives])
        tied = [Beam(problem, contest.max_length, classes) for classes in partitions]
    for number in islice(count(), rounds):
        width = 4 * 3**number
        for rank, each in enumerate(tied):
            for state in () if each.complete else each.run(width * (6 if rank < 3 else 1)):
                contest.offer(state)
        found = beam.run(width)
        for state in found:
            contest.offer(state)
        if beam.complete:
            contest.settle(found)
        if contest.at_bound() or beam.complete or width > _WIDEST:
            return


def improve_typed(contest: Contest, engine: TypedEngine, rounds: int | None) -> None:
    """Measure every hypothesis of a small space, and search a large one."""
    z3 = engine if isinstance(engine, TypedZ3) else TypedAuto(engine.problem, engine.seed)
    if len(z3.parts(True)) <= 32:
        found = list(islice(engine.solutions(True), _LISTED + 1))
        if len(found) <= _LISTED:
            contest.settle(found)
    stream = proposals(z3)
    with suppress(StopIteration):
        improved: Any = None
        for _ in track(islice(count(), rounds), "Improving"):
            if contest.at_bound():
                return
            improved = contest.offer(stream.send(improved))
