"""The corpus format: one plain, typed or structured example a line."""

from itertools import islice
from typing import Literal, NamedTuple

from gramarye.base import conllu, limits
from gramarye.base.errors import InputError, choose
from gramarye.base.files import content_lines
from gramarye.base.progress import track
from gramarye.grammar.formats import tokens
from gramarye.grammar.sentence import Sentence, plain_words

Kind = Literal["plain", "typed", "structures"]


def parse(
    text: str, source: str, first: int, kind: Kind | None, chars: bool
) -> tuple[Kind, list[Sentence]]:
    """What a text holds, unless ``kind`` says so, and its examples, numbered from ``first``."""
    choose("input", kind, "plain", "typed", "structures", None)
    if chars and kind not in (None, "plain"):
        raise InputError(f"`chars` needs plain input, not {kind}")
    lines = [_Line.of(number, line) for number, line in content_lines(text, source, first)]
    if kind is None:
        _refuse_other_formats(text, lines, source)
        kind = "plain" if chars else _detect(lines, source)
    reader = tokens.TypedReader()
    sentences = []
    for line in track(lines, "Reading"):
        try:
            sentences.append(line.sentence(kind, chars, reader))
        except InputError as error:
            raise line.placed(error, source) from None
    return kind, sentences


class _Line(NamedTuple):
    """A line of the file. ``body`` is what follows a leading star or backslash."""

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
        return Sentence(plain_words(self.body, chars), None, None, self.negative, self.number)


def _refuse_other_formats(text: str, lines: list[_Line], source: str) -> None:
    """Refuse another tool's file, whose columns would be learned as words."""
    if conllu.recognised(text.replace("\r\n", "\n")):
        name, format_ = "CoNLL-U", "conllu"
    elif _is_abbadingo([line.whole.split() for line in lines[:100]]):
        name, format_ = "Abbadingo", "abbadingo"
    else:
        return
    raise InputError(
        f"this is a file in the {name} format, not a corpus; convert it from {format_} to plain, "
        "or give `input` plain to take its columns as words",
        source=source,
        line=1,
    )


def _is_abbadingo(rows: list[list[str]]) -> bool:
    """Whether two numbers head lines that each have a label, a length and so many symbols."""
    if len(rows) < 2 or len(rows[0]) != 2 or not "".join(rows[0]).isdecimal():
        return False
    return all(row[0] in ("1", "0", "-1") and row[1:2] == [str(len(row) - 2)] for row in rows[1:])


def _detect(lines: list[_Line], source: str) -> Kind:
    """What the lines hold, as their first sentence tells."""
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
    broken = [error for piece, error in errors if opens_a_type(piece)]
    if len(errors) == len(pieces) and not broken:
        return "plain"
    culprit = broken[0] if broken else errors[0][1]
    cause = (
        f"{culprit.cause}. The first sentence is neither typed nor plain throughout: "
        "mend it, or say which it is with `input` (plain, typed or structures)"
    )
    raise first.placed(InputError(cause, text=culprit.text, column=culprit.column), source)


def opens_a_type(piece: str) -> bool:
    """Whether a token looks like a word with a functional type, even a broken one."""
    word, _, tail = piece.rpartition(":")
    return bool(word) and tail[:1] in ("<", "⟨") and ("," in tail or tail[1:2] == tail[0])
