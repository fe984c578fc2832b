"""Finding one grammar for a plain corpus, or proving that there is none.

Z3 sees only a core: the examples that placing words could not get right. It looks for a grammar
of the core among a few subcategories, because a small grammar extends to the rest of the corpus.
Failing that proves nothing, so the complete encoding has a turn too, and both budgets grow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from gramarye.base.errors import Unknown
from gramarye.base.progress import task, track
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.category_sorts import Bounded, Datatypes, Sort, value
from gramarye.encodings.rigid import Parse, RigidProblem
from gramarye.encodings.rigid_smt import Encoding
from gramarye.encodings.smtlib import asserted, declared
from gramarye.grammar import unify as coded
from gramarye.grammar.category import Category, S, functor, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.solver.rigid_placing import Memo, Placing
from gramarye.solver.z3_session import GaveUp, Session

_FIRST_BUDGET = 2000
#: With more rows than this to choose, the bounded encoding is the slower of the two.
_MOST_ROWS = 24
_WITNESSES = 50
_WITNESS_WORDS = 7


class Finder:
    """A search that can go on: with more examples, or with hypotheses to avoid."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem = problem
        self.seed = seed
        self.sentences = {sentence.line: sentence for sentence in problem.sentences}
        self.core: dict[int, Sentence] = {}
        #: The ways in which negative examples have been derived so far, with their lines.
        self.forbidden: list[tuple[int, Parse]] = []
        self.avoided: list[str] = []
        #: Where there is no grammar, lines that have none among themselves.
        self.refuted: list[int] = []
        self.rows = 2
        self.budget = _FIRST_BUDGET
        self.memo: Memo = {}
        self.placing: Placing | None = None
        self._table: _Solver | None = None

    def resume(self, earlier: "Finder") -> None:
        """Start from the grammar found for this problem before it had its last examples."""
        if (old := earlier.placing) is None or earlier.avoided:
            return
        self.core, self.rows, self.memo = dict(earlier.core), earlier.rows, earlier.memo
        self.placing = Placing(self.problem, old.pool, self.memo)
        self.placing.right = dict(old.right)
        self.placing.frozen = set(self.problem.fixed())
        for word, slots in earlier.problem.slots.items():
            mine = self.problem.slots[word]
            self.placing.categories[mine.start : mine.stop] = old.categories[
                slots.start : slots.stop
            ]

    def fork(self) -> "Finder":
        """A search that starts from this one's core, and leaves this one as it is."""
        other = Finder(self.problem, self.seed)
        other.core, other.forbidden = dict(self.core), list(self.forbidden)
        other.rows, other.memo = self.rows, self.memo
        return other

    def find_another(self, state: str) -> Placing | None:
        """A grammar that is no instance of this state, nor of any given here before."""
        self.avoided.append(state)
        self.placing = None
        try:
            return self.find()
        except Unknown as unknown:
            raise Unknown(str(unknown)) from None  # A part of a further grammar is of no use.

    def find(self) -> Placing | None:
        """A grammar that is right on every example, or None with a proof."""
        if self.problem.start is None:
            return None
        best = 0
        try:
            with task("Solving", len(self.problem.sentences)) as progress:
                while self.placing or self._solve():
                    assert self.placing
                    wrong = next(
                        (s for s in self._agenda(self.placing) if not self.placing.take(s)), None
                    )
                    if wrong is None:
                        return self.placing
                    if len(self.placing.right) >= best:
                        progress.done, partial = (best := len(self.placing.right)), self.placing
                    self._ask(wrong, self.placing)
                    self.placing = None
        except Unknown as unknown:
            if not best:
                raise
            raise Unknown(
                str(unknown), lexicon=partial.lexicon(), lines=sorted(partial.right)
            ) from None
        return None

    def _agenda(self, placing: Placing) -> Iterator[Sentence]:
        """The core, then the rest by their rarest words, so that few words are new at a time."""
        waiting = [s for s in self.problem.sentences if s.line not in placing.right]
        uses = Counter(chain.from_iterable(sentence.words for sentence in waiting))
        ranks = {word: rank for rank, (word, _) in enumerate(uses.most_common())}
        waiting.sort(key=lambda s: (max(map(ranks.__getitem__, s.words)), s.negative, len(s.words)))
        waiting.sort(key=lambda s: s.negative if s.line in self.core else 2)
        return track(waiting, "Placing words")

    def _ask(self, sentence: Sentence, placing: Placing) -> None:
        self.core[sentence.line] = sentence
        if sentence.negative and (parse := placing.parse(sentence)):
            self.forbidden.append((sentence.line, parse))

    def _solve(self) -> bool:
        """Find a grammar for the core."""
        limit = self.problem.setting.max_categories
        if self.problem.corpus.kind == "structures" and self.problem.setting.k == 1 and not limit:
            self.core.update((sentence.line, sentence) for sentence in self.problem.positives)
            self.rows = _MOST_ROWS + 1
        while True:
            lines = list(self.core)
            bounded = self._bounded() if limit or self.rows <= _MOST_ROWS else None
            if bounded and (verdict := bounded.check(lines, self.budget)):
                self.placing = bounded.placing()
                return True
            if bounded and verdict is False:
                lines = bounded.core()
            complete = self._complete
            proof = complete.check(lines, self.budget)
            if proof is None:
                proof = complete.check(self.with_witnesses(lines), 2 * self.budget)
            if proof is False:
                self.refuted = complete.core()
                return False
            if proof and not limit and (not bounded or verdict is None):
                self.placing = complete.placing()
                return True
            if not bounded or verdict is None:
                self.budget *= 2
            if bounded and limit and bounded.size >= limit:
                if verdict is False:
                    raise Unknown(f"no grammar has at most {limit} subcategories; a larger one may")
            else:
                self.rows += 1 + self.rows // 8
                self._table = None

    def with_witnesses(self, lines: list[int], without: str | None = None) -> list[int]:
        """These lines and the shortest others over their words, which make a proof far shorter.

        Sentences that have the word ``without`` are left out.
        """
        words = {word for line in lines for word in self.sentences[line].words} - {without}
        kept = [line for line in lines if without not in self.sentences[line].words]
        others = (s for s in self.problem.positives if words.issuperset(s.words))
        short = sorted(others, key=lambda sentence: len(sentence.words))[:_WITNESSES]
        return list(dict.fromkeys(kept + [s.line for s in short if len(s.words) <= _WITNESS_WORDS]))

    def refute(self, lines: list[int]) -> bool | None:
        """After a proof, whether these lines have one too; None if that is not soon seen."""
        solver = self._complete
        verdict = solver.check(lines, 2 * self.budget)
        if verdict is False:
            self.refuted = solver.core()
        return None if verdict is None else not verdict

    def _bounded(self) -> "_Solver":
        if self._table is None:
            sort = Bounded(self.problem, self.rows, bool(self.problem.negatives or self.avoided))
            self._table = _Solver(self, sort)
        return self._table

    @cached_property
    def _complete(self) -> "_Solver":
        return _Solver(self, Datatypes(self.problem))


class _Solver:
    """One encoding of a finder's core, kept up to date with it."""

    def __init__(self, finder: Finder, sort: Sort) -> None:
        self.finder = finder
        self.sort = sort
        self.size = sort.size if isinstance(sort, Bounded) else 0
        self.encoding = Encoding(finder.problem, sort)
        self.session = Session(sort.logic, finder.seed)
        self.lines: set[int] = set()
        self.forbidden = self.avoided = 0

    def check(self, lines: list[int], budget: int) -> bool | None:
        """Whether these examples have a grammar of this sort; None if the budget ran out."""
        finder, encoding = self.finder, self.encoding
        for line in [*finder.core, *lines]:
            if line not in self.lines:
                sentence = finder.sentences[line]
                self.lines.add(line)
                if sentence.negative:
                    encoding.pending.append(declared([f"s{line}"]))
                else:
                    encoding.add(sentence)
        formulas = [
            f"(not (and s{n} {encoding.holds(p)}))" for n, p in finder.forbidden[self.forbidden :]
        ]
        formulas += [f"(not {encoding.matches(state)})" for state in finder.avoided[self.avoided :]]
        self.forbidden, self.avoided = len(finder.forbidden), len(finder.avoided)
        self.session.add(encoding.script() + asserted(formulas))
        self.session.allow_conflicts(budget)
        try:
            return self.session.check([f"s{line}" for line in lines])
        except GaveUp:
            return None

    def core(self) -> list[int]:
        """The examples behind the last check's failure."""
        return sorted(int(switch[1:]) for switch in self.session.core())

    def placing(self) -> Placing:
        """The grammar of the last model."""
        finder, problem, model = self.finder, self.finder.problem, self.session.model()
        values, pool = self._values(model)
        if not problem.setting.max_categories:
            pool += [functor(slash, S, S) for slash in problem.setting.slash or "/\\"]
        placing = Placing(problem, pool, finder.memo)
        placing.frozen = set(problem.fixed()).union(*map(coded.constrained, finder.avoided))
        positives = (sentence for sentence in finder.core.values() if not sentence.negative)
        used = placing.frozen.union(*(self.encoding.parse(s, model).slots for s in positives))
        for slot in used:
            placing.categories[slot] = values[self.encoding.slots[slot]]
        return placing

    def _values(self, model: Mapping[str, str]) -> tuple[dict[str, Category], list[Category]]:
        """The category of each slot's constant, and all the categories that the model has."""
        problem, names = self.finder.problem, set(self.encoding.slots.values())
        category = problem.coder.category
        values = {name: category(term) for term, name in self.sort.constants.items()}
        if isinstance(self.sort, Bounded):
            table = list(map(category, self.sort.table(model, problem.first_fresh)))
            return {name: table[value(model, name)] for name in names} | values, table
        basics = dict(values)

        def read(term: Any) -> Recursion[Category]:
            head = term.decl().name()
            if head not in ("over", "under"):
                fresh = coded.variable(problem.first_fresh + len(basics))
                return basics.setdefault(term.sexpr(), category(fresh))
            left, right = (yield read(term.arg(0))), (yield read(term.arg(1)))
            return functor("/", right, left) if head == "over" else functor("\\", left, right)

        values = dict.fromkeys(names, S) | values
        values.update((name, run(read(term))) for name, term in self.session.terms(names).items())
        return values, subcategories([S, *(values[name] for name in sorted(names))])[
            : 4 * _MOST_ROWS
        ]
