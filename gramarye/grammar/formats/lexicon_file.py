"""The ``.cg`` format: lines of ``word := category``, which may end in a weight, and of types."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import content_lines, protected
from gramarye.base.progress import track
from gramarye.grammar.category import Basic, Category, S
from gramarye.grammar.types import TRUTH, Type
from gramarye.render.text import table

# A word may hold ":=" itself, so a sign with a space before it is tried first.
_LINE = re.compile(r"(\S+)\s+(:=|::)\s*|(\S+)(:=|::)\s*")
# After a slash or an opening bracket, a number or a "#" is the name of a basic category.
COMMENT = re.compile(r"(?<=[^\s/\\(])\s+#.*")
_WEIGHT = re.compile(r"(?<=[^\s/\\(])\s+([-+.]?[0-9][^\s/\\()]*)\s*$")
_NUMBER = re.compile(r"(?:[0-9]{1,15}\.?[0-9]*|\.[0-9]+)(?:[eE]-?[0-9]{1,2})?")

_Entry = tuple[str, Category]


class Contents(NamedTuple):
    """The entries of a lexicon file, the types of its basic categories, and its weights."""

    entries: list[_Entry]
    types: dict[str, Type]
    weights: dict[_Entry, float]


def parse(text: str, source: str, *, result_first: bool = False) -> Contents:
    """Read a lexicon file. The weights of an entry that is given twice add up."""
    entries, types, weights = contents = Contents([], {}, {})
    category_of = cache(partial(Category.parse, result_first=result_first))
    for number, line in track(list(content_lines(text, source)), "Reading"):
        found = _LINE.match(line, line.startswith("\\"))
        if not found:
            cause = "expected 'word := category', or 'Basic :: type' for a basic category"
            column = len(line.split(maxsplit=1)[0])
            raise InputError(cause, source=source, line=number, text=line, column=column)
        name, sign = found[1] or found[3], found[2] or found[4]
        rest = COMMENT.sub("", line[found.end() :])
        try:
            if sign == "::":
                declare(types, Basic(name), Type.parse(rest, f"the type of {name}"))
                continue
            written = _WEIGHT.search(rest)
            entry = name, category_of(rest[: written.start()] if written else rest)
            entries.append(entry)
            if written:
                weights[entry] = weights.get(entry, 0.0) + _weight(written)
        except InputError as error:
            raise error.within(line, found.end()).at(source, number) from None
    if not entries:
        raise InputError("the lexicon has no 'word := category' line", source=source)
    return contents


def _weight(written: re.Match[str]) -> float:
    if not _NUMBER.fullmatch(written[1]):
        cause = f"a weight is a number of uses, such as 12 or 0.5, not {quoted(written[1])}"
        raise InputError(cause, text=written.string, column=written.start(1))
    return float(written[1])


def declare(types: dict[str, Type], basic: Basic, type_: Type) -> None:
    """Give a basic category its type, which must be its only one."""
    before = TRUTH if basic is S else types.setdefault(basic.name, type_)
    if before is not type_:
        raise InputError(f"{basic} already has the type {before}")


def write(
    entries: Sequence[tuple[str, object]], types: Mapping[str, Type], remarks: Sequence[str] = ()
) -> str:
    """A lexicon as aligned lines. ``remarks`` has a :func:`remark` for each entry, or is empty."""
    rows = [[protected(word), f":= {category}"] for word, category in entries]
    for row, text in zip(rows, remarks, strict=False):
        row.append(f" {text}")
    lines = table(rows, " ")
    if types:
        lines += ["", *table([(protected(n), f":: {type_}") for n, type_ in types.items()], " ")]
    return "\n".join(lines)


def remark(weight: float | None, share: float | None) -> str:
    """What follows an entry's category: its weight, and its share as a comment."""
    parts = [] if weight is None else [f"{weight:.15g}"]
    if share is not None:
        parts.append(f"# {share:.0%}")
    return "  ".join(parts)
