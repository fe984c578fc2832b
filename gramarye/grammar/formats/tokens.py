"""The tokens of one line of a corpus: words with types, or a structure."""

import re
from collections.abc import Iterator, Sequence

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.grammar.sentence import Application, Rule, Sentence, Structure, check_length
from gramarye.grammar.types import BRACKETS, Type

_PIECE = re.compile(r"\S+")
_STRUCTURE_TOKEN = re.compile(r"[FB]A\(|[(),]|[^\s(),]+")


def typed_pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each token of a typed line with its column. A type's open bracket takes in spaces."""
    start = end = depth = 0
    for piece in _PIECE.finditer(text):
        _, colon, tail = piece[0].rpartition(":")
        if colon or depth <= 0:
            if end:
                yield start, text[start:end]
            start, depth = piece.start(), 0
        end = piece.end()
        if depth or (colon and tail[:1] in BRACKETS):
            depth += sum(map(tail.count, BRACKETS)) - sum(map(tail.count, BRACKETS.values()))
    if end:
        yield start, text[start:end]


def typed_token(piece: str) -> tuple[str, Type]:
    """The word and the type of ``word:type``."""
    word, colon, type_text = piece.rpartition(":")
    if not colon or not type_text:
        cause = f"{quoted(word or piece)} has no type; write it as word:type, such as John:e"
        raise InputError(cause, text=piece, column=0)
    if not word:
        raise InputError(f"the type {quoted(type_text)} has no word", text=piece, column=0)
    try:
        return word, Type.parse(type_text, f"the type of {quoted(word)}")
    except InputError as error:
        raise error.within(piece, len(word) + 1) from None


class TypedReader:
    """Reads typed lines, and each distinct token and type only once."""

    def __init__(self) -> None:
        self._tokens: dict[str, tuple[str, Type]] = {}
        self._types: dict[str, Type] = {}

    def read(self, text: str) -> tuple[tuple[str, ...], tuple[Type, ...]]:
        """The words and the types of a line."""
        tokens = []
        for piece in text.split(maxsplit=limits.SENTENCE_WORDS):
            token = self._tokens.get(piece)
            if token is None:
                word, _, type_text = piece.rpartition(":")
                if not word or type_text not in self._types:
                    tokens = self._read_anew(text)
                    break
                token = self._tokens[piece] = word, self._types[type_text]
            tokens.append(token)
        check_length(len(tokens))
        words, types = zip(*tokens, strict=True)
        return words, types

    def _read_anew(self, text: str) -> list[tuple[str, Type]]:
        tokens = []
        for column, piece in typed_pieces(text):
            try:
                word, type_ = typed_token(piece)
            except InputError as error:
                raise error.within(text, column) from None
            self._types[piece[len(word) + 1 :]] = type_
            tokens.append((word, type_))
            check_length(len(tokens))
        return tokens


def read_structure(text: str) -> tuple[tuple[str, ...], Structure]:
    """The words and the applications of ``FA(a, BA(b, c))``, or of a single word."""
    words: list[str] = []
    applications: list[Application] = []
    unclosed: list[tuple[Rule, int, int | None]] = []
    tokens = _STRUCTURE_TOKEN.finditer(text)

    def take() -> tuple[str, int]:
        found = next(tokens, None)
        return (found[0], found.start()) if found else ("", len(text))

    def expect(wanted: str, cause: str) -> None:
        token, column = take()
        if token != wanted:
            raise InputError(cause, text=text, column=column)

    while True:
        token, column = take()
        if token in ("FA(", "BA("):
            unclosed.append(("FA" if token == "FA(" else "BA", len(words), None))
            check_length(len(applications) + len(unclosed) + 1)
            continue
        if token in ("", "(", ")", ","):
            raise InputError("a word, FA( or BA( is missing here", text=text, column=column)
        words.append(token)
        while unclosed and (split := unclosed[-1][2]) is not None:
            rule, start, _ = unclosed.pop()
            expect(")", f'{rule}( lacks a closing ")" after its two parts')
            applications.append(Application(rule, start, split, len(words)))
        if not unclosed:
            expect("", "this file holds structures, so a line is one word, FA(…, …) or BA(…, …)")
            return tuple(words), tuple(applications)
        rule, start, _ = unclosed.pop()
        expect(",", f'{rule}( needs two parts with a "," between them')
        unclosed.append((rule, start, len(words)))


def sentence_of(labels: Sequence[str], typed: bool, negative: bool = False) -> Sentence:
    """The inverse of :attr:`Sentence.labels`."""
    if not typed:
        return Sentence(tuple(labels), negative=negative)
    words, types = zip(*map(typed_token, labels), strict=True)
    return Sentence(words, types, negative=negative)
