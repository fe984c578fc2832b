"""Tables, numbers and lists for a terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from gramarye.base.errors import width

_WIDEST_COLUMN = 40


def table(rows: Sequence[Sequence[str]], gap: str = "  ") -> list[str]:
    """Rows with their columns aligned. One very long cell does not widen its column."""
    widths = []
    for column in list(zip(*rows, strict=True))[:-1]:
        widths.append(
            max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0)
        )
    lines = []
    for *cells, last in rows:
        padded = [
            cell + " " * (size - width(cell)) for cell, size in zip(cells, widths, strict=True)
        ]
        lines.append(gap.join([*padded, last]).rstrip())
    return lines


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table of the program's own text, under its first row."""
    return "\n".join(
        f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])
    )


def exact(number: int) -> str:
    """Every digit of a number, which ``str`` refuses past 4,300 of them."""
    return str(Decimal(number))


def about(number: int) -> str:
    """A number at a glance.

    >>> about(54912), about(674 * 10**251)
    ('54,912', 'about 6.7e253')
    """
    return f"{number:,}" if number < 10**15 else f"about {Decimal(number):.1e}".replace("+", "")


def rounded(number: int) -> str:
    """A number to two significant digits.

    >>> rounded(54912), rounded(674 * 10**251)
    ('55,000', '6.7e253')
    """
    short = f"{Decimal(number):.1e}"
    return f"{int(Decimal(short)):,}" if number < 10**9 else short.replace("+", "")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: ``1 parse``, ``2 parses``."""
    return f"{about(number)} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], last: str = "and", most: int | None = None) -> str:
    """A list in prose.

    >>> listed([1, 3, 4]), listed("abcd", most=2)
    ('1, 3 and 4', 'a, b and 2 more')
    """
    names = [str(item) for item in items]
    if most is not None and len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {last} {names[-1]}"
