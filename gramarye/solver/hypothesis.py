"""A hypothesis: a lexicon with variables, which stands for all its instances."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from gramarye.automata import Pair, unparse
from gramarye.base.errors import choose
from gramarye.grammar.category import Category, S
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.formats.tokens import sentence_of
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.notation import Notation
from gramarye.grammar.sentence import Sentence
from gramarye.render.picture import excess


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

    @property
    def language(self) -> Lexicon:
        """The lexicon of its examples: for a typed corpus, its words are tokens with types."""
        return self.lexicon

    def sentence(self, labels: Sequence[str]) -> Sentence:
        """A string of :attr:`language`'s words, as an example."""
        return sentence_of(labels, self.language is not self.lexicon)

    def grammar(self) -> list[dict[str, Any]]:
        """The entries as plain data: ``word``, ``category`` and, for typed input, ``type``."""
        return [{"word": word, "category": str(category)} for word, category in self.lexicon]

    def _written(self, notation: Notation) -> tuple[Lexicon, Category]:
        """The lexicon in a notation, and its axiom there."""
        choose("notation", notation, "lambek", "paper")
        return self.lexicon, S

    def text(self, notation: Notation = "lambek") -> str:
        """The aligned lexicon. In ``paper`` notation a free slash shows as ``x5<e,t>``."""
        return str(self._written(notation)[0])

    def automata(
        self,
        *,
        full: bool = False,
        keep_words: bool = False,
        words: Iterable[str] | None = None,
        notation: Notation = "lambek",
    ) -> Pair:
        """Its mutually recursive automata; :func:`gramarye.unparse` describes the options."""
        lexicon, axiom = self._written(notation)
        return unparse(lexicon, full=full, keep_words=keep_words, words=words, axiom=axiom)

    def _repr_html_(self) -> str:
        automata = self.automata(keep_words=True)
        picture = None if excess(automata.graph()) else automata._repr_svg_()
        return self.lexicon._repr_html_() + (picture or "")

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        entries = [f"{word} := {category}" for word, category in self.lexicon.entries[:8]]
        if len(self.lexicon) > len(entries):
            entries.append("…")
        return f"<Hypothesis {'; '.join(entries)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hypothesis) and self.lexicon == other.lexicon

    def __hash__(self) -> int:
        return hash(self.lexicon)
