"""Supertagged text, as the C&C tools write it: a sentence on each line, as ``word|POS|category``.

Taggers can add fields, such as a lemma or a named entity, before or after the category. All the
tokens of a line have the same fields, so a bar in only some of them is a part of their word.
"""

from collections.abc import Iterator

from gramarye.exchange.banks.categories import category_column
from gramarye.exchange.banks.sentence import BankSentence, LabelledWord
from gramarye.exchange.formats.kinds import BankFormat, Document
from gramarye.exchange.formats.token_lines import TokenLine, token_lines
from gramarye.render.text import listed

_FIELDS = 3
_FORM = "word|POS|category"


def read(document: Document) -> Iterator[BankSentence]:
    """The sentences."""
    lines = list(token_lines(document, "|", _FIELDS))
    columns = {_FIELDS: _FIELDS - 1}
    barred = []
    for line in lines:
        width = _width(line)
        if width not in columns:
            columns[width] = _column(line, lines)
            document.notes.append(f"took field {columns[width] + 1} of {width} as the category")
        words = []
        for token, fields in zip(line.tokens, _fields(line), strict=True):
            if len(fields) < width or not fields[0] or not fields[columns[width]]:
                raise line.error(token, f"is not {_FORM}")
            if "|" in fields[0].strip("|"):
                barred.append(f"{fields[0]} on line {line.number}")
            words.append(LabelledWord(fields[0], fields[columns[width]], line.number))
        yield BankSentence(line.number, words)
    if barred:
        document.notes.append(f"took | as a part of the word in {listed(barred, most=3)}")


def _width(line: TokenLine) -> int:
    """How many fields the tokens of a line have."""
    return max(_FIELDS, min(token.count("|") + 1 for token in line.tokens))


def _fields(line: TokenLine) -> list[list[str]]:
    width = _width(line)
    return [token.rsplit("|", width - 1) for token in line.tokens]


def _column(line: TokenLine, lines: list[TokenLine]) -> int:
    """Where the category is, in all the lines that have as many fields as this one."""
    width = _width(line)
    alike = (other for other in lines if _width(other) == width)
    column = category_column(fields for other in alike for fields in _fields(other))
    if column is None:
        fault = (
            f"has a field {_FIELDS + 1}, and no slash shows which is the category; write {_FORM}"
        )
        raise line.error(line.tokens[0], fault)
    return column


FORMAT = BankFormat(f"lines of {_FORM}", read, "categories")
