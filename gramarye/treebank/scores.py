"""The totals of a comparison of parses with gold trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gramarye.treebank.evalb import Row


def percent(part: float, whole: float) -> float:
    """A share in percent. A share of nothing is 0, as in EVALB."""
    return 100 * part / whole if whole else 0.0


@dataclass
class Counts:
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


class Score(Counts):
    """PARSEVAL figures, in percent. ``str`` gives EVALB's summary."""

    def __init__(self, rows: Sequence[Row], cutoff: int = 40, fallbacks: int = 0) -> None:
        self.rows, self.cutoff, self.fallbacks = rows, cutoff, fallbacks
        self.sentences = len(rows)
        status = Counter(row.status for row in rows)
        self.errors, self.skipped, self.failed = (status[s] for s in ("error", "skipped", "failed"))
        self.valid = status["valid"] + self.failed
        sizes = ([len(getattr(row, part)) for row in rows] for part in ("matched", "gold", "test"))
        super().__init__(*map(sum, sizes))
        parsed = [row for row in rows if row.status == "valid"]
        exact = sum(len(row.matched) == len(row.gold) == len(row.test) for row in parsed)
        self.exact_match = percent(exact, self.valid)
        self.zero_crossing = percent(sum(row.crossing == 0 for row in parsed), self.valid)
        self.two_crossing = percent(sum(row.crossing <= 2 for row in parsed), self.valid)
        self.average_crossing = sum(row.crossing for row in parsed) / max(1, self.valid)
        self.tagging_accuracy = percent(sum(r.tagged for r in rows), sum(r.words for r in rows))

    @cached_property
    def by_label(self) -> dict[str, Counts]:
        """The counts for each label, the commonest first. A match counts under its gold label."""
        matched, gold, test = (
            Counter(label for row in self.rows for label, _, _ in getattr(row, part))
            for part in ("matched", "gold", "test")
        )
        labels = sorted(gold | test, key=lambda label: (-gold[label], label))
        return {label: Counts(matched[label], gold[label], test[label]) for label in labels}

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
