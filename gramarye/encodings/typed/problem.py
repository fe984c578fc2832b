"""A typed corpus as constraints on slash variables: what every typed engine starts from.

The learner is that of Dudau-Sofronie, Tellier and Tommasi (2001), as section 4.2 gives it.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Self

from gramarye.base.errors import InputError
from gramarye.encodings.problem import Problem, sentences_on
from gramarye.encodings.setting import ANY_K, Setting
from gramarye.encodings.typed.equations import BACKWARD, SLASHES, Equation, Substitution, Values
from gramarye.encodings.typed.forest import NO_PARSE, Constraint, compact, demand, either
from gramarye.encodings.typed.variables import SlashVariables
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence, Token
from gramarye.grammar.types import TRUTH

#: The categories of each token. A term that is not a constant is a free variable.
Categories = dict[Token, list[Values]]


class TypedProblem(Problem):
    r"""The variables of each pair of word and type, and one constraint for each sentence.

    >>> problem = TypedProblem.of(Corpus.of("John:e runs:<e,t>"), Setting())
    >>> [problem.text(e) for e in problem.constraints[1].alternatives()[0]]
    ['x1 = \\']
    """

    def __init__(self, variables: SlashVariables, lines: Collection[int] | None = None) -> None:
        """``lines`` are the sentences to keep, if not all."""
        corpus, setting = variables.corpus, variables.setting
        super().__init__(corpus, setting, sentences_on(corpus, lines), variables.given_tokens)
        self.variables = variables
        self.kept = lines
        self.pretreatment = variables.pretreatment
        #: The slashes that a grammar may have.
        self.slashes = [term for term, sign in SLASHES.items() if setting.slash in (None, sign)]
        #: The variables of each token. A known word needs none unless a positive example has it.
        self.entries = variables.entries
        if lines is not None or self.negatives or self.idle:
            live = {token for s in self.positives for token in s.tokens} | variables.assumed_tokens
            self.entries = {t: own for t, own in variables.entries.items() if t in live}

    @cached_property
    def given(self) -> list[Equation]:
        """The equations that the user gave, by assumption or as known categories."""
        equations = [*self.variables.assumed, *self.variables.known_equations()]
        return [each for each in equations if each[0] < 0 or each[0] in self.owners]

    @cached_property
    def constraints(self) -> dict[int, Constraint]:
        """The constraint of each sentence, by line."""
        constraints = self.variables.constraints(self.sentences)
        for sentence in self.negatives:
            if any(token not in self.entries for token in sentence.tokens):
                constraints[sentence.line] = self.constraint_of(sentence)
        return constraints

    @cached_property
    def slots(self) -> Mapping[Token, Sequence[range]]:
        """The variables of each category that a token may have."""
        return {token: [own] for token, own in self.entries.items()}

    def choices(self, sentence: Sentence) -> list[Sequence[Sequence[int]]]:
        """For each word, the variables of each slot or, for a known word with none, the values."""
        slots = self.slots
        return [slots.get(token) or self.known_values(token) for token in sentence.tokens]

    def constraint_of(self, sentence: Sentence) -> Constraint:
        """What a sentence demands, where each word may take any of its choices."""
        assert sentence.types is not None
        if self.is_unlisted(sentence):
            return Constraint(NO_PARSE, (), sentence.negative)
        choices = dict(enumerate(self.choices(sentence)))
        found = self.pretreatment.among(sentence.types, choices).without_constants()
        if sentence.negative and not self.has_named_terms:
            # No variable can then be a known basic category, so no parse that needs one can hold.
            nodes = [
                [way for way in node if all(term >= BACKWARD for _, term in way[0])]
                for node in found.forest.nodes
            ]
            found = compact(nodes, found.terms)
        return found._replace(negated=sentence.negative)

    # What the options say of the categories of one token.

    def known_values(self, token: Token) -> list[Values]:
        """The known categories of a token."""
        return [tuple(self.variables.values(c)) for c in self.variables.known.get(token, ())]

    def room(self, token: Token) -> int:
        """How many categories a token may have beyond its known ones."""
        if token in self.variables.known:
            return ANY_K if self.setting.extend else 0
        return self.setting.k

    def extra_entries(self, categories: Categories) -> int:
        """The categories of all tokens beyond the first of each, or beyond its known ones."""
        known = self.variables.known
        return sum(len(some) - len(known.get(token, [0])) for token, some in categories.items())

    def allowed(self, token: Token) -> list[Values] | None:
        """The categories that a token may have, if they are listed."""
        if self.setting.categories is None:
            return None
        return self.known_values(token) + self.variables.listed.get(token[1], [])

    def is_unlisted(self, sentence: Sentence) -> bool:
        """Whether the list of categories has none for some word of a sentence."""
        return self.setting.categories is not None and not all(map(self.allowed, sentence.tokens))

    def assumed_of(self, token: Token, own: range) -> list[Equation]:
        """The assumptions about a token, for a category whose variables are ``own``.

        An assumption holds of each category. One about two tokens ties all those of both.
        """
        if token not in self.variables.assumed_tokens:
            return []
        renamed = dict(zip(self.entries[token], own, strict=True))
        about = (pair for pair in self.variables.assumed if not renamed.keys().isdisjoint(pair))
        return [(renamed.get(a, a), renamed.get(b, b)) for a, b in about]

    def conditions(self, token: Token, own: range) -> list[Constraint]:
        """All that the assumptions and the list of categories demand of such a category."""
        found = []
        if own and (allowed := self.allowed(token)):
            found.append(either(zip(own, values, strict=True) for values in allowed))
        if assumed := self.assumed_of(token, own):
            renamed = dict(zip(self.entries[token], own, strict=True))
            found += [unequal(renamed[x], name) for x, name in self.excluded() if x in renamed]
            found.append(demand(assumed))
        return found

    # Solutions in which a token has several categories.

    def slot(self, token: Token, number: int) -> range:
        """The variables of a token's category in a hypothesis, counting categories from 0.

        With n variables in the initial assignment, the second category has x(n+5) for x5.
        """
        own, shift = self.entries[token], number * (self.variables.end - 1)
        return range(own.start + shift, own.stop + shift)

    def numbered(self, categories: Categories) -> Substitution:
        """The substitution of the variables of :meth:`slot` that gives these categories."""
        places = sorted(
            pair
            for token, some in categories.items()
            for number, category in enumerate(dict.fromkeys(some))
            for pair in zip(self.slot(token, number), category, strict=True)
        )
        least: dict[int, int] = {}
        named = ((x, term if term < 0 else least.setdefault(term, x)) for x, term in places)
        return {variable: term for variable, term in named if variable != term}

    def categories_in(self, solution: Mapping[int, int]) -> Categories:
        """The reverse. A further category is there if its first variable is in an equation."""
        found = {t: [tuple([solution.get(x, x) for x in own])] for t, own in self.entries.items()}
        if self.variables.is_valued:
            mentioned = {*solution, *solution.values()}
            for token, some in found.items():
                while (own := self.slot(token, len(some))) and own[0] in mentioned:
                    some.append(tuple([solution.get(x, x) for x in own]))
        return found

    @classmethod
    def of(cls, corpus: Corpus, setting: Setting) -> Self:
        """The problem of a whole corpus."""
        return cls(SlashVariables(corpus, setting))

    def only(self, lines: Collection[int]) -> Self:
        return type(self)(self.variables, lines)

    @cached_property
    def owners(self) -> dict[int, Token]:
        """The token that each variable belongs to."""
        return {variable: token for token, span in self.entries.items() for variable in span}

    def background(self) -> list[Constraint]:
        """What holds whatever the sentences are."""
        if any(term in SLASHES and term not in self.slashes for _, term in self.given):
            return [Constraint(NO_PARSE, ())]
        excluded = [unequal(*equation) for equation in self.excluded()]
        return [demand([equation]) for equation in self.given] + excluded

    def excluded(self) -> list[Equation]:
        """What must not hold: an assumption may equate slashes of two types, but not names."""
        if not self.has_named_terms:
            return []
        constants = self.variables.constants.values()
        mixed = [x for x in self.variables.assumed_across_types() if x in self.owners]
        return [(variable, constant) for variable in mixed for constant in constants]

    def system(self) -> list[Constraint]:
        """All the constraints on a hypothesis."""
        return [*self.background(), *self.constraints.values()]

    def slash_system(self) -> list[Constraint]:
        """All the constraints on an assignment, in which every variable is a slash."""
        if not self.variables_are_slashes:
            raise InputError(
                "assignments of slashes do not describe these grammars, because the known lexicon "
                "has several basic categories of one basic type; ask for hypotheses instead"
            )
        if self.has_named_terms:
            return [Constraint(NO_PARSE, ())]
        only = self.slashes if self.setting.direction else []
        return self.system() + [demand([(x, slash)]) for slash in only for x in self.owners]

    @property
    def variables_are_slashes(self) -> bool:
        """False if some variables choose among the known basic categories of a basic type."""
        return all(type_.takes_left for type_ in self.pretreatment.contested)

    @cached_property
    def has_named_terms(self) -> bool:
        """Whether a known basic category stands where there is a variable."""
        known = (
            self.known_values(token) for token in self.variables.known if token in self.entries
        )
        named = any(
            term < BACKWARD
            for some in (*known, *self.variables.listed.values())
            for values in some
            for term in values
        )
        return named or TRUTH in self.pretreatment.contested

    @property
    def is_boolean(self) -> bool:
        """Whether every way to give slashes to a hypothesis's free variables is a solution too."""
        return not self.has_named_terms and not self.negatives

    def term_text(self, term: int) -> str:
        """A variable, a slash or a known basic category."""
        if term >= 0:
            return f"x{term}"
        return SLASHES.get(term) or list(self.variables.constants)[BACKWARD - 1 - term].name

    def text(self, equation: Equation) -> str:
        """An equation as the paper writes it: ``x3 = x6``, ``x2 = /``."""
        return " = ".join(map(self.term_text, as_written(equation)))

    def texts(self, substitution: Mapping[int, int]) -> list[str]:
        """A substitution's equations, in the order of their first variables."""
        return [self.text(equation) for equation in sorted(map(as_written, substitution.items()))]


def unequal(a: int, b: int) -> Constraint:
    """The constraint that two terms differ."""
    return demand([(a, b)])._replace(negated=True)


def as_written(equation: Equation) -> Equation:
    """An equation in the paper's order: the earlier variable first, and a constant last."""
    low, high = sorted(equation)
    return (high, low) if low < 0 else (low, high)
