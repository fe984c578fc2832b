"""Moreau's learner as section 3.1 of the paper gives it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, product

from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.unify import AXIOM, functor, unify, variable
from gramarye.solver.engine import check_held
from gramarye.solver.rigid_engine import RigidEngine

_HELD = 100_000
_LONGEST = 200


class RigidReference(RigidEngine):
    """Holds every hypothesis, and composes each with each parse of the next sentence."""

    name = "reference"

    @cached_property
    def held(self) -> list[str]:
        """What is left after the last sentence."""
        held = [] if self.problem.start is None else [self.problem.start]
        for sentence in track(
            sorted(self.problem.positives, key=lambda s: len(s.words)), "Learning"
        ):
            following: dict[str, None] = {}
            for hypothesis in held:
                for state in self.parses(hypothesis, sentence):
                    following[self.problem.canonical(state)] = None
                    check_held(len(following), self.name, _HELD)
            held = list(following)
        return held

    def states(self) -> list[str]:
        return self.held

    def parses(self, state: str, sentence: Sentence) -> Iterator[str]:
        """The state under each way to derive a sentence. The goal is kept after the slots."""
        if len(sentence.words) > _LONGEST:
            raise Unknown(f"line {sentence.line} is too long for the reference engine")
        fresh = map(variable, count(self.problem.fresh(state)))
        names = [next(fresh) for _ in range(2 * len(sentence.words))]
        for slots in product(*self.problem.choices(sentence)):
            terms = state.split(" ")
            for at, slot in enumerate(slots):
                terms[slot] = terms[slot] or names[-1 - at]
            start = " ".join([*terms, AXIOM])
            yield from self.derive(start, sentence, slots, 0, len(slots), names)

    def derive(
        self, state: str, sentence: Sentence, slots: Sequence[int], i: int, j: int, names: list[str]
    ) -> Iterator[str]:
        """Derive the last goal, A, from words ``i`` to ``j``: as A/B and B, or the mirror."""
        time_left()
        rest, goal = state.rsplit(" ", 1)
        if j - i == 1 and (solved := unify(rest, rest.split(" ")[slots[i]], goal)):
            yield solved
        for k, rule in product(range(i + 1, j), self.problem.rules):
            if sentence.structure is None or (rule, i, k, j) in sentence.structure:
                head = functor(rule == "FA", names[k], goal)
                left, right = (head, names[k]) if rule == "FA" else (names[k], head)
                for halfway in self.derive(f"{rest} {right} {left}", sentence, slots, i, k, names):
                    yield from self.derive(halfway, sentence, slots, k, j, names)
