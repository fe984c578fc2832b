"""A list of the categories that words may take: one on each line, or else those of a lexicon."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from gramarye.base.errors import InputError
from gramarye.base.files import content_lines, read_text, source_name
from gramarye.grammar.category import Category
from gramarye.grammar.formats import lexicon_file

#: Categories, the text of their list, or its path.
CategoriesLike: TypeAlias = Iterable[str | Category] | str | os.PathLike[str]


def categories_of(given: CategoriesLike) -> tuple[Category, ...]:
    """The distinct categories of a list, however it is given."""
    if isinstance(given, os.PathLike):
        text, source = read_text(given), source_name(given)
    else:
        text = given if isinstance(given, str) else "\n".join(map(str, given))
        source = "<categories>"
    lines = list(content_lines(text, source))
    if not lines:
        raise InputError("the list has no category", source=source)
    if any(":=" in line for _, line in lines):
        return tuple(dict.fromkeys(c for _, c in lexicon_file.parse(text, source).entries))
    found: dict[Category, None] = {}
    for number, line in lines:
        try:
            found[Category.parse(lexicon_file.COMMENT.sub("", line))] = None
        except InputError as error:
            raise error.at(source, number) from None
    return tuple(found)
