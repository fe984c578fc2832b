"""What a space says of itself, as plain values."""

from dataclasses import dataclass, field
from typing import Literal

from gramarye.solver.rivals import Decision

Status = Literal["found", "none"]


@dataclass(frozen=True, slots=True)
class Count:
    """An exact count, what it is of, and the engine that gave it."""

    count: int
    of: Literal["assignments", "hypotheses", "most general hypotheses"]
    engine: str
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Conflict:
    """Lines that are proved to have no grammar, why, and whether each is proved to be needed."""

    lines: list[int]
    cause: str
    minimal: bool


@dataclass(frozen=True, slots=True)
class Summary:
    """The size of a space. What did not come quickly is None."""

    sentences: int
    words: int
    unique: bool | None
    count: Count | None
    k: int | None = None
    variables: int | None = None
    forced: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A word before and after the constraints, and those of its variables that are still open."""

    word: str
    initial: str
    agreed: str
    open: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Explanation:
    """What every hypothesis agrees on and what is open, or else what conflicts.

    ``unique`` is up to renaming. ``variables``, ``forced`` and ``unique_slashes`` are for typed
    corpora. ``conflict`` and ``drop`` are line numbers, and ``cause`` puts the conflict in words.
    ``decision`` tells two rivals apart, where there are two and that is soon done.
    """

    status: Status
    unique: bool
    owners: dict[str, str]
    constraints: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    variables: int | None = None
    forced: int | None = None
    unique_slashes: bool | None = None
    conflict: list[int] | None = None
    cause: str | None = None
    minimal: bool | None = None
    decision: Decision | None = None
    drop: list[int] | None = None
