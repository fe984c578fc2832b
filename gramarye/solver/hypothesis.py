"""A hypothesis: a lexicon with variables, which stands for all its instances."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from gramarye.base.errors import choose
from gramarye.encodings.typed import TypedProblem
from gramarye.encodings.typed_lexicon import Unparser
from gramarye.grammar import lexicon_text
from gramarye.grammar.category import Category
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, derive

Notation = Literal["lambek", "paper"]


class Hypothesis(ABC):
    """What is left after choosing one parse for each sentence and solving the constraints."""

    @property
    @abstractmethod
    def lexicon(self) -> Lexicon:
        """The words and their categories."""

    @property
    @abstractmethod
    def substitution(self) -> dict[str, str]:
        """The value of each variable of the initial assignment that has one."""

    @property
    @abstractmethod
    def derivations(self) -> tuple[Derivation, ...]:
        """A derivation of each positive sentence, in the order of the corpus."""

    def grammar(self) -> list[dict[str, str]]:
        """The entries as plain data: ``word``, ``category`` and, for typed input, ``type``."""
        return [{"word": word, "category": str(category)} for word, category in self.lexicon]

    def name(self, category: Category, notation: Notation) -> str:
        """A category of this hypothesis in a notation."""
        return str(category)

    def text(self, notation: Notation = "lambek") -> str:
        """The aligned lexicon. In ``paper`` notation a free slash shows as ``x5<e,t>``."""
        choose("notation", notation, "lambek", "paper")
        if notation == "lambek":
            return str(self.lexicon)
        return lexicon_text.write([(w, self.name(c, notation)) for w, c in self.lexicon], {})

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        entries = [f"{word} := {category}" for word, category in self.lexicon.entries[:8]]
        return f"<Hypothesis {'; '.join(entries)}{'; …' * (len(self.lexicon) > 8)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hypothesis) and self.lexicon == other.lexicon

    def __hash__(self) -> int:
        return hash(self.lexicon)


class TypedHypothesis(Hypothesis):
    """A hypothesis or an assignment for a typed corpus."""

    def __init__(self, problem: TypedProblem, solution: Mapping[int, int]) -> None:
        self._problem = problem
        self._solution = solution

    @cached_property
    def _unparser(self) -> Unparser:
        return Unparser(self._problem, self._solution)

    @cached_property
    def lexicon(self) -> Lexicon:
        entries = ((word, category) for (word, _), category in self._unparser.categories.items())
        return Lexicon(entries, self._unparser.types)

    @cached_property
    def substitution(self) -> dict[str, str]:
        text = self._problem.term_text
        return {f"x{variable}": text(term) for variable, term in sorted(self._solution.items())}

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        categories = self._unparser.categories
        return tuple(
            next(derive(sentence, [[categories[t]] for t in sentence.tokens]))
            for sentence in self._problem.sentences
            if not sentence.negative
        )

    def grammar(self) -> list[dict[str, str]]:
        return [
            {"word": word, "category": str(category), "type": str(type_)}
            for (word, type_), category in self._unparser.categories.items()
        ]

    def name(self, category: Category, notation: Notation) -> str:
        return self._unparser.paper(category) if notation == "paper" else str(category)
