"""A corpus: a set of plain, typed or structured examples, and its file format."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from gramarye.base import limits
from gramarye.base.errors import InputError, choose, quoted
from gramarye.base.files import PathLike, content_lines, read_text, source_name
from gramarye.base.progress import track
from gramarye.grammar import tokens
from gramarye.grammar.sentence import Sentence

Kind = Literal["plain", "typed", "structures"]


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
        choose("input", kind, "plain", "typed", "structures", None)
        if chars and kind not in (None, "plain"):
            raise InputError(f"--chars needs plain input, not {kind}")
        lines = [_Line.of(number, line) for number, line in content_lines(text, source, first)]
        kind = kind or ("plain" if chars else _detect(lines, source))
        reader = tokens.TypedReader()
        sentences: dict[Sentence, None] = {}
        for line in track(lines, "Reading"):
            try:
                sentence = line.sentence(kind, chars, reader)
            except InputError as error:
                raise line.placed(error, source) from None
            sentences.setdefault(_folded(sentence) if fold else sentence)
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
        first, kind = (self.sentences[-1].line + 1, self.kind) if self.sentences else (1, None)
        added = self._parse(text, self.source, first, kind, self.chars, self.fold)
        sentences = tuple(dict.fromkeys(self.sentences + added.sentences))
        joined = replace(added, sentences=sentences)
        joined._check_stars()
        return joined

    def untyped(self) -> "Corpus":
        """The words alone, of this corpus and of the typed lines that are added to it."""
        if self.kind != "typed":
            return self
        sentences = dict.fromkeys(replace(s, types=None) if s.types else s for s in self)
        return replace(self, sentences=tuple(sentences))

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


class _Line(NamedTuple):
    number: int
    whole: str
    body: str
    negative: bool

    @classmethod
    def of(cls, number: int, line: str) -> "_Line":
        return cls(number, line, line[1:].lstrip() if line[0] in "*\\" else line, line[0] == "*")

    def placed(self, error: InputError, source: str) -> InputError:
        if error.text is not None:
            error = error.within(self.whole, len(self.whole) - len(self.body))
        return error.at(source, self.number)

    def sentence(self, kind: Kind, chars: bool, reader: tokens.TypedReader) -> Sentence:
        if not self.body or (kind == "typed" and self.whole.startswith("*:")):
            mark = self.whole[0]
            raise InputError(f'no word follows "{mark}"; write \\{mark} if it is a word itself')
        if kind == "typed":
            words, types = reader.read(self.body)
            return Sentence(words, types, None, self.negative, self.number)
        if kind == "structures":
            words, structure = tokens.read_structure(self.body)
            return Sentence(words, None, structure, self.negative, self.number)
        return Sentence(
            tokens.plain_words(self.body, chars), None, None, self.negative, self.number
        )


def _text(given: str | Iterable[str | Sentence]) -> str:
    if isinstance(given, str):
        return given
    lines = list(given)
    for line in lines:
        if not isinstance(line, str | Sentence):
            raise InputError(f"a sentence is a string such as 'John runs', not {line!r}")
    return "\n".join(str(line).rstrip("\r\n") for line in lines)


def _detect(lines: list[_Line], source: str) -> Kind:
    if any(line.body.startswith(("FA(", "BA(")) for line in lines):
        return "structures"
    if not lines:
        return "plain"
    first = lines[0]
    pieces = list(islice(tokens.typed_pieces(first.body), limits.SENTENCE_WORDS + 1))
    errors = []
    for column, piece in pieces:
        try:
            tokens.typed_token(piece)
        except InputError as error:
            errors.append((piece, error.within(first.body, column)))
    if not errors:
        return "typed" if pieces else "plain"
    # A broken type such as runs:<e,t is a slip, and must not turn the corpus into a plain one.
    broken = [error for piece, error in errors if _opens_a_type(piece)]
    if len(errors) == len(pieces) and not broken:
        return "plain"
    culprit = broken[0] if broken else errors[0][1]
    cause = (
        f"{culprit.cause}. The first sentence is neither typed nor plain throughout: "
        "mend it, or say which it is with --input plain|typed|structures"
    )
    raise first.placed(InputError(cause, text=culprit.text, column=culprit.column), source)


def _opens_a_type(piece: str) -> bool:
    word, _, tail = piece.rpartition(":")
    return bool(word) and tail[:1] in ("<", "⟨") and ("," in tail or tail[1:2] == tail[0])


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
        notes.append("every sentence is a single word; to make each character a word, use --chars")
    spellings: dict[str, list[str]] = {}
    for word in dict.fromkeys(word for sentence in corpus for word in sentence.words):
        spellings.setdefault(folded(word), []).append(word)
    if twins := ["/".join(map(quoted, words)) for words in spellings.values() if len(words) > 1]:
        more = f" and {len(twins) - 3} more" if len(twins) > 3 else ""
        notes.append(
            f"words are taken as written, so {', '.join(twins[:3])}{more} count as different "
            "words; --fold ignores case and the punctuation around words"
        )
    if typed := next((s for s in corpus if any(map(_opens_a_type, s.words))), None):
        notes.append(
            f"line {typed.line} has types, but the corpus is read as plain because line "
            f"{corpus.sentences[0].line} has none; start a title or a comment with #"
        )
    return notes
