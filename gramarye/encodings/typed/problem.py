"""A typed corpus as constraints on slash variables: what every typed engine starts from.

The learner is that of Dudau-Sofronie, Tellier and Tommasi (2001), as section 4.2 gives it.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Self

from gramarye.base.errors import InputError
from gramarye.encodings.problem import Problem, sentences_on
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed.equations import BACKWARD, SLASHES, Equation
from gramarye.encodings.typed.forest import NO_PARSE, Constraint, compact, demand
from gramarye.encodings.typed.variables import SlashVariables
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence, Token
from gramarye.grammar.types import TRUTH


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
        self.pretreatment = variables.pretreatment
        #: The slashes that a grammar may have.
        self.slashes = [term for term, sign in SLASHES.items() if setting.slash in (None, sign)]
        #: The variables of each token. A known word needs none unless a positive example has it.
        self.entries = variables.entries
        #: The equations that the user gave, by assumption or as known categories.
        self.given = variables.given
        if lines is not None or self.negatives or self.idle:
            live = {token for s in self.positives for token in s.tokens} | variables.assumed_tokens
            self.entries = {t: own for t, own in variables.entries.items() if t in live}
            self.given = [e for e in variables.given if e[0] < 0 or e[0] in self.owners]
        #: The constraint of each sentence, by line.
        self.constraints = {s.line: variables.constraints[s.line] for s in self.sentences}
        for sentence in self.negatives:
            self.constraints[sentence.line] = self._with_known_values(sentence)

    def terms_of(self, token: Token) -> tuple[int, ...]:
        """A token's variables or, for a known word that has none, their values."""
        if token in self.entries:
            return tuple(self.entries[token])
        return tuple(self.variables.values(self.variables.known[token]))

    def _with_known_values(self, negative: Sentence) -> Constraint:
        if all(token in self.entries for token in negative.tokens):
            return self.constraints[negative.line]
        assert negative.types is not None
        terms = [term for token in negative.tokens for term in self.terms_of(token)]
        forest, positions, _ = self.pretreatment.constraint(negative.types)
        filled = compact(forest.nodes, [terms[at] for at in positions])
        if not self.has_named_terms:
            # No variable can then be a known basic category, so no parse that needs one can hold.
            nodes = [
                [way for way in node if all(term >= BACKWARD for _, term in way[0])]
                for node in filled.forest.nodes
            ]
            filled = compact(nodes, filled.terms)
        return filled._replace(negated=True)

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
        excluded = [demand([equation])._replace(negated=True) for equation in self.excluded()]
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

    @property
    def has_named_terms(self) -> bool:
        """Whether a known basic category stands where there is a variable."""
        named = any(term < BACKWARD for _, term in self.given)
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


def as_written(equation: Equation) -> Equation:
    """An equation in the paper's order: the earlier variable first, and a constant last."""
    low, high = sorted(equation)
    return (high, low) if low < 0 else (low, high)
