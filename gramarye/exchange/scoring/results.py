"""What ``score`` finds, and how it prints."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gramarye.grammar.category import Category
from gramarye.render.text import counted, listed, table

#: Why a sentence has no derivation: the lexicon lacks one of its words, has it only with other
#: types, or has it only with other categories.
UNKNOWN_WORD, MISSING_TYPE, MISSING_CATEGORY = "unknown word", "missing type", "missing category"
_SHOWN = 5


class Failure(NamedTuple):
    """A bank's sentence that has no derivation, with a gold entry that the lexicon lacks."""

    line: int
    cause: str
    word: str
    category: Category


class Confusion(NamedTuple):
    """A gold category, one that the likeliest derivations have instead, and in how many tokens."""

    gold: Category
    found: Category
    tokens: int


@dataclass(frozen=True)
class BankScore:
    """How a lexicon parses a bank's sentences. Categories have the bank's names."""

    sentences: int
    tokens: int
    right_tokens: int
    failures: list[Failure]
    #: The commonest first.
    confusions: list[Confusion]
    #: The lines of the sentences that have no gold derivation, and so are not counted.
    skipped: list[int]
    #: Whether the parser was given each token's type.
    typed: bool


@dataclass(frozen=True)
class LexiconScore:
    """A lexicon's agreement with the gold, in percent. ``str`` is the report.

    ``accuracy``, ``coverage`` and ``causes`` are None unless the gold is a bank.
    """

    #: The lexicon's entries that are judged, the gold's, and those that both have.
    entries: int
    gold_entries: int
    right_entries: int
    #: The gold's name for each basic category of the lexicon that has one.
    renaming: dict[str, str]
    #: Whether it is proved that no renaming makes more entries right.
    optimal: bool
    bank: BankScore | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def precision(self) -> float:
        """The share of the lexicon's entries that the gold has."""
        return _percent(self.right_entries, self.entries)

    @property
    def recall(self) -> float:
        """The share of the gold's entries that the lexicon has."""
        return _percent(self.right_entries, self.gold_entries)

    @property
    def accuracy(self) -> float | None:
        """The share of all tokens that have their gold category in the likeliest derivation."""
        return None if self.bank is None else _percent(self.bank.right_tokens, self.bank.tokens)

    @property
    def coverage(self) -> float | None:
        """The share of the sentences that have a derivation."""
        if self.bank is None:
            return None
        return _percent(self.bank.sentences - len(self.bank.failures), self.bank.sentences)

    @property
    def causes(self) -> dict[str, int] | None:
        """How many sentences have no derivation for each cause, the commonest first."""
        if self.bank is None:
            return None
        return dict(Counter(failure.cause for failure in self.bank.failures).most_common())

    def __str__(self) -> str:
        scope = " for the bank's words" if self.bank else ""
        rows = [
            _row("precision", self.right_entries, self.entries, f"entries{scope} are gold"),
            _row("recall", self.right_entries, self.gold_entries, "gold entries are found"),
        ]
        if bank := self.bank:
            given = ", given their types" if bank.typed else ""
            derived = bank.sentences - len(bank.failures)
            rows += [
                _row("accuracy", bank.right_tokens, bank.tokens, f"tokens are right{given}"),
                _row("coverage", derived, bank.sentences, "sentences are derived"),
            ]
        lines = table(rows)
        if changed := [f"{old} as {new}" for old, new in self.renaming.items() if old != new]:
            lines.append(f"reading {listed(changed, most=2 * _SHOWN)}")
        return "\n".join(lines + (_errors(bank) if bank else []))


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _row(name: str, part: int, whole: int, what: str) -> tuple[str, str, str]:
    return name, f"{_percent(part, whole):6.2f}", f"{part:,} of {whole:,} {what}"


def _errors(bank: BankScore) -> list[str]:
    """Each cause of failure with the entries that are missed most, and the commonest confusions."""
    missed: dict[str, Counter[str]] = {}
    for _, cause, word, category in bank.failures:
        missed.setdefault(cause, Counter())[f"{word} := {category}"] += 1
    lines = []
    for cause, entries in sorted(missed.items(), key=lambda item: -item[1].total()):
        lines += ["", f"{cause}: {counted(entries.total(), 'sentence')}"]
        lines += [f"{times:7,}  {entry}" for entry, times in entries.most_common(_SHOWN)]
    if bank.confusions:
        wrong = counted(sum(confusion.tokens for confusion in bank.confusions), "token")
        lines += ["", f"wrong category in a derivation: {wrong}"]
        lines += [f"{n:7,}  {found} for {gold}" for gold, found, n in bank.confusions[:_SHOWN]]
    return lines
