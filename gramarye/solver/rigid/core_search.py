"""Finding one grammar for a plain corpus, or proving that there is none, from a small core.

This is counterexample-guided synthesis (Solar-Lezama and others 2006):

1. Z3 finds a grammar for the core, among a few subcategories, since a small grammar extends well.
2. Greedy extension takes in the other examples. The first that it cannot joins the core.

Failing among a few subcategories proves nothing, so the complete encoding has a turn too, and both
budgets grow. Only the complete encoding proves that there is no grammar. Where both are slow,
a depth-first search around one hard sentence takes turns with them.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from gramarye.base.budget import within_budget
from gramarye.base.errors import Unknown
from gramarye.base.progress import task, track
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.rigid.sorts import Bounded, Datatypes
from gramarye.grammar.category import subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList
from gramarye.solver.answers import PartialGrammar
from gramarye.solver.rigid.core_solver import Core, CoreSolver
from gramarye.solver.rigid.greedy_extension import (
    DerivationCache,
    GroundGrammar,
    fits_anything,
    trivial_grammar,
)
from gramarye.solver.rigid.neighbourhood import Neighbourhood

_FIRST_CONFLICTS = 2000
#: With more rows than this to choose, the bounded encoding is the slower of the two.
_MOST_ROWS = 24
#: The steps of depth-first search that take about as long as a turn of Z3, for each conflict.
_STEPS_A_CONFLICT = 300
_FIRST_TURN = 2_000_000
#: How many sentences are tried as the hard one, and the steps for each.
_SUSPECTS, _SUSPECT_STEPS = 6, 500_000
_WITNESSES = 50
_WITNESS_WORDS = 7


class CoreSearch:
    """A search that can go on: with more examples, or with hypotheses to avoid."""

    def __init__(self, problem: RigidProblem, seed: int, trusts_search: bool = False) -> None:
        """With ``trusts_search``, a depth-first search that finds nothing counts as a proof."""
        self.problem = problem
        self.seed = seed
        self._trusts_search = trusts_search
        self._around: Neighbourhood | None = None
        #: The steps that the search around a hard sentence has earned, and those of its next turn.
        self._credit, self._next_turn = 0, _FIRST_TURN
        #: Whether the proof that there is no grammar came from that search, and not from Z3.
        self.refuted_by_search = False
        self.sentences = {sentence.line: sentence for sentence in problem.sentences}
        self.core = Core()
        #: Where there is no grammar, lines that have none among themselves.
        self.refuted: list[int] = []
        #: The subcategories that the bounded encoding may choose, and the conflicts of one check.
        self._rows = 2
        self._conflicts = _FIRST_CONFLICTS
        self._cache: DerivationCache = {}
        self._grammar: GroundGrammar | None = None
        self._bounded: CoreSolver | None = None
        self._unbounded: CoreSolver | None = None

    def resume(self, earlier: "CoreSearch") -> None:
        """Start from the grammar found for this problem before it had its last examples."""
        if (old := earlier._grammar) is None or earlier.core.avoided:
            return
        self.core.sentences.update(earlier.core.sentences)
        self._rows, self._cache = earlier._rows, earlier._cache
        self._grammar = grammar = GroundGrammar(self.problem, old.pool, self._cache)
        grammar.right = dict(old.right)
        grammar.frozen = set(self.problem.given_slots())
        for word, slots in earlier.problem.slots.items():
            start = self.problem.slots[word].start
            grammar.categories[start : start + len(slots)] = old.categories[
                slots.start : slots.stop
            ]

    def fork(self) -> "CoreSearch":
        """A search that starts from this one's core, and leaves this one as it is."""
        other = CoreSearch(self.problem, self.seed)
        other.core = Core(dict(self.core.sentences), list(self.core.forbidden))
        other._rows, other._cache = self._rows, self._cache
        return other

    def find_another(self, hypothesis: TermList) -> GroundGrammar | None:
        """A grammar that is no instance of this hypothesis, nor of any given here before."""
        self.core.avoided.append(hypothesis)
        self._grammar = None
        try:
            return self.find()
        except Unknown as unknown:
            unknown.partial = None  # A part of a further grammar is of no use.
            raise

    def find(self) -> GroundGrammar | None:
        """A grammar that is right on every example, or None with a proof."""
        if self.problem.start is None:
            return None
        if fits_anything(self.problem) and not self.core.avoided:
            self._grammar = trivial_grammar(self.problem)
        best: GroundGrammar | None = None
        try:
            with task("Solving", len(self.problem.sentences)) as progress:
                while (grammar := self._grammar or self._solve_core()) is not None:
                    self._grammar = grammar
                    if (wrong := self._first_wrong(grammar)) is None:
                        return grammar
                    if len(grammar.right) >= progress.done:
                        best, progress.done = grammar, len(grammar.right)
                    self._add_to_core(wrong, grammar)
                    self._grammar = None
        except Unknown as unknown:
            # A solver that was stopped halfway through an update is of no further use.
            self._bounded = self._unbounded = None
            if best and best.right:
                unknown.partial = PartialGrammar(best.lexicon(), sorted(best.right))
            raise
        return None

    def _first_wrong(self, grammar: GroundGrammar) -> Sentence | None:
        """Extend a grammar as far as it goes.

        The core is tested on Z3's own grammar, unchanged, so that each failure there is news to Z3.
        """
        for sentence in self.core.sentences.values():
            if sentence.line not in grammar.right:
                if not grammar.is_right(sentence):
                    return sentence
                grammar.accept(sentence)
        waiting = [s for s in self.problem.sentences if s.line not in grammar.right]
        for sentence in track(_common_words_first(waiting), "Placing words"):
            if not grammar.extend(sentence):
                return sentence
        return None

    def _add_to_core(self, sentence: Sentence, grammar: GroundGrammar) -> None:
        self.core.sentences[sentence.line] = sentence
        if sentence.negative and (parse := grammar.parse(sentence)):
            self.core.forbidden.append((sentence.line, parse))

    def _solve_core(self) -> GroundGrammar | None:
        """A grammar for the core, or None with a proof."""
        problem, limit = self.problem, self.problem.setting.max_categories
        if problem.corpus.kind == "structures" and problem.setting.k == 1 and not limit:
            # Structures leave nothing to search, so Z3 only has to unify them.
            self.core.sentences.update((sentence.line, sentence) for sentence in problem.positives)
            self._rows = _MOST_ROWS + 1
        while True:
            lines = list(self.core.sentences)
            fits_table: bool | None = None
            if limit or self._rows <= _MOST_ROWS:
                bounded = self._bounded_solver()
                fits_table = bounded.check(self._on(lines), self._conflicts)
                if fits_table:
                    return bounded.grammar(self._cache)
                if fits_table is False:
                    lines = bounded.refuted_lines()
                elif self._gave_up() and (answer := self._search_around()):
                    return answer[0]
            fits = self._complete.check(self._on(lines), self._conflicts)
            if fits is None:
                fits = self._complete.check(
                    self._on(self.with_witnesses(lines)), 2 * self._conflicts
                )
            if fits is None and self._gave_up() and (answer := self._search_around()):
                return answer[0]
            if fits is False:
                self.refuted = self._complete.refuted_lines()
                return None
            if fits and fits_table is None and not limit:
                return self._complete.grammar(self._cache)
            self._widen(fits_table)

    def _gave_up(self) -> bool:
        """Note that Z3 ran out of conflicts, and say whether the other search has earned a turn."""
        self._credit += _STEPS_A_CONFLICT * self._conflicts
        has_turn = self._credit >= self._next_turn
        return has_turn and not self.core.avoided and not self.problem.setting.max_categories

    def _search_around(self) -> list[GroundGrammar | None]:
        """The answer of a search around the hard sentence, if it has one within its turn."""
        problem, steps = self.problem, self._next_turn
        self._credit, self._next_turn = 0, 2 * steps
        if self._around is None and (hard := self._hard_sentence()):
            self._around = Neighbourhood(problem, hard)
        if (around := self._around) is None or around.refuted:
            return []
        if (answer := within_budget(steps, lambda: [around.find()])) is None:
            return []
        if found := answer[0]:
            grammar = GroundGrammar.of(problem, found)
            grammar.pool = subcategories(filter(None, grammar.categories))
            grammar.frozen = set(problem.given_slots())
            return [grammar]
        if not self._trusts_search:
            return []
        self.refuted, self.refuted_by_search = around.refuted, True
        return [None]

    def _hard_sentence(self) -> Sentence | None:
        """A sentence of the core without which a grammar is soon found, or else its longest."""
        positives = [s for s in self.core.sentences.values() if not s.negative]
        suspects = sorted(positives, key=lambda sentence: -len(sentence.words))[:_SUSPECTS]
        for suspect in suspects:
            others = self.problem.only([line for line in self.sentences if line != suspect.line])
            search = CoreSearch(others, self.seed)
            search._next_turn = sys.maxsize
            if within_budget(_SUSPECT_STEPS + 200 * len(self.sentences), search.find):
                return suspect
        return next(iter(suspects), None)

    def _widen(self, fits_table: bool | None) -> None:
        """Allow more conflicts if the table's check gave up, and more rows if there may be more."""
        limit = self.problem.setting.max_categories
        if fits_table is None:
            self._conflicts *= 2
        sort = self._bounded.sort if self._bounded else None
        if not limit or not isinstance(sort, Bounded) or sort.size < limit:
            self._rows += 1 + self._rows // 8
            self._bounded = None
        elif fits_table is False:
            raise Unknown(f"no grammar has at most {limit} subcategories; a larger one may")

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
        if self.refuted_by_search and (around := self._around):
            found = within_budget(self._next_turn // 2, lambda: [around.fit(self._on(lines))])
            if found and not found[0]:
                self.refuted = around.refuted
            return None if found is None else not found[0]
        try:
            fits = self._complete.check(self._on(lines), 2 * self._conflicts)
        except Unknown:
            self._unbounded = None
            raise
        if fits is False:
            self.refuted = self._complete.refuted_lines()
        return None if fits is None else not fits

    def _on(self, lines: Iterable[int]) -> list[Sentence]:
        return [self.sentences[line] for line in lines]

    def _bounded_solver(self) -> CoreSolver:
        if self._bounded is None:
            needs_basics = bool(self.problem.negatives or self.core.avoided)
            sort = Bounded(self.problem, self._rows, needs_basics)
            self._bounded = CoreSolver(self.problem, self.core, sort, self.seed)
        return self._bounded

    @property
    def _complete(self) -> CoreSolver:
        if self._unbounded is None:
            self._unbounded = CoreSolver(
                self.problem, self.core, Datatypes(self.problem), self.seed
            )
        return self._unbounded


def _common_words_first(sentences: list[Sentence]) -> list[Sentence]:
    """Sentences by their rarest words, so that few words are new at a time."""
    uses = Counter(chain.from_iterable(sentence.words for sentence in sentences))
    ranks = {word: rank for rank, (word, _) in enumerate(uses.most_common())}
    return sorted(
        sentences, key=lambda s: (max(map(ranks.__getitem__, s.words)), s.negative, len(s.words))
    )
