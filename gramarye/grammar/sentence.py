"""One example: its words, with types or a structure if it has them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gramarye.base import limits
from gramarye.base.errors import InputError
from gramarye.base.files import protected
from gramarye.grammar.types import Type

Rule = Literal["FA", "BA"]
Token = tuple[str, Type | None]


class Application(NamedTuple):
    """A node of a structure: it joins the words from ``start`` to ``split`` and on to ``end``."""

    rule: Rule
    start: int
    split: int
    end: int


Structure = tuple[Application, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A positive or negative example. ``str`` gives its line in a corpus file.

    ``structure`` lists the applications, each after those below it.
    """

    words: tuple[str, ...]
    types: tuple[Type, ...] | None = None
    structure: Structure | None = None
    negative: bool = False
    line: int = field(default=1, compare=False)

    @property
    def tokens(self) -> tuple[Token, ...]:
        """Each word with its type, or with None."""
        return tuple(zip(self.words, self.types or [None] * len(self.words), strict=True))

    @property
    def labels(self) -> tuple[str, ...]:
        """The tokens as text: the words, each with its type if it has one."""
        return tuple(map(token_text, self.tokens)) if self.types else self.words

    @property
    def spoken(self) -> str:
        """The words alone, after a star if the example is negative."""
        text = " ".join(self.words)
        return "*" + text if self.negative else text

    def __str__(self) -> str:
        text = bracketed(self.words, self.structure) if self.structure else " ".join(self.labels)
        return "*" + text if self.negative else protected(text)


def token_text(token: Token) -> str:
    """A token as a corpus has it."""
    word, type_ = token
    return word if type_ is None else f"{word}:{type_}"


def bracketed(words: tuple[str, ...], structure: Structure) -> str:
    """A structure in the notation ``FA(a, man)``."""
    texts = list(words)
    for rule, start, _, end in structure:
        texts[start] = f"{rule}({texts[start]}"
        texts[end - 1] += ")"
    return ", ".join(texts)


def check_length(words: int) -> None:
    """Refuse a sentence past the limit."""
    if words > limits.SENTENCE_WORDS:
        raise InputError(
            f"the sentence is longer than the limit of {limits.SENTENCE_WORDS:,} words; "
            "put one sentence on each line"
        )


def plain_words(text: str, chars: bool = False) -> tuple[str, ...]:
    """The words of a line, or its characters."""
    words = text.split(maxsplit=limits.SENTENCE_WORDS)
    tokens = "".join(words) if chars else words
    check_length(len(tokens))
    return tuple(tokens)
