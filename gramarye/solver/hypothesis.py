"""A hypothesis: a lexicon with variables, which stands for all its instances."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from gramarye.automata import Pair, unparse
from gramarye.base.errors import InputError, choose
from gramarye.encodings.equations import BACKWARD, FORWARD
from gramarye.encodings.typed import TypedProblem
from gramarye.encodings.typed_lexicon import Unparser, pattern
from gramarye.grammar.category import Category, S
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.formats.tokens import sentence_of
from gramarye.grammar.lexicon import Lexicon, derive
from gramarye.grammar.notation import PAPER_AXIOM, Notation
from gramarye.grammar.sentence import Sentence, token_text
from gramarye.grammar.types import Function
from gramarye.render.graph import Graph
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

    def grammar(self) -> list[dict[str, str]]:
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
    def language(self) -> Lexicon:
        return Lexicon((token_text(t), c) for t, c in self._unparser.categories.items())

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

    def _written(self, notation: Notation) -> tuple[Lexicon, Category]:
        if notation != "paper":
            return super()._written(notation)
        return Lexicon((w, self._unparser.paper(c)) for w, c in self.lexicon), PAPER_AXIOM

    def typed_parse(self, line: int) -> Graph:
        """The picture of Figure 3: a sentence's pre-treated types, and each step's constraints."""
        problem = self._problem
        positives = [sentence for sentence in problem.sentences if not sentence.negative]
        found = [
            pair for pair in zip(positives, self.derivations, strict=True) if pair[0].line == line
        ]
        if not found:
            raise InputError(f"line {line} is not a positive example")
        ((sentence, derivation),) = found
        parts = [(type_, problem.entries[word, type_]) for word, type_ in sentence.tokens if type_]
        labels = [[pattern(problem, type_, iter(variables))] for type_, variables in parts]
        for rule, start, split, _ in derivation.structure:
            (head, own), (_, others) = (parts[start], parts[split])[:: 1 if rule == "FA" else -1]
            assert isinstance(head, Function)
            equations = [
                (own[0], FORWARD if rule == "FA" else BACKWARD),
                *zip(own[1:], others, strict=False),
            ]
            parts[start] = head.result, (rest := own[1 + len(others) :])
            labels.append(
                [pattern(problem, head.result, iter(rest)), *map(problem.text, equations)]
            )
        return Graph([derivation.panel(labels=labels)], tree=True)
