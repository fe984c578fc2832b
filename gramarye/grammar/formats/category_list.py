"""A list of the categories that words may take: one on each line, or else those of a lexicon."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from gramarye.base.errors import InputError
from gramarye.base.files import content_lines, read_text, source_name
from gramarye.grammar.category import Basic, Category
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.types import Type

#: Categories, the text of their list, or its path.
CategoriesLike: TypeAlias = Iterable[str | Category] | str | os.PathLike[str]


def categories_of(given: CategoriesLike) -> tuple[tuple[Category, ...], dict[str, Type]]:
    """The distinct categories of a list, however it is given, and the types that it declares."""
    if isinstance(given, os.PathLike):
        text, source = read_text(given), source_name(given)
    else:
        text = given if isinstance(given, str) else "\n".join(map(str, given))
        source = "<categories>"
    lines = list(content_lines(text, source))
    if not lines:
        raise InputError("the list has no category", source=source)
    if any(":=" in line for _, line in lines):
        entries, types, _ = lexicon_file.parse(text, source)
        return tuple(dict.fromkeys(category for _, category in entries)), types
    found: dict[Category, None] = {}
    types = {}
    for number, line in lines:
        name, sign, type_ = lexicon_file.COMMENT.sub("", line).partition("::")
        try:
            if sign:
                lexicon_file.declare(types, Basic(name.strip()), Type.parse(type_))
            else:
                found[Category.parse(name)] = None
        except InputError as error:
            raise error.at(source, number) from None
    return tuple(found), types
