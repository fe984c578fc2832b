"""Parsing a corpus with a lexicon: each sentence's likeliest derivation, or why it has none."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from gramarye.base import limits
from gramarye.base.deadline import limited
from gramarye.base.errors import InputError, Note
from gramarye.base.progress import track
from gramarye.grammar.category import Category, Over, S, Under
from gramarye.grammar.corpus import Corpus, CorpusLike, Kind
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, LexiconLike, derive, derive_by_score, reduce
from gramarye.grammar.notation import Notation, shown_in
from gramarye.grammar.sentence import Sentence, Token, token_text
from gramarye.grammar.types import Type
from gramarye.grammar.weighted.guessing import Guesser
from gramarye.grammar.weighted.likeliest import TALLYING, Scores, Tally, Tree, derivation_of
from gramarye.grammar.weighted.typed_guessing import TypeInventory
from gramarye.render.graph import Graph

#: A guess takes the categories above each of these shares in turn, until the sentence is derived
#: (Clark and Curran 2004).
_LEAST_SHARES = (0.001, 0.0)
#: A typed token's chance of a category that it lacks is that category's share within the type, over
#: one more than the token's uses. A guess needs this much, or it would let in any word order.
_LEAST_CHANCE = 0.005
#: Taken from the score of a guess for a known token, so that a derivation has the fewest such.
_LAST_RESORT = 1000.0


@dataclass(frozen=True, slots=True)
class Parsed:
    """A sentence, its number of derivations, and those of its tokens that the lexicon lacks.

    ``guessed`` has the positions, from 0, of the words whose category is a guess.
    """

    sentence: Sentence
    parses: int
    unknown: tuple[str, ...]
    guessed: tuple[int, ...] = ()
    _likeliest: "Tree | None" = field(default=None, repr=False, compare=False)
    _scores: Scores = field(default=(), repr=False, compare=False)

    @property
    def line(self) -> int:
        """Where the corpus has the sentence."""
        return self.sentence.line

    @property
    def accepted(self) -> bool:
        """Whether it has a derivation."""
        return self.parses > 0

    @property
    def derivation(self) -> Derivation | None:
        """The likeliest derivation."""
        tree = self._likeliest
        return None if tree is None else derivation_of(tree, self.sentence.words)

    @property
    def categories(self) -> tuple[Category, ...] | None:
        """The category of each word in the likeliest derivation."""
        derivation = self.derivation
        return derivation.categories if derivation else None

    def derivations(self) -> Iterator[Derivation]:
        """Every derivation, lazily, the likeliest first."""
        if (first := self.derivation) is None:
            return
        yield first
        has_weights = any(any(scores.values()) for scores in self._scores)
        found = (derive_by_score if has_weights else derive)(self.sentence, self._scores)
        yield from (each for each in found if each != first)


def parse(
    lexicon: LexiconLike,
    corpus: CorpusLike,
    *,
    guess: bool = False,
    ignore_types: bool = False,
    input: Kind | None = None,
    chars: bool = False,
    fold: bool = False,
    timeout: float | None = None,
) -> Iterator[Parsed]:
    r"""Derive each sentence, keeping to its types or its structure if it has them.

    With ``guess``, a token that the lexicon lacks takes the category that its type, its form and
    its place suggest. If the lexicon has weights, so may one typed token that was seldom seen.

    >>> [p.parses for p in parse({"a": "S", "l": "S/S", "r": r"S\S"}, ["l a r", "r a"])]
    [2, 0]
    >>> (parsed,) = parse({"John": "NP", "runs": r"NP\S"}, ["Mary runs"], guess=True)
    >>> print(*parsed.categories, parsed.guessed)
    NP NP\S (0,)
    """
    grammar = Lexicon.of(lexicon)
    sentences = Corpus.of(corpus, input=input, chars=chars, fold=fold)
    grammar = sentences.matching(grammar)
    types = _types_of(grammar) if sentences.kind == "typed" and not ignore_types else None
    parser = _Parser(grammar, types, guess)
    return limited(lambda: map(parser.parse, track(sentences.sentences, "Parsing")), timeout)


def _types_of(lexicon: Lexicon) -> dict[Category, Type] | None:
    try:
        return lexicon.homomorphism()
    except InputError as error:
        warnings.warn(f"the corpus's types are ignored, since {error.cause}", Note, stacklevel=3)
        return None


class _Parser:
    """A lexicon, with the scores of each token that it has met."""

    def __init__(self, lexicon: Lexicon, types: dict[Category, Type] | None, guess: bool) -> None:
        self.lexicon = lexicon
        self.types = types
        self.guess = guess
        self._scores: dict[Token, dict[Category, float]] = {}

    def parse(self, sentence: Sentence) -> Parsed:
        tokens = sentence.tokens if self.types else [(word, None) for word in sentence.words]
        scores = [self._scores_of(token) for token in tokens]
        lacking = [token for token, own in zip(tokens, scores, strict=True) if not own]
        unknown = tuple(dict.fromkeys(map(self._name, lacking)))
        tally = None if lacking else _tally(sentence, scores)
        guesses = self._guesses(sentence, tokens) if self.guess and tally is None else None
        if guesses:
            for at, category in guesses.items():
                scores[at] = {category: 0.0}
            tally = _tally(sentence, scores)
        if tally is None:
            return Parsed(sentence, 0, unknown)
        return Parsed(sentence, tally[0], unknown, tuple(guesses or ()), tally[2], scores)

    def _name(self, token: Token) -> str:
        """A lacking token's word, with its type if only that is new."""
        return token_text(token) if token[0] in self.lexicon else token[0]

    def _scores_of(self, token: Token) -> dict[Category, float]:
        if token not in self._scores:
            word, type_ = token
            if self.lexicon.weights or self.guess:
                scores = self.lexicon.scores(word)
            else:
                scores = dict.fromkeys(self.lexicon.get(word), 0.0)
            if self.types:
                scores = {c: score for c, score in scores.items() if self.types[c] is type_}
            self._scores[token] = scores
        return self._scores[token]

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self.lexicon)

    @cached_property
    def _by_type(self) -> dict[Type | None, list[Category]]:
        found: dict[Type | None, list[Category]] = {}
        for category in self.lexicon.category_scores:
            found.setdefault(self.types[category] if self.types else None, []).append(category)
        return found

    def _guesses(self, sentence: Sentence, tokens: Sequence[Token]) -> dict[int, Category] | None:
        """The new categories in the likeliest derivation that has some, by position."""
        known = [self._scores_of(token) for token in tokens]
        for scores in self._attempts(tokens, known):
            if tally := _tally(sentence, scores):
                categories = derivation_of(tally[2], sentence.words).categories
                new = {at: each for at, each in enumerate(categories) if each not in known[at]}
                return new if sum(bool(known[at]) for at in new) <= 1 else None
        return None

    def _attempts(self, tokens: Sequence[Token], known: Scores) -> Iterator[Scores]:
        """Ever more candidates for the lacking tokens, and at last for the rare ones too."""
        scores = list(known)
        lacking = [at for at, own in enumerate(known) if not own]
        thresholds = (_LEAST_CHANCE,) if self.types else _LEAST_SHARES
        for least in thresholds if lacking else ():
            for at in lacking:
                scores[at] = self._candidates(tokens[at], least)
            yield scores
        if self.types and self.lexicon.weights:
            yield [
                {**self._second_categories(token, own), **own} if own else guesses
                for token, own, guesses in zip(tokens, known, scores, strict=True)
            ]

    def _candidates(self, token: Token, least: float) -> dict[Category, float]:
        """The scores of the categories that have more than this share for a new such token.

        For a type that no word has, they only keep the order of its inventory.
        """
        word, type_ = token
        if type_ is not None and type_ not in self._by_type:
            return {each: -rank for rank, each in enumerate(self._inventory.categories(type_))}
        shares = self._guesser.shares(word, self._by_type.get(type_, []))
        return self._guesser.scores({c: p for c, p in shares.items() if p > least})

    def _second_categories(self, token: Token, own: Iterable[Category]) -> dict[Category, float]:
        """The categories of its type that a token may lack only because it was seldom seen."""
        seen = sum(self.lexicon.uses(token[0], category) for category in own)
        candidates = self._candidates(token, _LEAST_CHANCE * (1 + seen))
        return {category: score - _LAST_RESORT for category, score in candidates.items()}

    @cached_property
    def _inventory(self) -> TypeInventory:
        return TypeInventory(self.types or {})


def _tally(sentence: Sentence, scores: Scores) -> Tally | None:
    leaves: list[dict[Category, Tally]] = [
        {category: (1, score, category) for category, score in own.items()} for own in scores
    ]
    return reduce(leaves, TALLYING, sentence).get(S)


def from_result_first(lexicon: Lexicon) -> Lexicon:
    r"""The lexicon meant by one written with results first, where ``S\NP`` gives ``S``."""
    turned: dict[Category, Category] = {}
    for part in lexicon.subcategories():
        match part:
            case Over(result, argument):
                turned[part] = Over(turned[result], turned[argument])
            case Under(result, argument):
                turned[part] = Under(turned[argument], turned[result])
            case _:
                turned[part] = part
    return lexicon.mapped(lambda word, category: (word, turned[category]))


def derivations_graph(
    lexicon: Lexicon, results: Iterable[Parsed], each: int = 1, notation: Notation = "lambek"
) -> Graph:
    """A picture with up to so many derivations of each sentence."""
    shown = shown_in(notation, lexicon)
    trees = (
        shown(derivation).panel(f"Line {result.line}")
        for result in results
        for derivation in islice(result.derivations(), each)
    )
    panels = list(islice(trees, limits.PICTURE_LABELS + 1))
    if not panels or len(panels) > limits.PICTURE_LABELS:
        size = f"over {limits.PICTURE_LABELS}" if panels else "no"
        raise InputError(f"there are {size} derivations to draw, so no picture was saved")
    if len(panels) == 1:
        panels[0].title = ""
    return Graph(panels, tree=True, advice="parse fewer sentences, or save it as .dot")
