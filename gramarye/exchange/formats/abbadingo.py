"""The format of the Abbadingo contest in grammatical inference (Lang, Pearlmutter and Price 1998).

The first line has the number of strings and the size of the alphabet. Each other line has a label,
a length, and so many symbols. The label is 1 for a positive example, 0 for a negative one, and -1
in a test set. The later PAutomaC contest leaves the label out, as all its strings are positive.
"""

from collections.abc import Iterator

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import content_lines
from gramarye.base.progress import track
from gramarye.exchange.formats.kinds import Document, SampleFormat
from gramarye.grammar.sentence import Sentence, plain_words
from gramarye.render.text import counted, listed

_POSITIVE, _NEGATIVE, _UNLABELLED = "1", "0", "-1"


def read(document: Document) -> Iterator[Sentence]:
    """The labelled strings that are not empty."""
    lines = list(content_lines(document.text, document.source))
    if not lines:
        return
    _check_header(document, *lines[0], strings=len(lines) - 1)
    strings = lines[1:]
    labelled = all(_has_length(line, 1) for _, line in strings)
    if not labelled and all(_has_length(line, 0) for _, line in strings):
        document.notes.append("the strings have no labels, so all are positive")
        strings = [(number, f"{_POSITIVE} {line}") for number, line in strings]
    unlabelled, empty = [], []
    for number, line in track(strings, "Reading"):
        try:
            label, words = _string(line)
        except InputError as error:
            raise error.at(document.source, number) from None
        if label == _UNLABELLED:
            unlabelled.append(number)
        elif not words:
            empty.append(number)
        else:
            yield Sentence(words, negative=label == _NEGATIVE, line=number)
    if unlabelled and len(unlabelled) == len(strings):
        raise InputError("this is a test set: every label is -1", source=document.source)
    _leave_out(document, unlabelled, "with the label -1")
    _leave_out(document, empty, "of no symbols, which no categorial grammar derives")


def _check_header(document: Document, number: int, line: str, strings: int) -> None:
    fields = line.split()
    if len(fields) != 2 or not all(field.isdecimal() for field in fields):
        cause = "expected the number of strings and the size of the alphabet, such as: 100 2"
        raise InputError(cause, source=document.source, line=number)
    if fields[0] != str(strings):
        document.notes.append(f"the first line promises {fields[0]} strings, but {strings} follow")


def _has_length(line: str, position: int) -> bool:
    """Whether the field at a position counts the fields after it."""
    fields = line.split()
    return len(fields) > position and fields[position] == str(len(fields) - position - 1)


def _string(line: str) -> tuple[str, tuple[str, ...]]:
    label, *rest = line.split(maxsplit=2)
    if label not in (_POSITIVE, _NEGATIVE, _UNLABELLED) or not rest:
        raise InputError("expected a label of 1, 0 or -1, a length, and so many symbols")
    length, *symbols = rest
    words = plain_words("".join(symbols))
    if length != str(len(words)):
        raise InputError(
            f"the length is {quoted(length)}, but the line has {counted(len(words), 'symbol')}"
        )
    return label, words


def _leave_out(document: Document, lines: list[int], why: str) -> None:
    if lines:
        document.skipped.extend(lines)
        count = counted(len(lines), "string")
        document.notes.append(f"left out {count} {why}: lines {listed(lines, most=5)}")


FORMAT = SampleFormat("the labelled strings of the grammatical inference contests", read)
