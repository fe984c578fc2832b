"""The slash variables of a whole typed corpus, and what each sentence demands of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gramarye.base.budget import spend
from gramarye.base.errors import InputError, quoted
from gramarye.base.progress import track
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation
from gramarye.encodings.typed.forest import Constraint
from gramarye.encodings.typed.pretreatment import Pretreatment
from gramarye.grammar.category import Basic, Category, Functor, S
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence, Token
from gramarye.grammar.types import TRUTH, Function, Type

_TERM = re.compile(r"x([1-9][0-9]{0,17})|(/)|(\\\\?)")


class SlashVariables:
    """The initial assignment of section 4.2, numbered from x1 in order of appearance."""

    def __init__(
        self, corpus: Corpus, setting: Setting, earlier: "SlashVariables | None" = None
    ) -> None:
        """``earlier`` has the same setting and the first of these sentences, all positive."""
        self.corpus = corpus
        self.setting = setting
        #: The type of each subcategory of the known lexicon.
        self.known_types: dict[Category, Type] = (
            setting.known.homomorphism() if setting.known else {S: TRUTH}
        )
        basics = [category for category in self.known_types if isinstance(category, Basic)]
        #: The constant that stands for each known basic category.
        self.constants = {basic: BACKWARD - 1 - number for number, basic in enumerate(basics)}
        #: The known basic categories of each type.
        self.names: dict[Type, list[Basic]] = {}
        for basic in basics:
            self.names.setdefault(self.known_types[basic], []).append(basic)
        contested = {type_ for type_, names in self.names.items() if len(names) > 1}
        self.pretreatment = Pretreatment(setting.rule, contested, self.constants[S])
        #: The category of each token that the known lexicon has.
        self.known = self._known_categories()
        #: The variables of each token.
        self.entries: dict[Token, range] = {}
        #: The constraint of each sentence, by line.
        self.constraints: dict[int, Constraint] = {}
        if earlier:
            self.pretreatment = earlier.pretreatment
            self.entries, self.constraints = dict(earlier.entries), dict(earlier.constraints)
        self._encode(corpus.sentences[len(self.constraints) :])
        self._assumed = assumed = [
            equation for text in setting.assume for equation in self.equations(text)
        ]
        #: The equations that the user gave, by assumption or as known categories.
        self.given = assumed + list(self._known_equations())
        #: The tokens of which something is assumed, and those with the known ones.
        self.assumed_tokens: set[Token] = set()
        if mentioned := {term for equation in assumed for term in equation}:
            self.assumed_tokens = {t for t, own in self.entries.items() if mentioned & set(own)}
        self.given_tokens = self.assumed_tokens | set(self.known)

    def _known_categories(self) -> dict[Token, Category]:
        known: dict[Token, Category] = {}
        lexicon = self.setting.known or Lexicon([])
        for word, category in lexicon:
            type_ = self.known_types[category]
            if (other := known.setdefault((word, type_), category)) is not category:
                raise InputError(
                    f"{quoted(word)} has two categories of type {type_}, {other} and {category}; "
                    "learning from types allows one for each word and type",
                    source=lexicon.source,
                )
        return known

    def _known_equations(self) -> Iterator[Equation]:
        for token, category in self.known.items():
            yield from zip(self.entries.get(token, ()), self.values(category), strict=False)

    def values(self, category: Category) -> Iterator[int]:
        """The values that a known category gives to the variables of its type."""
        if isinstance(category, Functor):
            yield FORWARD if category.slash == "/" else BACKWARD
            yield from self.values(category.argument)
            yield from self.values(category.result)
        elif isinstance(category, Basic):
            size = self.pretreatment.size(self.known_types[category])
            yield from [self.constants[category]] * size

    def _encode(self, sentences: Sequence[Sentence]) -> None:
        entries, size = self.entries, self.pretreatment.size
        free = next(reversed(entries.values())).stop if entries else 1
        spend(10 * len(sentences))
        # Positives come first: they alone bring variables, but for those of known words.
        for sentence in track(sorted(sentences, key=lambda s: s.negative), "Parsing types"):
            assert sentence.types is not None
            variables: list[int] = []
            for token in zip(sentence.words, sentence.types, strict=True):
                if token not in entries:
                    if sentence.negative and token not in self.known:
                        break
                    entries[token] = range(free, free + size(token[1]))
                    free = entries[token].stop
                variables += entries[token]
            else:
                forest, positions, _ = self.pretreatment.constraint(sentence.types)
                terms = tuple([variables[at] for at in positions])
                self.constraints[sentence.line] = Constraint(forest, terms, sentence.negative)

    def assumed_across_types(self) -> list[int]:
        """The variables that are assumed equal to one that stands before another type."""
        types: dict[int, Type] = {}
        for token in self.assumed_tokens:
            assert token[1] is not None
            types.update(zip(self.entries[token], self._headed(token[1]), strict=True))
        return [a for a, b in self._assumed if b > 0 and types[a] is not types[b]]

    def _headed(self, type_: Type) -> Iterator[Type]:
        """The part of a type that each of its variables stands before."""
        if self.pretreatment.size(type_):
            yield type_
        if isinstance(type_, Function):
            yield from self._headed(type_.argument)
            yield from self._headed(type_.result)

    def equations(self, text: str) -> list[Equation]:
        r"""Read ``x3 = x6``, ``x2 = /``, or a chain such as ``x8 = x1 = \``."""
        last = next(reversed(self.entries.values())).stop - 1 if self.entries else 0
        terms = []
        for side in text.split("="):
            found = _TERM.fullmatch(side.strip())
            if not found or "=" not in text:
                raise InputError(
                    f"cannot read the constraint '{text}'; write 'x3 = x6', 'x2 = /' or 'x1 = \\'"
                )
            terms.append(int(found[1]) if found[1] else FORWARD if found[2] else BACKWARD)
            if terms[-1] > last:
                raise InputError(
                    f"the corpus has no variable {found[0]}; it has {last:,} of them, "
                    "and explain lists them"
                )
        return [(max(pair), min(pair)) for pair in pairwise(terms)]
