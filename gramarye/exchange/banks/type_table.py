"""The user's table of types, for a bank's basic categories or for its tags.

A line has a name and a type, with white space, ``::``, a comma or a semicolon between them. Either
may be quoted, and further columns are ignored, so a spreadsheet's CSV is such a table.
"""

import os
import re
from collections.abc import Iterable, Mapping

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import content_lines, read_text, source_name
from gramarye.grammar.types import Type

#: A file's path, its text, a mapping from each name to a type or several, or ``"montague"``.
TypeTable = os.PathLike[str] | str | Mapping[str, str | Type | Iterable[str | Type]]

#: The name of the built-in table, in which nouns and prepositional phrases are properties.
MONTAGUE = "montague"
_MONTAGUE_TYPES = {"NP": "e", "N": "<e,t>", "PP": "<e,t>"}

#: A name, quoted or bare, and all up to the start of its type.
_NAME = re.compile(r'\\?(?:"([^"]+)"|(\S+?))(?:\s*(?:::|[,;])|\s)\s*"?')
#: A type, before any further columns.
_TYPE = re.compile(r'([<⟨(].*[>⟩)]|[^",;\t]*)"?\s*(?:[,;\t]|$)')
#: The rows of a spreadsheet that hold nothing.
_EMPTY_ROW = re.compile(r"[,;\s]*|sep=.")
#: In place of a type: words with this tag are left out.
_LEFT_OUT = "-"


def read(table: TypeTable) -> dict[str, list[Type]]:
    """Each name's types, in order of preference.

    >>> {name: [*map(str, types)] for name, types in read('V <e,t>\\nV,"<e,<e,t>>"\\n. -').items()}
    {'V': ['<e,t>', '<e,<e,t>>'], '.': []}
    """
    if table == MONTAGUE:
        table = _MONTAGUE_TYPES
    if isinstance(table, Mapping):
        return {name: _types(name, given) for name, given in table.items()}
    if isinstance(table, str):
        text, source = table, "<types>"
    else:
        text, source = read_text(table), source_name(table)
    found: dict[str, list[Type]] = {}
    for number, line in content_lines(text, source):
        if _EMPTY_ROW.fullmatch(line):
            continue
        try:
            name, types = _row(line)
        except InputError as error:
            raise error.at(source, number) from None
        found.setdefault(name, []).extend(types)
    return found


def _row(line: str) -> tuple[str, list[Type]]:
    start = _NAME.match(line)
    if not start:
        raise InputError("expected a name and its type, such as: NP e")
    name = start[1] or start[2]
    cell = _TYPE.match(line, start.end())
    try:
        return name, _types(name, cell[1].strip() if cell else line[start.end() :])
    except InputError as error:
        raise error.within(line, start.end()) from None


def _types(name: str, given: str | Type | Iterable[str | Type]) -> list[Type]:
    texts = [str(given)] if isinstance(given, str | Type) else map(str, given)
    return [Type.parse(text, f"the type of {quoted(name)}") for text in texts if text != _LEFT_OUT]
