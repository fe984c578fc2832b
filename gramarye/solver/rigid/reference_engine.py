"""The reference engine for plain corpora: the learner of Moreau (2004), as section 3.1 gives it."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from gramarye.base.budget import spend
from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import AXIOM, Term, TermList, functor_term, variables_from
from gramarye.solver.engine import check_held
from gramarye.solver.method import REFERENCE, remembered, used
from gramarye.solver.rigid.engine import RigidEngine

_HELD = 100_000
_LONGEST = 200


class RigidReference(RigidEngine):
    """The engine that holds every hypothesis, and composes each with each parse of a sentence."""

    @remembered
    def unifiers(self) -> list[TermList]:
        used(REFERENCE)
        held = [] if self.problem.start is None else [self.problem.start]
        shortest_first = sorted(self.problem.positives, key=lambda sentence: len(sentence.words))
        for sentence in track(shortest_first, "Learning"):
            following: dict[TermList, None] = {}
            for hypothesis in held:
                for found in self.parses(hypothesis, sentence):
                    following[self.problem.canonical(found)] = None
                    check_held(len(following), "the reference engine", _HELD)
            held = list(following)
        return held

    def parses(self, hypothesis: TermList, sentence: Sentence) -> Iterator[TermList]:
        """The hypothesis under each way to derive a sentence. Goals are kept after the slots."""
        size = len(sentence.words)
        if size > _LONGEST:
            raise Unknown(f"line {sentence.line} is too long for the reference engine")
        fresh = list(islice(variables_from(self.problem.next_variable(hypothesis)), 2 * size))
        for slots in product(*self.problem.choices(sentence)):
            terms = hypothesis.terms()
            for at, slot in enumerate(slots):
                terms[slot] = terms[slot] or fresh[size + at]
            yield from self.derive(TermList.of([*terms, AXIOM]), sentence, slots, 0, size, fresh)

    def derive(
        self,
        goals: TermList,
        sentence: Sentence,
        slots: Sequence[int],
        i: int,
        j: int,
        fresh: list[Term],
    ) -> Iterator[TermList]:
        """Derive the last goal, A, from words ``i`` to ``j``: as A/B and B, or the mirror."""
        spend(5)
        *rest, goal = goals.terms()
        if j - i == 1 and (solved := goals.popped(rest[slots[i]])):
            yield solved
        for k, rule in product(range(i + 1, j), self.problem.rules):
            if sentence.structure is None or (rule, i, k, j) in sentence.structure:
                head = functor_term(rule == "FA", fresh[k], goal)
                left, right = (head, fresh[k]) if rule == "FA" else (fresh[k], head)
                both = TermList.of([*rest, right, left])
                for halfway in self.derive(both, sentence, slots, i, k, fresh):
                    yield from self.derive(halfway, sentence, slots, k, j, fresh)
