"""What a trace records of one sentence: the branching, and the hypotheses that it shows."""

from dataclasses import dataclass
from typing import NamedTuple

from gramarye.automata import Pair
from gramarye.experiments.trace.operations import Operation
from gramarye.grammar.category import Category
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import about, counted

#: With more entries than this, a step shows only the words of its sentence.
ENTRIES = 12


@dataclass(frozen=True, slots=True)
class ShownHypothesis:
    """A hypothesis after a step. Its ``automata`` are its parent's after the ``operations``."""

    number: int
    lexicon: Lexicon
    automata: Pair
    #: The hypothesis that it was before the step, which is itself if the step left it unchanged.
    origin: "ShownHypothesis | None" = None
    constraints: tuple[str, ...] = ()
    operations: tuple[Operation, ...] = ()
    #: The names of the states that the operations made or altered.
    changed: frozenset[str] = frozenset()

    @property
    def parent(self) -> int | None:
        """The number of its origin."""
        return self.origin.number if self.origin else None

    @property
    def title(self) -> str:
        """Its name, and where it comes from."""
        if self.parent is None:
            return f"H{self.number}"
        if self.parent == self.number:
            return f"H{self.number}, unchanged"
        return f"H{self.number}, from H{self.parent}"


@dataclass(frozen=True, slots=True)
class Branching:
    """The combinations of each hypothesis with each parse of a sentence (Tellier, section 3.1).

    A combination *clashes* if its constraints contradict each other, and *repeats* if it gives the
    same hypothesis as another. Both counts are None where not all combinations were followed.
    """

    #: The hypotheses before the sentence, and whether those were all.
    before: int
    all_before: bool
    parses: int
    clashes: int | None
    repeats: int | None

    @property
    def combinations(self) -> int:
        """How many there are, or are at least."""
        return self.before * self.parses

    def __str__(self) -> str:
        before = counted(self.before, "hypothesis", "hypotheses")
        combinations = counted(self.combinations, "combination")
        text = f"{before} \N{MULTIPLICATION SIGN} {counted(self.parses, 'parse')} = {combinations}"
        if not self.all_before:
            return f"At least {text}."
        if self.clashes is not None:
            text += f", of which {counted(self.clashes, 'clashes', 'clash')}"
        if self.repeats:
            text += f" and {counted(self.repeats, 'repeats', 'repeat')} another's result"
        return f"{text}."


class Fate(NamedTuple):
    """What a sentence made of one hypothesis: its successors, and the parses that clashed."""

    number: int
    successors: int
    clashes: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class TraceStep:
    """The hypotheses after a sentence or, where that is None, the initial assignment.

    Unless ``exact``, not all were followed, and the counts are lower bounds.
    """

    sentence: Sentence | None
    hypotheses: int
    exact: bool
    shown: tuple[ShownHypothesis, ...]
    #: Only a positive example has one.
    branching: Branching | None = None
    #: The hypotheses that were dropped for deriving a negative example.
    excluded: int = 0
    #: How many of the hypotheses before the step have several successors, and how many have none.
    branched: int = 0
    died: int = 0
    #: Of the hypotheses that the step before showed.
    fates: tuple[Fate, ...] = ()

    @property
    def title(self) -> str:
        """The sentence with its line."""
        if self.sentence is None:
            return "Initial assignment"
        return f"Line {self.sentence.line}: {self.sentence.spoken}"

    @property
    def deaths(self) -> tuple[int, ...]:
        """The numbers of the shown hypotheses that the sentence ended."""
        return tuple(fate.number for fate in self.fates if not fate.successors)

    def summary(self) -> list[str]:
        """The step in a few sentences."""
        bound = "" if self.exact else "at least "
        lines = [str(self.branching)] if self.branching else []
        if self.excluded:
            derive = counted(self.excluded, "hypothesis derives", "hypotheses derive")
            lines.append(f"{bound}{derive} a negative example.".capitalize())
        lines.append(self._outcome(bound))
        if left_out := self.hypotheses - len(self.shown):
            lines.append(f"Showing {len(self.shown)}, and leaving out {bound}{left_out:,}.")
        branches = [fate for fate in self.fates if fate.successors > 1]
        fates = [f"H{f.number} branches into {bound}{about(f.successors)}." for f in branches]
        fates += [f"H{number} dies." for number in self.deaths]
        return [*lines, " ".join(fates)] if fates else lines

    def _outcome(self, bound: str) -> str:
        if not self.hypotheses:
            text = "No hypothesis is left." if self.exact else "All that were followed have died."
        else:
            left = " left" if self.sentence else ""
            text = f"{bound}{counted(self.hypotheses, 'hypothesis', 'hypotheses')}{left}."
        if self.branched or self.died:
            text += f" Of the former, {bound}{self.branched:,} branched"
            text += f" and {bound}{self.died:,} died."
        return text[0].upper() + text[1:]

    def entries(self, shown: ShownHypothesis) -> list[tuple[str, Category]]:
        """The entries worth showing."""
        entries: list[tuple[str, Category]] = list(shown.lexicon)
        if len(entries) <= ENTRIES or self.sentence is None:
            return entries
        return [(word, category) for word, category in entries if word in self.sentence.words]
