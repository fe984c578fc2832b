"""The categories that a solution of the typed constraints gives to the words."""

from collections.abc import Iterator, Mapping
from itertools import count

from gramarye.encodings.typed.equations import SLASHES
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.encodings.typed.variables import basic_names
from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.notation import PAPER_AXIOM
from gramarye.grammar.sentence import Token
from gramarye.grammar.types import Function, Type

_LOOKALIKES = str.maketrans({"/": "\N{DIVISION SLASH}", "\\": "\N{SET MINUS}"})


class SolvedCategories:
    """The categories of each token under a substitution.

    A part of a type whose variable is free becomes a basic category ``B1``, ``B2``, …, and
    ``patterns`` keeps the paper's notation for it, such as ``x5<e,t>``.
    """

    def __init__(self, problem: TypedProblem, substitution: Mapping[int, int]) -> None:
        self.problem = problem
        self.types = dict(problem.variables.basic_types)
        self.patterns: dict[Category, Category] = {S: PAPER_AXIOM}
        self._made: dict[tuple[Type, tuple[int, ...]], Category] = {}
        self._basic_names = {
            name for type_ in {type_ for _, type_ in problem.entries} for name in basic_names(type_)
        }
        self._fresh = (f"B{number}" for number in count(1))
        #: The categories of each token, in the order of the substitution's.
        self.categories: dict[Token, list[Category]] = {}
        for token, some in problem.categories_in(substitution).items():
            assert token[1] is not None
            self.categories[token] = [self._category(token[1], terms) for terms in some]
        for token, known in problem.variables.known.items():
            self.categories.setdefault(token, known)
        self.entries = [(token, c) for token, some in self.categories.items() for c in some]

    def _category(self, type_: Type, terms: tuple[int, ...]) -> Category:
        if (type_, terms) not in self._made:
            self._made[type_, terms] = self._new(type_, terms)
        return self._made[type_, terms]

    def _new(self, type_: Type, terms: tuple[int, ...]) -> Category:
        problem = self.problem
        if isinstance(type_, Function) and terms[0] in SLASHES:
            end = 1 + problem.pretreatment.size(type_.argument)
            argument = self._category(type_.argument, terms[1:end])
            return functor(SLASHES[terms[0]], argument, self._category(type_.result, terms[end:]))
        if terms and terms[0] < 0:
            return Basic(problem.term_text(terms[0]))
        if not terms and type_ in problem.variables.names:
            return problem.variables.names[type_][0]
        name = str(type_)
        if terms or name == "S" or name in self.types or Basic(name).is_variable:
            name = next(
                n for n in self._fresh if n not in self.types and n not in self._basic_names
            )
        self.types[name] = type_
        # Only an assumption can fix a slash inside a free one, and a name cannot have a real slash.
        written = pattern(problem, type_, iter(terms)).translate(_LOOKALIKES)
        self.patterns[Basic(name)] = Basic(written)
        return Basic(name)

    def paper(self, category: Category) -> Category:
        """A category in the paper's notation: ``(t/x5<e,t>)/x3<e,t>``."""
        if category not in self.patterns:
            self.patterns[category] = category.replace(lambda b: self.patterns.get(b, b))
        return self.patterns[category]


def pattern(problem: TypedProblem, type_: Type, terms: Iterator[int]) -> str:
    """A type with a variable or its value before each function: ``x7<x8<e,t>,x9<e,t>>``."""
    if isinstance(type_, Function):
        slash = problem.term_text(next(terms))
        argument = pattern(problem, type_.argument, terms)
        return f"{slash}<{argument},{pattern(problem, type_.result, terms)}>"
    if problem.pretreatment.size(type_):
        return f"{problem.term_text(next(terms))}:{type_}"
    return str(type_)
