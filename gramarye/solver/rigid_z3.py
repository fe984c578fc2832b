"""The Z3 engine for plain corpora, and the default one, which may list by direct search."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from gramarye.base.errors import Unknown
from gramarye.base.progress import task
from gramarye.encodings.rigid import RigidProblem
from gramarye.encodings.rigid_smt import size_of
from gramarye.grammar import unify as coded
from gramarye.solver import rigid_order
from gramarye.solver.engine import minimal
from gramarye.solver.rigid_direct import RigidDirect, Stalled
from gramarye.solver.rigid_engine import RigidEngine
from gramarye.solver.rigid_finding import Finder
from gramarye.solver.rigid_listing import Lister
from gramarye.solver.rigid_placing import Placing

#: The applications up to which the complete encoding of a whole corpus is quick to solve.
_SMALL = 1500
#: The applications up to which direct search is tried.
_MEDIUM = 50_000
#: A conflict of so few sentences is quick to minimise as it is.
_FEW = 5


class RigidZ3(RigidEngine):
    """Z3 chooses the parses, and unification turns them into a hypothesis."""

    name = "z3"

    def __init__(self, problem: RigidProblem, seed: int = 0) -> None:
        super().__init__(problem, seed)
        self.finder = Finder(problem, seed)

    @cached_property
    def grammar(self) -> Placing | None:
        """A grammar without variables, or None if there is proved to be none."""
        return self.finder.find()

    def satisfiable(self) -> bool:
        return self.grammar is not None

    @cached_property
    def first(self) -> str | None:
        if self.grammar is None:
            return None
        state, limit = self.grammar.hypothesis(), self.problem.setting.max_categories
        if not limit and not self.problem.has_sets and size_of(self.problem) <= _SMALL:
            return rigid_order.most_general_over(self.problem, state)
        if limit and len(coded.subterms(state.split(" "))) > limit:
            return self.grammar.state(state)
        return state

    def states(self) -> Iterator[str]:
        if self.grammar is None:
            return
        yield self.grammar.hypothesis()
        if size_of(self.problem) <= _SMALL or self.problem.has_sets:
            yield from Lister(self.problem, self.seed).hypotheses()
            return
        # The complete encoding stalls on a large corpus, unless its categories are all but given.
        patterns = []
        for state in self._apart(False):
            yield state
            patterns.append(state)
        lister = Lister(self.problem, self.seed)
        for pattern in patterns:
            yield from lister.instances(pattern)

    def candidates(self, most_general: bool) -> Iterable[str]:
        if not most_general or self.problem.has_sets or not self.satisfiable():
            return super().candidates(most_general)
        if size_of(self.problem) > _SMALL:
            return self._apart(True)
        return self.distinct(Lister(self.problem, self.seed).hypotheses(True))

    def _apart(self, most_general: bool) -> Iterator[str]:
        """Hypotheses of which none is an instance of an earlier one, until there is no other."""
        finder, grammar = self.finder.fork(), self.grammar
        while grammar:
            state = grammar.hypothesis()
            state = rigid_order.most_general_over(self.problem, state) if most_general else state
            yield state
            grammar = finder.find_another(state)

    @cached_property
    def agreed(self) -> str:
        if self.problem.has_sets or self.problem.setting.max_categories:
            return super().agreed
        assert self.first is not None
        pattern, finder = self.first, self.finder.fork()
        while True:
            if (grammar := finder.find_another(pattern)) is None:
                return pattern
            pattern = self.generalised(pattern, grammar.hypothesis())

    @cached_property
    def conflict(self) -> list[int]:
        finder, problem = self.finder, self.problem.unbounded()
        # Near a minimal conflict every check is hard, the more so the more words it has. So words
        # go first, while further sentences over the remaining ones keep the checks easy.
        smallest = self._supported(finder.refuted)

        def fails(lines: list[int]) -> bool:
            nonlocal smallest
            if set(lines) >= set(finder.refuted) and not problem.negatives:
                verdict: bool | None = True
            else:
                # The proof's solver has learned much, but not all about negative examples.
                verdict = None if problem.negatives or not lines else finder.refute(lines)
            if verdict is None:
                verdict = not RigidZ3(problem.only(lines), self.seed).satisfiable()
            smallest = min(smallest, lines, key=len) if verdict else smallest
            return verdict

        try:
            with task("Finding a minimal conflict"):
                tried: set[str] = set()
                while len(finder.refuted) > _FEW and (word := self._rarest(finder.refuted, tried)):
                    tried.add(word)
                    finder.refute(finder.with_witnesses(finder.refuted, word))
                smallest = self._supported(finder.refuted)
                return sorted(minimal(smallest, fails))
        except Unknown as unknown:
            raise Unknown(str(unknown), conflict=sorted(smallest)) from None

    def _rarest(self, lines: list[int], tried: set[str]) -> str | None:
        uses = Counter(word for line in lines for word in self.finder.sentences[line].words)
        return min((word for word in uses if word not in tried), key=uses.__getitem__, default=None)

    def _supported(self, lines: list[int]) -> list[int]:
        """The lines, shortest first, with positive examples that bring the negative ones' words."""
        chosen = {line: self.finder.sentences[line] for line in lines}
        wanted = {word for s in chosen.values() if s.negative for word in s.words}
        for sentence in sorted(
            self.problem.positives, key=lambda s: (s.line not in chosen, len(s.words))
        ):
            if not wanted.isdisjoint(sentence.words):
                chosen[sentence.line] = sentence
                wanted.difference_update(sentence.words)
        return sorted(chosen, key=lambda line: (len(chosen[line].words), line))


class RigidAuto(RigidZ3):
    """Z3, except that a space in which direct search soon finds a hypothesis is listed that way."""

    @cached_property
    def direct(self) -> RigidDirect | None:
        """The direct search, if it suits this problem."""
        if size_of(self.problem) > _MEDIUM:
            return None
        engine = RigidDirect(self.problem, patience=100_000)
        try:
            next(engine.distinct(engine.states()), None)
        except Stalled:
            return None
        engine.patience = 0
        return engine

    @property
    def lister(self) -> str:
        return (self.direct or self).name

    def candidates(self, most_general: bool) -> Iterable[str]:
        if self.direct and (
            not most_general or self.problem.has_sets or size_of(self.problem) <= _SMALL
        ):
            return self.direct.candidates(most_general)
        return super().candidates(most_general)

    def states(self) -> Iterator[str]:
        return self.direct.states() if self.direct else super().states()
