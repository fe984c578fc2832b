"""The four kinds of format, and what a format of each kind must provide."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from gramarye.base.files import read_text, source_name
from gramarye.exchange.banks.sentence import BankSentence
from gramarye.grammar.corpus import Kind
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence


@dataclass(frozen=True)
class Document:
    """A text to read, its name in errors, and where its reader reports what it leaves out."""

    text: str
    source: str
    notes: list[str] = field(default_factory=list)
    #: The lines of the sentences that the reader left out.
    skipped: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, given: os.PathLike[str] | str | Lexicon) -> "Document":
        """A file's text, the text itself, or that of a lexicon."""
        if isinstance(given, os.PathLike):
            return cls(read_text(given), source_name(given))
        return cls(str(given), "<text>")


@dataclass(frozen=True)
class BankFormat:
    """Sentences whose words have categories or tags. It can only be read."""

    summary: str
    read: Callable[[Document], Iterable[BankSentence]]
    labels: Literal["categories", "tags"]


@dataclass(frozen=True)
class SampleFormat:
    """Positive and negative sentences of words alone. It can only be read."""

    summary: str
    read: Callable[[Document], Iterable[Sentence]]


@dataclass(frozen=True)
class CorpusFormat:
    """One of gramarye's own kinds of corpus. It can only be written."""

    summary: str
    kind: Kind


@dataclass(frozen=True)
class GrammarFormat:
    """A grammar, read as a lexicon and written from one. The writer adds to a list of notes."""

    summary: str
    read: Callable[[Document], Lexicon]
    write: Callable[[Lexicon, list[str]], str]


Format = BankFormat | SampleFormat | CorpusFormat | GrammarFormat
