"""The sentences of a lexicon: all of them up to a length, or a random sample."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, islice, product
from math import prod
from typing import Any, TypeVar

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.deadline import limited
from gramarye.base.errors import InputError, Unknown, require
from gramarye.grammar import chart
from gramarye.grammar.category import Category, S
from gramarye.grammar.classes import longest_sentence
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.sentence import Sentence, Token, check_length

Number = TypeVar("Number", int, float)

_USUAL_LENGTH = 10
_MISSES = 100


def generate(
    lexicon: LexiconLike,
    *,
    max_length: int | None = None,
    sample: int | None = None,
    typed: bool = False,
    seed: int = 0,
    timeout: float | None = None,
) -> Iterator[Sentence]:
    r"""Distinct sentences: all up to ``max_length``, shortest first, or ``sample`` random ones.

    A sample draws a length evenly, then a derivation of that length evenly. Without
    ``max_length`` it keeps to 10 words until those sentences run out.

    >>> [str(s) for s in generate({"a": "S", "b": r"S\S"}, max_length=3)]
    ['a', 'a b', 'a b b']
    """
    if max_length is None and sample is None:
        raise InputError("give `max_length` for every sentence, or `sample` for random ones")
    require("max_length", max_length, 1)
    require("sample", sample, 0)
    check_length(max_length or 0)
    language = _Language(Lexicon.of(lexicon), typed, max_length)

    def sentences() -> Iterator[Sentence]:
        found = language.all() if sample is None else language.shuffled(random.Random(seed))
        for line, tokens in enumerate(islice(found, sample), 1):
            words, types = zip(*tokens, strict=True)
            yield Sentence(words, types if typed else None, line=line)

    return limited(sentences, timeout)


def derivations_by_length(lexicon: Lexicon, max_length: int) -> list[int]:
    """How many derivations the sentences of each length from 0 have in all."""
    return totals_by_length(Counter(category for _, category in lexicon), max_length)


def totals_by_length(words: Mapping[Category, Number], max_length: int) -> list[Number]:
    """The same, given how many words have each category, or how much they weigh together."""
    cells: list[dict[Category, Any]] = [{}, dict(words)]
    while len(cells) <= max_length:
        chart.extend_lengths(cells, chart.COUNTING)
    return [cell.get(S, 0) for cell in cells[: max_length + 1]]


def sentences_by_length(lexicon: Lexicon, max_length: int) -> list[int]:
    """How many distinct sentences each length from 0 has, without spelling them out."""
    language = _Language(lexicon, False, max_length)
    sizes = list(map(len, language.classes))
    totals = [0] * (max_length + 1)
    for length, root in language.roots():
        totals[length] = sum(prod(sizes[n] for n in each) for each in language.all_patterns(root))
    return totals


def count_sentences(lexicon: Lexicon, max_length: int) -> int:
    """How many distinct sentences there are up to a length."""
    return sum(sentences_by_length(lexicon, max_length))


class _Language:
    """The derivations of every length, packed.

    Tokens with the same categories form a class. The chart is over strings of classes, here
    called patterns, which are far fewer than the sentences.
    """

    def __init__(self, lexicon: Lexicon, typed: bool, max_length: int | None) -> None:
        types = lexicon.homomorphism() if typed else {}
        categories: dict[Token, list[Category]] = {}
        for word, category in lexicon:
            categories.setdefault((word, types.get(category)), []).append(category)
        classes: dict[frozenset[Category], list[Token]] = {}
        for token, options in categories.items():
            classes.setdefault(frozenset(options), []).append(token)
        self.classes = list(classes.values())
        leaves: dict[Category, chart.Packed] = {}
        for number, tokens in enumerate(self.classes):
            for category in categories[tokens[0]]:
                leaves.setdefault(category, chart.Packed(category, [], [])).label.append(number)
        self.cells = [{}, leaves]
        self.semiring = chart.packing()
        self.max_length = max_length
        self.longest = longest_sentence(lexicon)
        self.patterns: dict[chart.Packed, dict[tuple[int, ...], None]] = {}
        self.held = 0

    def roots(self) -> Iterator[tuple[int, chart.Packed]]:
        """Each length that has sentences, with their derivations."""
        for length in count(1):
            if length > min(self.longest, self.max_length or self.longest):
                return
            if length > limits.SENTENCE_WORDS:
                raise Unknown(f"further sentences pass {limits.SENTENCE_WORDS:,} words")
            if length == len(self.cells):
                chart.extend_lengths(self.cells, self.semiring)
            if S in self.cells[length]:
                yield length, self.cells[length][S]

    def all(self) -> Iterator[tuple[Token, ...]]:
        for _, root in self.roots():
            yield from self.spelled(root)

    def all_patterns(self, root: chart.Packed) -> dict[tuple[int, ...], None]:
        for node in chart.bottom_up(root):
            if node not in self.patterns:
                self.patterns[node] = self.patterns_of(node)
        return self.patterns[root]

    def spelled(self, root: chart.Packed) -> Iterator[tuple[Token, ...]]:
        for pattern in self.all_patterns(root):
            yield from product(*(self.classes[number] for number in pattern))

    def patterns_of(self, node: chart.Packed) -> dict[tuple[int, ...], None]:
        patterns: dict[tuple[int, ...], None] = {(number,): None for number in node.label or ()}
        for _, left, right in node.steps:
            for start in self.patterns[left]:
                spend(len(self.patterns[right]) // 2 + 1)
                patterns.update((start + end, None) for end in self.patterns[right])
                if self.held + len(patterns) > limits.HELD:
                    raise Unknown(
                        f"the sentences follow over {limits.HELD:,} patterns of categories; "
                        "lower `max_length`, or use `sample`"
                    )
        self.held += len(patterns)
        return patterns

    def shuffled(self, rng: random.Random) -> Iterator[tuple[Token, ...]]:
        streams: list[Iterator[tuple[Token, ...]]] = []
        for length, root in self.roots():
            if self.max_length is None and length > _USUAL_LENGTH:
                yield from _interleaved(streams, rng)
            streams.append(self.draws(root, rng))
        yield from _interleaved(streams, rng)

    def draws(self, root: chart.Packed, rng: random.Random) -> Iterator[tuple[Token, ...]]:
        """The sentences of one length in random order. The last few are listed, not awaited."""
        weights: dict[chart.Packed, int] = {}
        for node in chart.bottom_up(root):
            weights[node] = sum(len(self.classes[number]) for number in node.label or ()) + sum(
                weights[left] * weights[right] for _, left, right in node.steps
            )
        seen = set()
        misses = 0
        while misses < _MISSES:
            sentence = self.draw(root, weights, rng)
            misses = misses + 1 if sentence in seen else 0
            if not misses:
                seen.add(sentence)
                yield sentence
        rest = [sentence for sentence in self.spelled(root) if sentence not in seen]
        rng.shuffle(rest)
        yield from rest

    def draw(
        self, root: chart.Packed, weights: dict[chart.Packed, int], rng: random.Random
    ) -> tuple[Token, ...]:
        tokens = []
        stack = [root]
        while stack:
            node = stack.pop()
            rank = rng.randrange(weights[node])
            for number in node.label or ():
                if rank < len(self.classes[number]):
                    tokens.append(self.classes[number][rank])
                    break
                rank -= len(self.classes[number])
            for _, left, right in node.steps:
                rank -= weights[left] * weights[right]
                if rank < 0:
                    stack += right, left
                    break
        return tuple(tokens)


def _interleaved(
    streams: list[Iterator[tuple[Token, ...]]], rng: random.Random
) -> Iterator[tuple[Token, ...]]:
    """Draw from the streams at random until the list is empty."""
    while streams:
        index = rng.randrange(len(streams))
        if (sentence := next(streams[index], None)) is None:
            del streams[index]
        else:
            yield sentence
