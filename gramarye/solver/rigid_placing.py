"""Extending a grammar without the solver: new words take categories that it already has."""

from collections.abc import Iterable, Iterator

from gramarye.encodings.rigid import Parse, RigidProblem
from gramarye.grammar import chart
from gramarye.grammar.category import Category, S
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, derive, reduce
from gramarye.grammar.sentence import Sentence, Structure

Cells = tuple[tuple[Category | None, ...], ...]
#: A derivation, or None, for each string of categories met so far. Most strings recur.
Memo = dict[tuple[Cells, Structure | None], Derivation | None]


class Placing:
    """A grammar without variables, and the examples that it is known to be right on."""

    def __init__(self, problem: RigidProblem, pool: Iterable[Category], memo: Memo) -> None:
        self.problem = problem
        self.pool = list(dict.fromkeys(pool))
        self.memo = memo
        #: The category in each slot.
        self.categories: list[Category | None] = [None] * len(problem.words)
        #: The slots that only the solver may change.
        self.frozen: set[int] = set()
        self.right: dict[int, Sentence] = {}
        self._with: dict[str, list[Sentence]] | None = None

    def derivation(self, sentence: Sentence) -> Derivation | None:
        """A derivation of the sentence's string of categories."""
        key = cells, _ = self.problem.cells(self.categories, sentence), sentence.structure
        if key not in self.memo:
            options = [[category for category in cell if category] for cell in cells]
            leaves = [dict.fromkeys(cell, 1) for cell in options]
            derivable = S in reduce(leaves, chart.COUNTING, sentence)
            self.memo[key] = next(derive(sentence, options)) if derivable else None
        return self.memo[key]

    def parse(self, sentence: Sentence) -> Parse | None:
        """The same, as slots and applications."""
        if (derivation := self.derivation(sentence)) is None:
            return None
        pairs = zip(derivation.categories, self.problem.choices(sentence), strict=True)
        slots = [self.categories.index(category, r.start, r.stop) for category, r in pairs]
        return Parse(tuple(slots), derivation.structure)

    def hypothesis(self) -> str:
        """The hypothesis of this grammar's parses, of which it is an instance."""
        problem = self.problem
        assert problem.start is not None
        state = problem.extended(problem.start, filter(None, map(self.parse, problem.positives)))
        assert state is not None
        return state

    def state(self, hypothesis: str) -> str:
        """The grammar itself, with the slots that its hypothesis uses."""
        pairs = zip(self.categories, hypothesis.split(" "), strict=True)
        return " ".join(self.problem.coder.code(c) if c and used else "" for c, used in pairs)

    def lexicon(self) -> Lexicon:
        """The words placed so far."""
        pairs = zip(self.problem.words, self.categories, strict=True)
        return Lexicon((word, category) for word, category in pairs if category)

    def is_right(self, sentence: Sentence) -> bool:
        """Whether a positive example is derived, or a negative one is not."""
        return (self.derivation(sentence) is None) == sentence.negative

    def take(self, sentence: Sentence) -> bool:
        """Get an example right if that needs only new words placed, or one word moved."""
        if not self.is_right(sentence) and not any(map(self._try, self._changes(sentence))):
            return False
        self.right[sentence.line] = sentence
        for word in set(sentence.words) if self._with is not None else ():
            self._examples(word).append(sentence)
        return True

    def _examples(self, word: str) -> list[Sentence]:
        if self._with is None:
            self._with = {}
            for sentence in self.right.values():
                for each in set(sentence.words):
                    self._with.setdefault(each, []).append(sentence)
        return self._with.setdefault(word, [])

    def _changes(self, sentence: Sentence) -> Iterator[dict[int, Category]]:
        """Changes that get an example right, the least disturbing first."""
        choices = self.problem.choices(sentence)
        new = {r[0] for r in choices if not any(self.categories[r.start : r.stop])}
        if new and not sentence.negative:
            yield from self._derivations(sentence, new)
        movable = dict.fromkeys(
            s for r in choices for s in r if s not in self.frozen and s not in new
        )
        for slot in sorted(
            movable,
            key=lambda s: (
                self.categories[s] is not None,
                len(self._examples(self.problem.words[s])),
            ),
        ):
            for category in self.pool:
                before, self.categories[slot] = self.categories[slot], category
                right = self.is_right(sentence)
                self.categories[slot] = before
                if right:
                    yield {slot: category}

    def _derivations(self, sentence: Sentence, new: set[int]) -> Iterator[dict[int, Category]]:
        """Categories for new words: each in turn takes one with which the others can still do."""
        choices = self.problem.choices(sentence)
        placed: dict[int, Category] = {}

        def possible() -> bool:
            leaves = [
                dict.fromkeys(
                    [placed[r[0]]]
                    if r[0] in placed
                    else self.pool
                    if r[0] in new
                    else filter(None, self.categories[r.start : r.stop]),
                    1,
                )
                for r in choices
            ]
            return S in reduce(leaves, chart.COUNTING, sentence)

        first, *others = sorted(new)
        for category in self.pool:
            placed = {first: category}
            for slot in others if possible() else ():
                if not any(placed.update({slot: each}) or possible() for each in self.pool):
                    break
            if possible():
                yield placed

    def _try(self, change: dict[int, Category]) -> bool:
        before = {slot: self.categories[slot] for slot in change}
        for slot, category in change.items():
            self.categories[slot] = category
        # Filling an empty slot loses no derivation, so it can wrong only a negative example.
        if not self.problem.negatives and not any(before.values()):
            return True
        examples = (each for slot in change for each in self._examples(self.problem.words[slot]))
        if all(map(self.is_right, examples)):
            return True
        for slot, old in before.items():
            self.categories[slot] = old
        return False
