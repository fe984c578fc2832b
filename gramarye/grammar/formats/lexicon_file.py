"""The ``.cg`` format: lines of ``word := category`` and ``Basic :: type``."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial

from gramarye.base.errors import InputError
from gramarye.base.files import content_lines, protected
from gramarye.base.progress import track
from gramarye.grammar.category import Basic, Category, S
from gramarye.grammar.types import TRUTH, Type
from gramarye.render.text import table

# A word may hold ":=" itself, so a sign with a space before it is tried first.
_LINE = re.compile(r"(\S+)\s+(:=|::)\s*|(\S+)(:=|::)\s*")


def parse(
    text: str, source: str, *, result_first: bool = False
) -> tuple[list[tuple[str, Category]], dict[str, Type]]:
    """The entries of a lexicon file, and the types of its basic categories."""
    entries = []
    types: dict[str, Type] = {}
    category_of = cache(partial(Category.parse, result_first=result_first))
    for number, line in track(list(content_lines(text, source)), "Reading"):
        found = _LINE.match(line, line.startswith("\\"))
        if not found:
            cause = "expected 'word := category', or 'Basic :: type' for a basic category"
            column = len(line.split(maxsplit=1)[0])
            raise InputError(cause, source=source, line=number, text=line, column=column)
        name, sign, rest = found[1] or found[3], found[2] or found[4], line[found.end() :]
        try:
            if sign == ":=":
                entries.append((name, category_of(rest)))
            else:
                _declare(types, Basic(name), Type.parse(rest, f"the type of {name}"))
        except InputError as error:
            raise error.within(line, found.end()).at(source, number) from None
    if not entries:
        raise InputError("the lexicon has no 'word := category' line", source=source)
    return entries, types


def _declare(types: dict[str, Type], basic: Basic, type_: Type) -> None:
    before = TRUTH if basic is S else types.setdefault(basic.name, type_)
    if before is not type_:
        raise InputError(f"{basic} already has the type {before}")


def write(entries: Sequence[tuple[str, object]], types: Mapping[str, Type]) -> str:
    """A lexicon as aligned lines."""
    lines = table([(protected(word), f":= {category}") for word, category in entries], " ")
    if types:
        lines += ["", *table([(protected(n), f":: {type_}") for n, type_ in types.items()], " ")]
    return "\n".join(lines)
