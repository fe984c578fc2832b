"""The slash variables of a whole typed corpus, and what each sentence demands of them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

from gramarye.base.budget import spend
from gramarye.base.errors import InputError
from gramarye.base.progress import track
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation, Values
from gramarye.encodings.typed.forest import Constraint
from gramarye.encodings.typed.pretreatment import Pretreatment
from gramarye.grammar.category import Basic, Category, Functor, S, subcategories
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence, Token
from gramarye.grammar.types import BasicType, Function, Type, homomorphism

_TERM = re.compile(r"x([1-9][0-9]{0,17})|(/)|(\\\\?)")


class SlashVariables:
    """The initial assignment of section 4.2, numbered from x1 in order of appearance."""

    def __init__(
        self, corpus: Corpus, setting: Setting, earlier: "SlashVariables | None" = None
    ) -> None:
        """``earlier`` has the same setting and the first of these sentences, all positive."""
        self.corpus = corpus
        self.setting = setting
        #: The type of each basic category that is known or listed, by name.
        self.basic_types = _basic_types(corpus, setting)
        #: The type of each subcategory of the known lexicon, and of the listed categories.
        self.known_types = setting.known.homomorphism() if setting.known else {}
        self.known_types |= homomorphism(setting.categories or (), self.basic_types)
        basics = [category for category in self.known_types if isinstance(category, Basic)]
        #: The constant that stands for each known basic category.
        self.constants = {basic: BACKWARD - 1 - number for number, basic in enumerate(basics)}
        #: The known basic categories of each type.
        self.names: dict[Type, list[Basic]] = {}
        for basic in basics:
            self.names.setdefault(self.known_types[basic], []).append(basic)
        contested = {type_ for type_, names in self.names.items() if len(names) > 1}
        self.pretreatment = Pretreatment(setting.rule, contested, self.constants[S])
        #: The categories of each token that the known lexicon has.
        self.known: dict[Token, list[Category]] = {}
        for word, category in setting.known or ():
            self.known.setdefault((word, self.known_types[category]), []).append(category)
        #: The values of the listed categories of each type.
        self.listed: dict[Type | None, list[Values]] = {}
        for category in filter(setting.allows, setting.categories or ()):
            self.listed.setdefault(self.known_types[category], []).append(
                tuple(self.values(category))
            )
        #: The variables of each token.
        self.entries: dict[Token, range] = {}
        self._constraints: dict[int, Constraint] = {}
        done = 0
        if earlier:
            self.pretreatment, done = earlier.pretreatment, len(earlier.corpus)
            self.entries, self._constraints = dict(earlier.entries), dict(earlier._constraints)
        self._number(corpus.sentences[done:])
        #: The equations that the user assumed.
        self.assumed = [equation for text in setting.assume for equation in self.equations(text)]
        #: The tokens of which something is assumed, and those with the known ones.
        self.assumed_tokens: set[Token] = set()
        if mentioned := {term for equation in self.assumed for term in equation}:
            self.assumed_tokens = {t for t, own in self.entries.items() if mentioned & set(own)}
        self.given_tokens = self.assumed_tokens | set(self.known)

    @cached_property
    def is_valued(self) -> bool:
        """Whether a word and type may have several categories, or has several to choose from."""
        setting = self.setting
        several = any(len(each) > 1 for each in self.known.values())
        return several or setting.k > 1 or setting.extend or setting.categories is not None

    @property
    def end(self) -> int:
        """The first number that no variable has."""
        return next(reversed(self.entries.values())).stop if self.entries else 1

    def known_equations(self) -> Iterator[Equation]:
        """What the first known category of each token says of its variables."""
        for token, categories in self.known.items():
            yield from zip(self.entries.get(token, ()), self.values(categories[0]), strict=False)

    def values(self, category: Category) -> Iterator[int]:
        """The values that a known category gives to the variables of its type."""
        if isinstance(category, Functor):
            yield FORWARD if category.slash == "/" else BACKWARD
            yield from self.values(category.argument)
            yield from self.values(category.result)
        elif isinstance(category, Basic):
            size = self.pretreatment.size(self.known_types[category])
            yield from [self.constants[category]] * size

    def _number(self, sentences: Sequence[Sentence]) -> None:
        entries, size, free = self.entries, self.pretreatment.size, self.end
        spend(10 * len(sentences))
        # Positives come first: they alone bring variables, but for those of known words.
        pairs = (zip(s.words, s.types or (), strict=True) for s in sentences if not s.negative)
        tokens: dict[Token, None] = dict.fromkeys(chain.from_iterable(pairs))
        for sentence in sentences if self.known else ():
            if sentence.negative and all(
                token in tokens or token in entries or token in self.known
                for token in sentence.tokens
            ):
                tokens.update(dict.fromkeys(sentence.tokens))
        for token in tokens:
            if token not in entries:
                entries[token] = own = range(free, free + size(token[1]))
                free = own.stop

    def constraints(self, sentences: Sequence[Sentence]) -> dict[int, Constraint]:
        """What each sentence demands of its tokens' variables, by line."""
        entries, made = self.entries, self._constraints
        for sentence in track([s for s in sentences if s.line not in made], "Parsing types"):
            assert sentence.types is not None
            variables: list[int] = []
            for token in zip(sentence.words, sentence.types, strict=True):
                variables += entries[token]
            forest, positions, _ = self.pretreatment.constraint(sentence.types)
            terms = tuple([variables[at] for at in positions])
            made[sentence.line] = Constraint(forest, terms, sentence.negative)
        return {sentence.line: made[sentence.line] for sentence in sentences}

    def assumed_across_types(self) -> list[int]:
        """The variables that are assumed equal to one that stands before another type."""
        types: dict[int, Type] = {}
        for token in self.assumed_tokens:
            assert token[1] is not None
            types.update(zip(self.entries[token], self.headed(token[1]), strict=True))
        return [a for a, b in self.assumed if b > 0 and types[a] is not types[b]]

    def headed(self, type_: Type | None) -> Iterator[Type]:
        """The part of a type that each of its variables stands before."""
        if type_ and self.pretreatment.size(type_):
            yield type_
        if isinstance(type_, Function):
            yield from self.headed(type_.argument)
            yield from self.headed(type_.result)

    def equations(self, text: str) -> list[Equation]:
        r"""Read ``x3 = x6``, ``x2 = /``, or a chain such as ``x8 = x1 = \``."""
        last = self.end - 1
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


def _basic_types(corpus: Corpus, setting: Setting) -> dict[str, Type]:
    """The declared types. A listed category that is named as a type of the corpus has that type."""
    types = dict(setting.known.types if setting.known else {})
    for name, type_ in setting.listed_types.items():
        if types.setdefault(name, type_) is not type_:
            raise InputError(
                f"{name} has the type {types[name]} in `known`, and {type_} in `categories`"
            )
    if setting.categories:
        used = {type_ for sentence in corpus for type_ in sentence.types or ()}
        names = {name for type_ in used for name in basic_names(type_)}
        for part in subcategories(setting.categories):
            if isinstance(part, Basic) and part is not S and part.name in names:
                types.setdefault(part.name, BasicType(part.name))
    return types


def basic_names(type_: Type | None) -> Iterator[str]:
    """The names of the basic types within a type."""
    if isinstance(type_, Function):
        yield from basic_names(type_.argument)
        yield from basic_names(type_.result)
    elif isinstance(type_, BasicType):
        yield type_.name
