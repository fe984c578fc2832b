"""Every error that gramarye raises on purpose, and the warning that it gives."""

import unicodedata

_EXCERPT = 100


class Error(Exception):
    """The root of gramarye's errors."""


class InputError(Error):
    """Bad input or usage, with its place where there is one.

    >>> print(InputError("no type", source="a.typed", line=2, text="Mary:e runs", column=7))
    a.typed:2: no type
        Mary:e runs
               ^
    """

    def __init__(
        self,
        cause: str,
        *,
        source: str | None = None,
        line: int | None = None,
        text: str | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.line = line
        self.text = text
        self.column = column

    def at(self, source: str, line: int) -> "InputError":
        """The same error, placed in a file."""
        return InputError(self.cause, source=source, line=line, text=self.text, column=self.column)

    def within(self, text: str, offset: int) -> "InputError":
        """The same error, where what was being read starts at ``offset`` in a longer text."""
        return InputError(self.cause, text=text, column=offset + (self.column or 0))

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        message = f"{place}: {self.cause}" if place else self.cause
        if self.text is None or self.column is None:
            return message
        start = max(0, self.column - _EXCERPT * 3 // 4)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start:][:_EXCERPT])
        return f"{message}\n    {excerpt}\n    {' ' * width(excerpt[: self.column - start])}^"


class Partial:
    """What a search had established when it was cut short. Each kind is a subclass."""


class Unknown(Error):
    """A time limit or a size bound came before the answer. ``partial`` may hold a part of it."""

    def __init__(self, reason: str, partial: Partial | None = None) -> None:
        super().__init__(reason)
        self.partial = partial


class Inconsistent(Error):
    """The question needs a grammar, and it is proved that none exists."""


class Note(UserWarning):
    """The input is valid, but may not mean what its author intended."""


def width(text: str) -> int:
    """The terminal columns that ``text`` takes."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def quoted(text: str) -> str:
    """A user's word as a message shows it."""
    mark = "'" if '"' in text else '"'
    return mark + (text if len(text) <= 60 else text[:57] + "...") + mark


def require(option: str, value: int | None, least: int) -> None:
    """Refuse a number below what an option allows."""
    if value is not None and value < least:
        raise InputError(f"{option} must be at least {least}, not {value}")


def choose(option: str, value: str | None, *choices: str | None) -> None:
    """Refuse a value that an option does not have."""
    if value not in choices:
        names = ", ".join(choice for choice in choices if choice)
        raise InputError(f"{option} must be one of {names}, not {value!r}")
