"""Greedy extension of a grammar to further sentences, with the chart and without a solver.

New words take categories from a small pool. Failing that, one word changes its category, if the
sentences that were right stay so. This is local search, so a failure proves nothing.
"""

from collections.abc import Iterable, Iterator

from gramarye.base.budget import spend
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.grammar import chart
from gramarye.grammar.category import Category, S, functor
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, derive, reduce
from gramarye.grammar.sentence import Sentence, Structure
from gramarye.grammar.terms import UNUSED, TermList
from gramarye.solver.method import used

Cells = tuple[tuple[Category | None, ...], ...]
#: A derivation, or None, for each string of categories met so far. Most strings recur.
DerivationCache = dict[tuple[Cells, Structure | None], Derivation | None]
#: A new category for each of some slots.
_Change = dict[int, Category]


class GroundGrammar:
    """A grammar whose variables act as basic categories, and the examples that it gets right."""

    def __init__(
        self,
        problem: RigidProblem,
        pool: Iterable[Category] = (),
        cache: DerivationCache | None = None,
    ) -> None:
        self.problem = problem
        self.pool = list(dict.fromkeys(pool))
        self._cache = {} if cache is None else cache
        #: The category in each slot.
        self.categories: list[Category | None] = [None] * len(problem.words)
        #: The slots that only the solver may change.
        self.frozen: set[int] = set()
        #: The examples that it is known to be right on, by line, and by word once that is needed.
        self.right: dict[int, Sentence] = {}
        self._by_word: dict[str, list[Sentence]] | None = None

    @classmethod
    def of(cls, problem: RigidProblem, terms: TermList) -> "GroundGrammar":
        """The lexicon of a hypothesis, or of an instance of one."""
        grammar = cls(problem)
        for slot, term in enumerate(terms):
            if term:
                grammar.categories[slot] = problem.coder.category(term)
        return grammar

    def derivation(self, sentence: Sentence) -> Derivation | None:
        """A derivation of the sentence's string of categories."""
        spend(len(sentence.words))
        cells = self.problem.cells(self.categories, sentence)
        key = cells, sentence.structure
        if key not in self._cache:
            options = [[category for category in cell if category] for cell in cells]
            found = derivable(sentence, options)
            self._cache[key] = next(derive(sentence, options)) if found else None
        return self._cache[key]

    def parse(self, sentence: Sentence) -> Parse | None:
        """The same, as slots and applications."""
        if (derivation := self.derivation(sentence)) is None:
            return None
        pairs = zip(derivation.categories, self.problem.choices(sentence), strict=True)
        slots = [self.categories.index(category, r.start, r.stop) for category, r in pairs]
        return Parse(tuple(slots), derivation.structure)

    def hypothesis(self) -> TermList:
        """The hypothesis of this grammar's parses, of which it is an instance."""
        problem = self.problem
        assert problem.start is not None
        found = problem.extended(problem.start, filter(None, map(self.parse, problem.positives)))
        assert found is not None
        return found

    def instance_of(self, hypothesis: TermList) -> TermList:
        """The grammar itself, with only the slots that its hypothesis uses."""
        pairs = zip(self.categories, hypothesis, strict=False)
        return TermList.of(
            self.problem.coder.term(c) if c and term else UNUSED for c, term in pairs
        )

    def lexicon(self) -> Lexicon:
        """The words that have a category so far."""
        pairs = zip(self.problem.words, self.categories, strict=True)
        return Lexicon((word, category) for word, category in pairs if category)

    def is_right(self, sentence: Sentence) -> bool:
        """Whether a positive example is derived, or a negative one is not."""
        return (self.derivation(sentence) is None) == sentence.negative

    def extend(self, sentence: Sentence) -> bool:
        """Get an example right if that needs only categories for new words, or one changed."""
        used("greedy extension")
        if not self.is_right(sentence) and not any(map(self._try, self._changes(sentence))):
            return False
        self.accept(sentence)
        return True

    def accept(self, sentence: Sentence) -> None:
        """Note an example that is right, and must stay so."""
        self.right[sentence.line] = sentence
        if self._by_word is not None:
            for word in set(sentence.words):
                self._examples(word).append(sentence)

    def _examples(self, word: str) -> list[Sentence]:
        if self._by_word is None:
            self._by_word = {}
            for sentence in self.right.values():
                for each in set(sentence.words):
                    self._by_word.setdefault(each, []).append(sentence)
        return self._by_word.setdefault(word, [])

    def _changes(self, sentence: Sentence) -> Iterator[_Change]:
        """Changes that get an example right, the least disturbing first."""
        choices = self.problem.choices(sentence)
        new = {r[0] for r in choices if not any(self.categories[r.start : r.stop])}
        if new and not sentence.negative:
            yield from self._new_words(sentence, new)

        def disturbance(slot: int) -> tuple[bool, int]:
            return self.categories[slot] is not None, len(self._examples(self.problem.words[slot]))

        slots = dict.fromkeys(slot for own in choices for slot in own)
        movable = [slot for slot in slots if slot not in self.frozen and slot not in new]
        for slot in sorted(movable, key=disturbance):
            for category in self.pool:
                before, self.categories[slot] = self.categories[slot], category
                try:
                    right = self.is_right(sentence)
                finally:
                    self.categories[slot] = before
                if right:
                    yield {slot: category}

    def _new_words(self, sentence: Sentence, new: set[int]) -> Iterator[_Change]:
        """Categories for new words: each in turn takes one with which the others can still do."""
        choices = self.problem.choices(sentence)

        def options(slots: range, chosen: _Change) -> Iterable[Category]:
            if slots[0] in chosen:
                return [chosen[slots[0]]]
            if slots[0] in new:
                return self.pool
            return filter(None, self.categories[slots.start : slots.stop])

        def possible(chosen: _Change) -> bool:
            return derivable(sentence, [options(slots, chosen) for slots in choices])

        first, *others = sorted(new)
        for category in self.pool:
            chosen: _Change | None = {first: category} if possible({first: category}) else None
            for slot in others:
                if chosen is not None:
                    chosen = next(filter(possible, [chosen | {slot: c} for c in self.pool]), None)
            if chosen is not None:
                yield chosen

    def _try(self, change: _Change) -> bool:
        """Make a change, and keep it if the examples that were right stay so."""
        before = {slot: self.categories[slot] for slot in change}
        for slot, category in change.items():
            self.categories[slot] = category
        # Filling an empty slot loses no derivation, so it can wrong only a negative example.
        if not self.problem.negatives and not any(before.values()):
            return True
        examples = (each for slot in change for each in self._examples(self.problem.words[slot]))
        kept = False
        try:
            kept = all(map(self.is_right, examples))
        finally:
            if not kept:
                for slot, old in before.items():
                    self.categories[slot] = old
        return kept


def derivable(sentence: Sentence, options: Iterable[Iterable[Category]]) -> bool:
    """Whether a sentence is derived with one of these categories for each word."""
    return S in reduce([dict.fromkeys(cell, 1) for cell in options], chart.COUNTING, sentence)


def fits_anything(problem: RigidProblem) -> bool:
    """Whether every corpus has a grammar under this problem's options."""
    setting = problem.setting
    unconstrained = not problem.negatives and not problem.initial.given
    roomy = setting.k > 1 and setting.max_categories != 1
    return unconstrained and roomy and problem.corpus.kind != "structures"


def trivial_grammar(problem: RigidProblem) -> GroundGrammar:
    r"""The grammar that then fits: one word of each sentence is ``S``, and the others ``S\S``."""
    used("the trivial two-valued grammar")
    forward = problem.setting.direction == "forward"
    modifier = functor("/" if forward else "\\", S, S)
    grammar = GroundGrammar(problem, [S, modifier])
    for sentence in problem.positives:
        head = len(sentence.words) - 1 if forward else 0
        for at, word in enumerate(sentence.words):
            wanted = S if at == head else modifier
            slot = next(s for s in problem.slots[word] if grammar.categories[s] in (None, wanted))
            grammar.categories[slot] = wanted
        grammar.accept(sentence)
    return grammar
