"""A lexicon: an AB categorial grammar (Tellier, Definition 1)."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import starmap
from math import log
from types import MappingProxyType
from typing import NamedTuple, TypeAlias, TypeVar

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, normalised, read_text, source_name, write_file
from gramarye.grammar import chart
from gramarye.grammar.category import Category, S, subcategories
from gramarye.grammar.derivation import Derivation, unpack
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.sentence import Sentence, check_length, plain_words, token_text
from gramarye.grammar.types import Type, homomorphism
from gramarye.grammar.weighted import probabilities
from gramarye.grammar.weighted.likeliest import Scores, likeliest_first
from gramarye.render import page

V = TypeVar("V")
#: Words separated by spaces, a sequence of words, or a sentence of a corpus.
Words: TypeAlias = str | Sequence[str] | Sentence


class Entry(NamedTuple):
    """A word with one of its categories."""

    word: str
    category: Category


class Lexicon:
    r"""Words with their categories, and optionally weights and the types of basic categories.

    Weights rank derivations and change no language, so lexicons are equal whatever their weights.

    >>> lexicon = Lexicon.of({"John": "T", "runs": r"T\S"})
    >>> lexicon.accepts("John runs"), lexicon.accepts("runs John")
    (True, False)
    >>> print(next(lexicon.derivations("John runs")))
    BA(John, runs)
    """

    def __init__(
        self,
        entries: Iterable[tuple[str, Category]],
        types: Mapping[str, Type] | None = None,
        source: str | None = None,
        weights: Mapping[tuple[str, Category], float] | None = None,
        shares: Mapping[tuple[str, Category], float] | None = None,
    ) -> None:
        self.entries: tuple[Entry, ...] = tuple(map(Entry._make, dict.fromkeys(entries)))
        self.types: Mapping[str, Type] = MappingProxyType(dict(types or {}))
        #: The file that it was read from, for messages.
        self.source = source
        #: How often each entry is used, for those that say so.
        self.weights = MappingProxyType(dict(weights or {}))
        #: In a lexicon just learned: each entry's posterior part of its word's uses.
        self.shares = MappingProxyType(dict(shares or {}))

    @classmethod
    def read(cls, path: PathLike) -> "Lexicon":
        """Read a ``.cg`` file; ``-`` is standard input."""
        source = source_name(path)
        entries, types, weights = lexicon_file.parse(read_text(path), source)
        return cls(entries, types, source, weights)

    @classmethod
    def parse(cls, text: str) -> "Lexicon":
        """Read the text of a ``.cg`` file."""
        entries, types, weights = lexicon_file.parse(text, "<lexicon>")
        return cls(entries, types, weights=weights)

    @classmethod
    def of(cls, given: "LexiconLike") -> "Lexicon":
        """A lexicon from its path, its text, or a mapping from words to categories."""
        if isinstance(given, Lexicon):
            return given
        if isinstance(given, os.PathLike):
            return cls.read(given)
        if isinstance(given, str):
            return cls.parse(given)
        for word in given:
            if word.split() != [word]:
                raise InputError(f"{quoted(word)} is not a single word")
        return cls(
            (normalised(word), one if isinstance(one, Category) else Category.parse(one))
            for word, some in given.items()
            for one in ([some] if isinstance(some, str | Category) else some)
        )

    def write(self, path: PathLike) -> None:
        """Save as a ``.cg`` file, whole or not at all."""
        write_file(path, f"{self}\n")

    @cached_property
    def _cells(self) -> dict[str, dict[Category, int]]:
        cells: dict[str, dict[Category, int]] = {}
        for word, category in self.entries:
            cells.setdefault(word, {})[category] = 1
        return cells

    @property
    def words(self) -> tuple[str, ...]:
        """The vocabulary."""
        return tuple(self._cells)

    def __getitem__(self, word: str) -> tuple[Category, ...]:
        return tuple(self._cells[word])

    def get(self, word: str) -> tuple[Category, ...]:
        """A word's categories; none for a word that the lexicon lacks."""
        return tuple(self._cells.get(word, ()))

    def __contains__(self, word: object) -> bool:
        return word in self._cells

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Lexicon)
            and set(self.entries) == set(other.entries)
            and self.types == other.types
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.entries))

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[object, ...]]:
        numbers = dict(self.weights), dict(self.shares)
        return Lexicon, (self.entries, dict(self.types), self.source, *numbers)

    def __str__(self) -> str:
        return lexicon_file.write(self.entries, self.types, self._remarks())

    def _remarks(self) -> list[str]:
        entries = self.entries if self.weights or self.shares else ()
        return [lexicon_file.remark(self.weights.get(e), self.shares.get(e)) for e in entries]

    def __repr__(self) -> str:
        return f"Lexicon.parse({str(self)!r})"

    def _repr_html_(self) -> str:
        rows = [[word, ":=", str(category)] for word, category in self.entries]
        for row, remark in zip(rows, self._remarks(), strict=False):
            row.append(remark)
        return page.table(rows + [[name, "::", str(type_)] for name, type_ in self.types.items()])

    def mapped(self, image: Callable[[str, Category], tuple[str, Category]]) -> "Lexicon":
        """The lexicon of each entry's image. The weights of entries that become one add up."""
        weights: defaultdict[tuple[str, Category], float] = defaultdict(float)
        for entry, weight in self.weights.items():
            weights[image(*entry)] += weight
        return Lexicon(starmap(image, self), self.types, self.source, weights)

    def uses(self, word: str, category: Category) -> float:
        """An entry's weight, which is 1 if it has none, and a little more so that it is not 0."""
        return self.weights.get((word, category), 1.0) + probabilities.UNSEEN

    @cached_property
    def category_scores(self) -> Mapping[Category, float]:
        """The part of an entry's score that its category decides."""
        totals: defaultdict[Category, float] = defaultdict(float)
        for word, category in self:
            totals[category] += self.uses(word, category)
        return probabilities.category_scores(totals)

    def scores(self, word: str) -> dict[Category, float]:
        """What each category of a word adds to the log-probability of a derivation."""
        return {c: log(self.uses(word, c)) + self.category_scores[c] for c in self.get(word)}

    def subcategories(self) -> list[Category]:
        """``S`` and every part of a word's category: the states of the automata."""
        return subcategories([S, *(category for _, category in self.entries)])

    def homomorphism(self) -> dict[Category, Type]:
        """The type of every subcategory. It is an error if a basic category has none."""
        try:
            return homomorphism((category for _, category in self.entries), self.types)
        except InputError as error:
            raise InputError(error.cause, source=self.source) from None

    def with_types(self) -> "Lexicon":
        """The lexicon of typed sentences, whose words are tokens such as ``John:e``."""
        types = self.homomorphism()
        return Lexicon((token_text((word, types[category])), category) for word, category in self)

    def accepts(self, sentence: Words) -> bool:
        """Whether the words reduce to ``S``; a sentence with a structure must do so by it."""
        return self.count_parses(sentence) > 0

    def count_parses(self, sentence: Words) -> int:
        """How many derivations a sentence has, without listing them."""
        leaves = [self._cells.get(word, {}) for word in words_of(sentence)]
        return reduce(leaves, chart.COUNTING, sentence).get(S, 0)

    def derivations(self, sentence: Words) -> Iterator[Derivation]:
        """The derivations of a sentence, lazily. With weights, the likeliest comes first."""
        words = words_of(sentence)
        if self.weights:
            return derive_by_score(sentence, [self.scores(word) for word in words])
        return derive(sentence, [self._cells.get(word, {}) for word in words])


#: A lexicon, the path of its file, its text, or a mapping from words to categories.
LexiconLike: TypeAlias = (
    Lexicon | os.PathLike[str] | str | Mapping[str, str | Category | Iterable[str | Category]]
)


def words_of(sentence: Words) -> tuple[str, ...]:
    """The words of a sentence, however it is given."""
    if isinstance(sentence, Sentence):
        return sentence.words
    if isinstance(sentence, str):
        return plain_words(normalised(sentence))
    check_length(len(sentence))
    return tuple(map(normalised, sentence))


def reduce(
    leaves: Sequence[Mapping[Category, V]], semiring: chart.Semiring[V], sentence: Words
) -> Mapping[Category, V]:
    """Run the chart over a sentence, keeping to its structure if it has one."""
    if isinstance(sentence, Sentence) and sentence.structure:
        return chart.over_structure(leaves, semiring, sentence.structure)
    return chart.over_sentence(leaves, semiring)


def forest(sentence: Words, categories: Sequence[Iterable[Category]]) -> chart.Packed | None:
    """The packed derivations of a sentence whose words may use these categories."""
    leaves = [
        {category: chart.Packed(category, [], position) for category in options}
        for position, options in enumerate(categories)
    ]
    return reduce(leaves, chart.packing(), sentence).get(S)


def derive(sentence: Words, categories: Sequence[Iterable[Category]]) -> Iterator[Derivation]:
    """The same derivations, one by one."""
    root = forest(sentence, categories)
    return unpack(root, words_of(sentence)) if root else iter(())


def derive_by_score(sentence: Words, scores: Scores) -> Iterator[Derivation]:
    """The same, the likeliest first."""
    root = forest(sentence, scores)
    return likeliest_first(root, words_of(sentence), scores) if root else iter(())
