"""What the completion of a lexicon gives."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from gramarye.grammar.category import Category
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList

#: With more known entries than these, the general searches have too much to hold.
FEW_KNOWN = 60

#: The category of each word of a sentence.
Tagging: TypeAlias = tuple[Category, ...]


@dataclass(frozen=True)
class Completed:
    """An instance of a hypothesis, the categories of each example in it, and each entry's share."""

    terms: TermList
    taggings: Mapping[Sentence, Tagging]
    shares: Mapping[tuple[str, Category], float]

    def uses(self, max_length: int) -> Counter[tuple[str, Category]]:
        """How often the examples of up to so many words use each entry."""
        uses: Counter[tuple[str, Category]] = Counter()
        for sentence, tagging in self.taggings.items():
            if len(tagging) <= max_length:
                uses.update(zip(sentence.words, tagging, strict=True))
        return uses


@dataclass(frozen=True)
class Refuted:
    """Lines that are proved to have no grammar, though fewer of them may have none too."""

    lines: list[int]
