"""The answers that a space gives, whole or partial, as plain values."""

from dataclasses import dataclass, field
from typing import Literal

from gramarye.base.errors import Partial
from gramarye.grammar.lexicon import Lexicon
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import Method
from gramarye.solver.ranking.rivals import Decision


@dataclass(frozen=True, slots=True)
class Count:
    """An exact count, what it is of, and how it was found."""

    count: int
    of: Literal["assignments", "hypotheses", "most general hypotheses"]
    method: Method
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Conflict:
    """Lines that are proved to have no grammar, why, and whether each is proved to be needed."""

    lines: list[int]
    cause: str
    minimal: bool


@dataclass(frozen=True, slots=True)
class Summary:
    """The size of a space. What did not come within a small budget of steps is None.

    ``k`` is the most categories that a word may have. ``trivial`` says that every corpus has a
    grammar under these options, so that having one proves nothing. ``methods`` says how each of
    ``count``, ``unique`` and ``forced`` was found.
    """

    sentences: int
    words: int
    unique: bool | None
    count: Count | None
    k: int | None = None
    variables: int | None = None
    forced: int | None = None
    trivial: bool = False
    methods: dict[str, Method] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class WordReport:
    """A word before and after the constraints, and those of its variables that are still open.

    For plain input, ``candidates`` are categories that it has in some hypothesis, smallest first,
    each with variables of its own. ``complete`` says that it is proved to have no other.
    """

    word: str
    initial: str
    agreed: str
    open: tuple[str, ...]
    candidates: tuple[str, ...] | None = None
    complete: bool | None = None


@dataclass(frozen=True, slots=True)
class Explanation:
    """What every hypothesis agrees on and what is open, or else what conflicts.

    ``unique`` is up to renaming. ``variables``, ``forced`` and ``unique_slashes`` are for typed
    corpora. ``conflict`` and ``drop`` are line numbers, and ``cause`` puts the conflict in words.
    ``decision`` tells two rivals apart, where there are two and that is soon done. For plain input,
    ``witnesses`` are those two.
    """

    status: Literal["found", "none"]
    unique: bool
    owners: dict[str, str]
    constraints: list[str] = field(default_factory=list)
    entries: list[WordReport] = field(default_factory=list)
    variables: int | None = None
    forced: int | None = None
    unique_slashes: bool | None = None
    conflict: list[int] | None = None
    cause: str | None = None
    minimal: bool | None = None
    decision: Decision | None = None
    drop: list[int] | None = None
    witnesses: list[Hypothesis] | None = None


@dataclass(frozen=True)
class LowerBound(Partial):
    """Of a count that was cut short: how many there are at least."""

    at_least: int


@dataclass(frozen=True)
class Estimate(LowerBound):
    """A size that is not a count: ``at_least`` is proved, and the rest is from random samples.

    ``low`` and ``high`` are the ends of a 95% interval around ``estimate``.
    """

    estimate: int
    low: int
    high: int


@dataclass(frozen=True)
class PartialExplanation(Partial):
    """Of an explanation that was cut short: what is proved. ``unique`` is None if that is not."""

    entries: list[WordReport]
    unique: bool | None
    witnesses: list[Hypothesis] | None


@dataclass(frozen=True)
class PartialGrammar(Partial):
    """Of a search that was cut short: a lexicon, and the lines on which it is right."""

    lexicon: Lexicon
    lines: list[int]


@dataclass(frozen=True)
class UnminimisedConflict(Partial):
    """Lines that are proved to have no grammar, though fewer of them may have none too."""

    lines: list[int]
