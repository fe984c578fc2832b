"""A learning problem: the examples that constrain a grammar, whatever its class."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Self

from gramarye.base.errors import quoted
from gramarye.encodings.setting import Setting
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence, Token, token_text


class Problem(ABC):
    """Some or all of a corpus's examples, under a setting.

    A negative example adds no words to the grammar. One with a word that the grammar does not
    have therefore excludes nothing: it is *idle*, and is left out.
    """

    def __init__(
        self, corpus: Corpus, setting: Setting, kept: Sequence[Sentence], given: Collection[Token]
    ) -> None:
        """``given`` are the tokens that the options bring into the grammar without a sentence."""
        self.corpus = corpus
        self.setting = setting
        self.given_tokens = given
        self.positives = [sentence for sentence in kept if not sentence.negative]
        negatives = [sentence for sentence in kept if sentence.negative]
        vocabulary = self.vocabulary() if negatives else set()
        #: The line of each idle example, with the first of its tokens that the grammar lacks.
        self.idle: dict[int, Token] = {}
        for sentence in negatives:
            if lacking := [token for token in sentence.tokens if token not in vocabulary]:
                self.idle[sentence.line] = lacking[0]
        self.negatives = [sentence for sentence in negatives if sentence.line not in self.idle]
        self.sentences = [sentence for sentence in kept if sentence.line not in self.idle]

    @abstractmethod
    def only(self, lines: Collection[int]) -> Self:
        """The problem with these sentences alone. Variables keep their numbers."""

    @property
    def lines(self) -> list[int]:
        """The lines of the sentences."""
        return [sentence.line for sentence in self.sentences]

    def vocabulary(self) -> set[Token]:
        """The tokens that have a category in a hypothesis."""
        return {token for s in self.positives for token in s.tokens}.union(self.given_tokens)

    def needed_by(self, negative: Sentence) -> list[Token]:
        """The tokens without whose positive examples a negative one would be idle."""
        return [token for token in dict.fromkeys(negative.tokens) if token not in self.given_tokens]

    def notes(self) -> list[str]:
        """What the user should be told about the input."""
        return [
            f"the negative example on line {line} excludes nothing, because no positive one has "
            f"{quoted(token_text(token))}"
            for line, token in self.idle.items()
        ]


def sentences_on(corpus: Corpus, lines: Collection[int] | None) -> Sequence[Sentence]:
    """The sentences on these lines, or all of them for None."""
    if lines is None:
        return corpus.sentences
    wanted = set(lines)
    return [sentence for sentence in corpus if sentence.line in wanted]
