"""The PARSEVAL measures (Black and others 1991): matched and crossing brackets, and totals."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from gramarye.treebank.evaluation.parameters import Parameters
from gramarye.treebank.trees import Bracket, Tree, spans_cross


@dataclass(frozen=True, slots=True)
class SentenceScore:
    """The counts for one sentence. EVALB's totals take only the valid ones."""

    length: int
    status: Literal["valid", "error", "skipped", "failed"] = "valid"
    gold: list[Bracket] = field(default_factory=list)
    test: list[Bracket] = field(default_factory=list)
    matched: list[Bracket] = field(default_factory=list)
    crossing: int = 0
    words: int = 0
    tagged: int = 0


def _crossing(gold: list[Bracket], test: list[Bracket]) -> int:
    spans = {(i, j) for _, i, j in gold}
    others = Counter((i, j) for _, i, j in test if (i, j) not in spans)
    return sum(
        count for span, count in others.items() if any(spans_cross(span, other) for other in spans)
    )


def match_brackets(gold: Tree, test: Tree, length: int, params: Parameters) -> SentenceScore:
    """Match the brackets of two trees over the same words, each gold one with the first it can."""
    wanted, given = params.brackets(gold), params.brackets(test)
    unused = defaultdict(list)
    for label, i, j in reversed(given):
        unused[i, j].append(label)
    matched = []
    for bracket in wanted:
        labels = unused[bracket[1:]]
        for at in range(len(labels) - 1, -1, -1):
            if not params.labelled or params.same_label(bracket[0], labels[at]):
                del labels[at]
                matched.append(bracket)
                break
    tagged = sum(map(params.same_label, gold.tags, test.tags))
    crossing = _crossing(wanted, given)
    return SentenceScore(length, "valid", wanted, given, matched, crossing, len(gold.words), tagged)


def percent(part: float, whole: float) -> float:
    """A share in percent. A share of nothing is 0, as in EVALB."""
    return 100 * part / whole if whole else 0.0


@dataclass
class BracketCounts:
    """Matched, gold and proposed brackets."""

    matched: int
    gold: int
    test: int

    @property
    def recall(self) -> float:
        """The share of gold brackets that were proposed."""
        return percent(self.matched, self.gold)

    @property
    def precision(self) -> float:
        """The share of proposed brackets that are right."""
        return percent(self.matched, self.test)

    @property
    def f1(self) -> float:
        """The harmonic mean of recall and precision."""
        return percent(2 * self.matched, self.gold + self.test)


class Score(BracketCounts):
    """PARSEVAL figures, in percent. ``str`` gives EVALB's summary."""

    def __init__(self, rows: Sequence[SentenceScore], cutoff: int = 40, fallbacks: int = 0) -> None:
        self.rows, self.cutoff, self.fallbacks = rows, cutoff, fallbacks
        self.sentences = len(rows)
        status = Counter(row.status for row in rows)
        self.errors, self.skipped = status["error"], status["skipped"]
        self.failed = status["failed"]
        self.valid = status["valid"] + self.failed
        super().__init__(
            matched=sum(len(row.matched) for row in rows),
            gold=sum(len(row.gold) for row in rows),
            test=sum(len(row.test) for row in rows),
        )
        parsed = [row for row in rows if row.status == "valid"]
        exact = sum(len(row.matched) == len(row.gold) == len(row.test) for row in parsed)
        self.exact_match = percent(exact, self.valid)
        self.zero_crossing = percent(sum(row.crossing == 0 for row in parsed), self.valid)
        self.two_crossing = percent(sum(row.crossing <= 2 for row in parsed), self.valid)
        self.average_crossing = sum(row.crossing for row in parsed) / max(1, self.valid)
        self.tagging_accuracy = percent(sum(r.tagged for r in rows), sum(r.words for r in rows))

    @cached_property
    def by_label(self) -> dict[str, BracketCounts]:
        """The counts for each label, the commonest first. A match counts under its gold label."""
        matched = Counter(label for row in self.rows for label, _, _ in row.matched)
        gold = Counter(label for row in self.rows for label, _, _ in row.gold)
        test = Counter(label for row in self.rows for label, _, _ in row.test)
        labels = sorted(gold | test, key=lambda label: (-gold[label], label))
        return {label: BracketCounts(matched[label], gold[label], test[label]) for label in labels}

    def as_json(self) -> dict[str, Any]:
        """The figures by name."""
        names = """f1 precision recall exact_match zero_crossing average_crossing tagging_accuracy
            sentences valid errors skipped failed fallbacks matched gold test"""
        return {name: getattr(self, name) for name in names.split()}

    def _summary(self) -> list[str]:
        counts = {
            "Number of sentence": self.sentences,
            "Number of Error sentence": self.errors,
            "Number of Skip  sentence": self.skipped,
            "Number of Valid sentence": self.valid,
        }
        figures = {
            "Bracketing Recall": self.recall,
            "Bracketing Precision": self.precision,
            "Bracketing FMeasure": self.f1,
            "Complete match": self.exact_match,
            "Average crossing": self.average_crossing,
            "No crossing": self.zero_crossing,
            "2 or less crossing": self.two_crossing,
            "Tagging accuracy": self.tagging_accuracy,
        }
        return [f"{name:<26}= {count:6d}" for name, count in counts.items()] + [
            f"{name:<26}= {figure:6.2f}" for name, figure in figures.items()
        ]

    def __str__(self) -> str:
        short = Score([row for row in self.rows if row.length <= self.cutoff])
        whole = ["=== Summary ===", "", "-- All --", *self._summary()]
        return "\n".join([*whole, "", f"-- len<={self.cutoff} --", *short._summary()])

    def __repr__(self) -> str:
        return f"<Score: F1 {self.f1:.2f}, exact match {self.exact_match:.2f}>"
