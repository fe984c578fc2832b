"""A table from basic categories or tags to types."""

import os
import re
from collections.abc import Iterable, Mapping

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import content_lines, read_text, source_name
from gramarye.grammar.types import Type

#: A file's path, its text, or a mapping from each name to a type or several.
TypeTable = os.PathLike[str] | str | Mapping[str, str | Type | Iterable[str | Type]]

_ROW = re.compile(r'\\?(?:"([^"]+)"|(\S+?))(?:\s*(?:::|[,;])|\s)\s*"?')
#: A type, before any further columns; and the rows of a spreadsheet that hold nothing.
_CELL, _EMPTY = (
    re.compile(r'([<⟨(].*[>⟩)]|[^",;\t]*)"?\s*(?:[,;\t]|$)'),
    re.compile(r"[,;\s]*|sep=."),
)
#: In place of a type: words with this tag are left out.
_LEFT_OUT = "-"


def _types(given: Iterable[str | Type], name: str) -> list[Type]:
    texts = (str(each) for each in given)
    return [Type.parse(text, f"the type of {quoted(name)}") for text in texts if text != _LEFT_OUT]


def read(table: TypeTable) -> dict[str, list[Type]]:
    """Each name's types, in order of preference.

    >>> {name: [*map(str, types)] for name, types in read('V <e,t>\\nV,"<e,<e,t>>"\\n. -').items()}
    {'V': ['<e,t>', '<e,<e,t>>'], '.': []}
    """
    if isinstance(table, Mapping):
        return {k: _types([v] if isinstance(v, str | Type) else v, k) for k, v in table.items()}
    source = "<types>" if isinstance(table, str) else source_name(table)
    found: dict[str, list[Type]] = {}
    for number, line in content_lines(
        table if isinstance(table, str) else read_text(table), source
    ):
        if _EMPTY.fullmatch(line):
            continue
        if not (row := _ROW.match(line)):
            raise InputError(
                "expected a name and its type, such as: NP e", source=source, line=number
            )
        name = row[1] or row[2]
        cell = _CELL.match(line, row.end())
        try:
            found.setdefault(name, []).extend(
                _types([cell[1].strip() if cell else line[row.end() :]], name)
            )
        except InputError as error:
            raise error.within(line, row.end()).at(source, number) from None
    return found
