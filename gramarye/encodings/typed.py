"""A typed corpus as constraints on slash variables: the value that every engine starts from."""

import copy
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from gramarye.base.errors import InputError, quoted
from gramarye.base.progress import track
from gramarye.encodings.equations import BACKWARD, FORWARD, SLASHES, Equation
from gramarye.encodings.forest import NO_PARSE, Constraint, demand
from gramarye.encodings.pretreatment import Pretreatment
from gramarye.encodings.setting import Setting
from gramarye.grammar.category import Basic, Category, Functor, S
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence, Token, token_text
from gramarye.grammar.types import TRUTH, Type

_TERM = re.compile(r"x([1-9][0-9]{0,17})|(/)|(\\\\?)")


class TypedProblem:
    r"""The variables of each pair of word and type, and one constraint for each sentence.

    >>> problem = TypedProblem(Corpus.of("John:e runs:<e,t>"), Setting())
    >>> [problem.text(e) for e in problem.constraints[1].alternatives()[0]]
    ['x1 = \\']
    """

    def __init__(
        self, corpus: Corpus, setting: Setting, earlier: "TypedProblem | None" = None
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
        #: The slashes that a grammar may have.
        self.slashes = [term for term, sign in SLASHES.items() if setting.slash in (None, sign)]
        self.known = self._known()
        #: The variables of each token, numbered from x1 in order of appearance as in the paper.
        self.entries: dict[Token, range] = {}
        #: The constraint of each sentence, by line.
        self.constraints: dict[int, Constraint] = {}
        if earlier:
            self.pretreatment = earlier.pretreatment
            self.entries, self.constraints = dict(earlier.entries), dict(earlier.constraints)
        self._encode(corpus.sentences[len(self.constraints) :])
        #: The equations that the user gave, by assumption or as known categories.
        self.assumed = [e for text in setting.assume for e in self.equations(text)]
        self.given = self.assumed + [
            (variable, term)
            for token, category in self.known.items()
            for variable, term in zip(
                self.entries.get(token, ()), self._terms(category), strict=False
            )
        ]
        self._restrict({sentence.line for sentence in corpus})

    def _known(self) -> dict[Token, Category]:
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

    def _terms(self, category: Category) -> Iterator[int]:
        """The values that a known category gives to the variables of its type."""
        if isinstance(category, Functor):
            yield FORWARD if category.slash == "/" else BACKWARD
            yield from self._terms(category.argument)
            yield from self._terms(category.result)
        elif isinstance(category, Basic):
            size = self.pretreatment.size(self.known_types[category])
            yield from [self.constants[category]] * size

    def _encode(self, sentences: Sequence[Sentence]) -> None:
        entries, size = self.entries, self.pretreatment.size
        free = next(reversed(entries.values())).stop if entries else 1
        # Positives come first: they alone bring variables, but for those of known words.
        for sentence in track(sorted(sentences, key=lambda s: s.negative), "Parsing types"):
            assert sentence.types is not None
            variables: list[int] = []
            for token in zip(sentence.words, sentence.types, strict=True):
                if token not in entries:
                    if sentence.negative and token not in self.known:
                        break
                    entries[token] = range(free, free := free + size(token[1]))
                variables += entries[token]
            else:
                forest, slots, _ = self.pretreatment.constraint(sentence.types)
                terms = tuple([variables[slot] for slot in slots])
                self.constraints[sentence.line] = Constraint(forest, terms, sentence.negative)

    def _restrict(self, lines: Collection[int]) -> None:
        kept = [sentence for sentence in self.corpus if sentence.line in lines]
        if len(kept) < len(self.corpus):
            used = {token for s in kept if not s.negative for token in s.tokens} | set(self.known)
            assumed = {term for equation in self.assumed for term in equation}
            self.entries = {
                token: variables
                for token, variables in self.entries.items()
                if token in used or not assumed.isdisjoint(variables)
            }
        #: The negative examples that exclude nothing, each with a token that no positive has.
        self.idle = {
            sentence.line: token
            for sentence in kept
            if sentence.negative
            for token in reversed(sentence.tokens)
            if token not in self.entries
        }
        #: The sentences that constrain the grammar.
        self.sentences = [sentence for sentence in kept if sentence.line not in self.idle]
        self.constraints = {s.line: self.constraints[s.line] for s in self.sentences}

    def only(self, lines: Collection[int]) -> Self:
        """The problem with these sentences alone. Variables keep their numbers."""
        part = copy.copy(self)
        part.__dict__.pop("owners", None)
        part._restrict(set(lines))
        return part

    @cached_property
    def owners(self) -> dict[int, Token]:
        """The token that each variable belongs to."""
        return {variable: token for token, span in self.entries.items() for variable in span}

    def supports(self, negative: Sentence) -> list[Token]:
        """The tokens of a negative example that only positive ones can bring into the grammar."""
        assumed = {term for equation in self.assumed for term in equation}
        return [
            token
            for token in dict.fromkeys(negative.tokens)
            if token not in self.known and assumed.isdisjoint(self.entries[token])
        ]

    def background(self) -> list[Constraint]:
        """What holds whatever the sentences are."""
        if any(term in SLASHES and term not in self.slashes for _, term in self.given):
            return [Constraint(NO_PARSE, ())]
        return [demand([equation]) for equation in self.given]

    def system(self) -> list[Constraint]:
        """All the constraints on a hypothesis."""
        return [*self.background(), *self.constraints.values()]

    def slash_system(self) -> list[Constraint]:
        """All the constraints on an assignment, in which every variable is a slash."""
        if any(not type_.takes_left for type_ in self.pretreatment.contested):
            raise InputError(
                "assignments of slashes do not describe these grammars, because the known lexicon "
                "has several basic categories of one basic type; ask for hypotheses instead"
            )
        if self.has_named_terms:
            return [Constraint(NO_PARSE, ())]
        only = self.slashes if self.setting.direction else []
        return self.system() + [demand([(x, slash)]) for slash in only for x in self.owners]

    @property
    def has_named_terms(self) -> bool:
        """Whether a known basic category stands where there is a variable."""
        named = any(term < BACKWARD for _, term in self.given)
        return named or TRUTH in self.pretreatment.contested

    @property
    def is_boolean(self) -> bool:
        """Whether every way to give slashes to a hypothesis's free variables is a solution too."""
        return not self.has_named_terms and not any(s.negative for s in self.sentences)

    def equations(self, text: str) -> list[Equation]:
        r"""Read ``x3 = x6``, ``x2 = /``, or a chain such as ``x8 = x1 = \``."""
        terms = []
        for side in text.split("="):
            found = _TERM.fullmatch(side.strip())
            if not found or "=" not in text:
                raise InputError(
                    f"cannot read the constraint '{text}'; write 'x3 = x6', 'x2 = /' or 'x1 = \\'"
                )
            terms.append(int(found[1]) if found[1] else FORWARD if found[2] else BACKWARD)
            if terms[-1] > 0 and terms[-1] not in self.owners:
                raise InputError(
                    f"the corpus has no variable {found[0]}; it has {len(self.owners):,} of them, "
                    "and 'gramarye explain' lists them"
                )
        return [(max(pair), min(pair)) for pair in pairwise(terms)]

    def term_text(self, term: int) -> str:
        """A variable, a slash or a known basic category."""
        if term >= 0:
            return f"x{term}"
        return SLASHES.get(term) or list(self.constants)[BACKWARD - 1 - term].name

    def text(self, equation: Equation) -> str:
        """An equation as the paper writes it: ``x3 = x6``, ``x2 = /``."""
        low, high = sorted(equation)
        return " = ".join(map(self.term_text, (high, low) if low < 0 else (low, high)))

    def texts(self, substitution: Mapping[int, int]) -> list[str]:
        """A substitution's equations, in the order of their first variables."""
        ordered = sorted(substitution.items(), key=lambda e: e if e[1] < 0 else e[::-1])
        return [self.text(equation) for equation in ordered]

    def notes(self) -> list[str]:
        """What the user should be told about the input."""
        return [
            f"the negative example on line {line} excludes nothing, because no positive one has "
            f"{quoted(token_text(token))}"
            for line, token in self.idle.items()
        ]
