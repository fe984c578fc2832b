"""A corpus: a set of plain, typed or structured examples."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, read_text, source_name
from gramarye.grammar.formats import corpus_file
from gramarye.grammar.formats.corpus_file import Kind as Kind
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence


@dataclass(frozen=True)
class Corpus:
    """Distinct examples, each named by the first line that has it.

    >>> corpus = Corpus.of(["John:e runs:<e,t>", "*runs:<e,t> John:e"])
    >>> corpus.kind, [(sentence.line, sentence.negative) for sentence in corpus]
    ('typed', [(1, False), (2, True)])
    """

    sentences: tuple[Sentence, ...]
    kind: Kind
    source: str = field(default="<sentences>", compare=False)
    chars: bool = False
    fold: bool = False
    #: Whether lines that are added lose their types, as the first ones did.
    ignores_types: bool = False

    @classmethod
    def read(
        cls, path: PathLike, *, input: Kind | None = None, chars: bool = False, fold: bool = False
    ) -> "Corpus":
        """Read a corpus file; ``-`` is standard input."""
        return cls._parse(read_text(path), source_name(path), 1, input, chars, fold)

    @classmethod
    def of(
        cls,
        given: "CorpusLike",
        *,
        input: Kind | None = None,
        chars: bool = False,
        fold: bool = False,
    ) -> "Corpus":
        """A corpus from its lines, its text or its path.

        ``input`` says what the lines hold, ``chars`` makes each character a word, and ``fold``
        lowers the case of words and strips the punctuation at their ends.
        """
        if isinstance(given, Corpus):
            if chars > given.chars or fold > given.fold or input not in (None, given.kind):
                raise InputError("input, chars and fold apply when a corpus is read, not after")
            return given
        if isinstance(given, os.PathLike):
            return cls.read(given, input=input, chars=chars, fold=fold)
        return cls._parse(_text(given), "<sentences>", 1, input, chars, fold)

    @classmethod
    def _parse(
        cls, text: str, source: str, first: int, kind: Kind | None, chars: bool, fold: bool
    ) -> "Corpus":
        kind, found = corpus_file.parse(text, source, first, kind, chars)
        sentences = dict.fromkeys(map(_folded, found) if fold else found)
        corpus = cls(tuple(sentences), kind, source, chars, fold)
        corpus._check_stars()
        return corpus

    def _check_stars(self) -> None:
        starred = next((sentence for sentence in self if sentence.negative), None)
        if starred and (other := next((s for s in self if "*" in s.words), None)):
            cause = f'"*" is a word on line {other.line}, so this line is ambiguous. {_STAR_CURE}'
            raise InputError(cause, source=self.source, line=starred.line)

    def add(self, more: "str | Sentence | Iterable[str | Sentence]") -> "Corpus":
        """This corpus with further lines, numbered after its last sentence."""
        text = _text([more] if isinstance(more, Sentence) else more)
        first = self.sentences[-1].line + 1 if self.sentences else 1
        kind = self.kind if self.sentences and not self.ignores_types else None
        added = self._parse(text, self.source, first, kind, self.chars, self.fold)
        if self.ignores_types:
            if added.kind == "structures":
                raise InputError("structures cannot be added to sentences", source=self.source)
            added = replace(added.untyped(), ignores_types=True)
        joined = replace(added, sentences=tuple(dict.fromkeys(self.sentences + added.sentences)))
        joined._check_stars()
        return joined

    def untyped(self) -> "Corpus":
        """The words alone, of this corpus and of the typed lines that are added to it."""
        if self.kind != "typed":
            return self
        sentences = dict.fromkeys(replace(s, types=None) if s.types else s for s in self)
        return replace(self, sentences=tuple(sentences), kind="plain", ignores_types=True)

    def matching(self, lexicon: Lexicon) -> Lexicon:
        """A lexicon with its words folded, if those of this corpus are."""
        if not self.fold:
            return lexicon
        return lexicon.mapped(lambda word, category: (folded(word), category))

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __str__(self) -> str:
        return "".join(f"{sentence}\n" for sentence in self)


#: A corpus, the path of its file, its sentences, or its text.
CorpusLike: TypeAlias = Corpus | os.PathLike[str] | Iterable[str | Sentence] | str

_STAR_CURE = (
    "If it starts with the word, put a backslash before it (\\*); "
    "to have negative examples, give that word another name"
)


def _text(given: str | Iterable[str | Sentence]) -> str:
    if isinstance(given, str):
        return given
    lines = list(given)
    for line in lines:
        if not isinstance(line, str | Sentence):
            raise InputError(f"a sentence is a string such as 'John runs', not {line!r}")
    return "\n".join(str(line).rstrip("\r\n") for line in lines)


def folded(word: str) -> str:
    """A word in lower case without the punctuation at its ends, unless that is all it has."""
    marks = "".join(c for c in word if unicodedata.category(c).startswith("P"))
    return word.strip(marks).lower() or word


def _folded(sentence: Sentence) -> Sentence:
    return replace(sentence, words=tuple(map(folded, sentence.words)))


def doubts(corpus: Corpus) -> list[str]:
    """Signs that a plain corpus was read otherwise than its author meant."""
    if corpus.kind != "plain" or corpus.chars:
        return []
    notes = []
    if (
        len(corpus) > 1
        and all(len(s.words) == 1 for s in corpus)
        and len(str(corpus)) > 3 * len(corpus)
    ):
        notes.append("every sentence is a single word; to make each character a word, use `chars`")
    spellings: dict[str, list[str]] = {}
    for word in dict.fromkeys(word for sentence in corpus for word in sentence.words):
        spellings.setdefault(folded(word), []).append(word)
    if twins := ["/".join(map(quoted, words)) for words in spellings.values() if len(words) > 1]:
        more = f" and {len(twins) - 3} more" if len(twins) > 3 else ""
        notes.append(
            f"words are taken as written, so {', '.join(twins[:3])}{more} count as different "
            "words; `fold` ignores case and the punctuation around words"
        )
    if typed := next((s for s in corpus if any(map(corpus_file.opens_a_type, s.words))), None):
        notes.append(
            f"line {typed.line} has types, but the corpus is read as plain because line "
            f"{corpus.sentences[0].line} has none; start a title or a comment with #"
        )
    return notes
