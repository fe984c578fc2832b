"""CoNLL-U files, the format of Universal Dependencies, read as tagged sentences.

A word is a line of ten columns with tabs between them, and an empty line ends a sentence. See
https://universaldependencies.org/format.html.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text

_COLUMNS = 10
_ID, _FORM, _UPOS, _XPOS = 0, 1, 3, 4
_MISSING = "_"
#: The IDs of lines that are no words: a contraction such as 1-2, and an empty node such as 1.1.
_NO_WORD = re.compile(r"[0-9]+[-.][0-9]+")
_OPENING = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:1|1-[0-9]+|0\.1)(?:\t[^\t\n]*){4}")
#: Signs of a damaged file: a whole word line below a title, or one that has lost its tabs.
_DAMAGED = re.compile(
    r"^[0-9]+(?:\t[^\t\n]+){9}$|^# (?:text|sent_id) = .*\n1(?:[ ,;]++[^ ,;\n]++){9}", re.MULTILINE
)
_SEARCHED = 5000


class TaggedSentence(NamedTuple):
    """A sentence, with the line of its first word.

    The tags are the language's own (XPOS) if every word has one, else the universal ones (UPOS),
    else None. White space inside a word or a tag becomes ``_``.
    """

    line: int
    words: tuple[str, ...]
    tags: tuple[str, ...] | None


def recognised(text: str) -> bool:
    """Whether a text with plain line ends opens as a CoNLL-U file does, even a damaged one."""
    return bool(_OPENING.match(text) or _DAMAGED.search(text, 0, _SEARCHED))


def sentences(text: str, source: str) -> Iterator[TaggedSentence]:
    r"""The sentences of a text. ``source`` names it in errors.

    >>> next(sentences("# text = Row\n1\tRow\trow\tVERB\tVB\t_\t0\troot\t_\t_\n", "a.conllu"))
    TaggedSentence(line=2, words=('Row',), tags=('VB',))
    """
    rows: list[list[str]] = []
    first = 0
    for number, line in enumerate([*clean_text(text, source).split("\n"), ""], 1):
        line = line.strip()
        if not line and rows:
            tags = _column(rows, _XPOS) or _column(rows, _UPOS)
            yield TaggedSentence(first, tuple(row[_FORM] for row in rows), tags)
            rows = []
        if not line or line.startswith("#"):
            continue
        row = ["_".join(cell.split()) for cell in line.split("\t")]
        if _NO_WORD.fullmatch(row[_ID]):
            continue
        if cause := _fault(row, len(rows) + 1):
            raise InputError(cause, source=source, line=number)
        if not rows:
            first = number
        rows.append(row)


def _fault(row: list[str], position: int) -> str | None:
    if len(row) != _COLUMNS:
        return f"CoNLL-U has {_COLUMNS} columns with tabs between them, and this has {len(row)}"
    if row[_ID] != str(position):
        found = quoted(row[_ID])
        return f"word {position} has the ID {found}; an empty line must end each sentence"
    return None if row[_FORM] else "the word's form is empty"


def _column(rows: list[list[str]], column: int) -> tuple[str, ...] | None:
    cells = tuple(row[column] for row in rows)
    return None if _MISSING in cells or "" in cells else cells
