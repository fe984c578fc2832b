"""The Parallel Meaning Bank's CoNLL files (Abzianidze and others 2017): a token on each line.

The word is in the first column. The category is in the fourth up to release 3 and in the fifth
from release 4, and the bank's script can export other layers, so it is found by its slashes.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from gramarye.base.errors import InputError
from gramarye.base.files import clean_text
from gramarye.exchange.banks.categories import category_column
from gramarye.exchange.banks.sentence import BankSentence, LabelledWord
from gramarye.exchange.formats.kinds import BankFormat, Document
from gramarye.grammar.sentence import check_length

_FEWEST_COLUMNS = 5
_RELEASE_3_COLUMNS = 6
#: The rows from which the category's column is told.
_SAMPLE = 2000


class _Row(NamedTuple):
    """A token's line. One with no cells ends a sentence."""

    line: int
    cells: list[str]


def read(document: Document) -> Iterator[BankSentence]:
    """The sentences, which end at an empty line or at a new document."""
    rows = _rows(document)
    sample = list(islice(rows, _SAMPLE))
    column = _column([cells for _, cells in sample if cells])
    words: list[LabelledWord] = []
    for line, cells in chain(sample, rows):
        if cells:
            try:
                words.append(_word(cells, column, line))
                check_length(len(words))
            except InputError as error:
                raise error.at(document.source, line) from None
        elif words:
            yield BankSentence(words[0].line, words)
            words = []


def _rows(document: Document) -> Iterator[_Row]:
    lines = clean_text(document.text, document.source).split("\n")
    for number, line in enumerate([*lines, ""], 1):
        cells = _cells(line)
        if not cells or not cells[0]:
            yield _Row(number, [])
        elif not _is_comment(cells, line):
            yield _Row(number, cells)
        elif "newdoc" in line:
            yield _Row(number, [])


def _cells(line: str) -> list[str]:
    """A spreadsheet may have quoted a cell, and an editor may have made spaces of the tabs."""
    cells = line.strip().split("\t" if "\t" in line else None)
    for at, cell in enumerate(cells):
        if len(cell) > 2 and cell[0] == cell[-1] == '"':
            cell = cell[1:-1].replace('""', '"')
        cells[at] = cell.strip()
    return cells


def _is_comment(cells: list[str], line: str) -> bool:
    """A word may start with # too, and then its line has all the columns."""
    if not cells[0].startswith("#"):
        return False
    if len(cells) < _FEWEST_COLUMNS:
        return True
    if "\t" in line:
        return cells[0].startswith("# ")
    ends_in_roles = cells[-1].startswith("[") and "=" not in cells
    return cells[0] != cells[1] and not ends_in_roles


def _column(rows: list[list[str]]) -> int:
    found = category_column(rows)
    if found is not None:
        return found
    return 3 if rows and len(rows[0]) == _RELEASE_3_COLUMNS else 4


def _word(cells: list[str], column: int, line: int) -> LabelledWord:
    if len(cells) < _FEWEST_COLUMNS:
        raise InputError("expected five columns or more, with the word first")
    if len(cells) <= column:
        raise InputError(f"this line lacks column {column + 1}, where the others have a category")
    return LabelledWord("~".join(cells[0].split()), cells[column], line)


FORMAT = BankFormat("the Parallel Meaning Bank's CoNLL", read, "categories")
