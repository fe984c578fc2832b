"""Turning categories into terms and back."""

from collections.abc import Iterator
from functools import lru_cache

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.grammar.category import Basic, Category, Functor, Over, S, Under, subcategories
from gramarye.grammar.terms.one_term import (
    AXIOM,
    BASICS,
    OFFSET,
    OVER,
    UNDER,
    Term,
    bounded,
    functor_term,
    variable,
)


class Coder:
    """Turns categories into terms and back. It numbers the basic categories as it meets them."""

    def __init__(self) -> None:
        self.basics: dict[Category, Term] = {S: AXIOM}
        self._names = {UNDER: "\\", AXIOM: "S", OVER: "/", "(": "(", ")": ")"}
        self._categories: dict[Term, Category] = {}
        #: A term in the notation of a lexicon file.
        self.text = lru_cache(limits.HELD // 10)(self._text)

    def term(self, category: Category) -> Term:
        """A category, coded."""
        terms: dict[Category, Term] = {}
        for part in subcategories([category]):
            if isinstance(part, Functor):
                argument, result = terms[part.argument], terms[part.result]
                terms[part] = Term(bounded(functor_term(part.slash == "/", argument, result)))
            elif isinstance(part, Basic) and part.is_variable:
                terms[part] = variable(int(part.name[1:20]))
            else:
                unused = Term(chr(ord(BASICS) + len(self.basics)))
                terms[part] = self.basics.setdefault(part, unused)
                self._names[terms[part]] = str(part)
        return terms[category]

    def term_with_wildcards(self, category: Category, blank: Basic, fresh: Iterator[Term]) -> Term:
        """The same, with a fresh variable for each occurrence of ``blank``."""
        term, wildcard = self.term(category), self.term(blank)
        return Term("".join(next(fresh) if code == wildcard else code for code in term))

    def _text(self, term: Term) -> str:
        names = self._names
        unbracketed = term[1:-1] or term
        return "".join([names.get(c) or f"x{ord(c) - OFFSET}" for c in unbracketed])

    def category(self, term: Term) -> Category:
        """The inverse of :meth:`term`."""
        if term not in self._categories:
            if len(self._categories) > limits.HELD // 10:
                self._categories.clear()
            self._categories[term] = self._decoded(term)
        return self._categories[term]

    def _decoded(self, term: Term) -> Category:
        slashes: list[str] = []
        stack: list[Category] = []
        for at, code in enumerate(term, 1):
            if not at % 4096:
                time_left()
            if code in (OVER, UNDER):
                slashes.append(code)
            elif code == ")":
                right, left = stack.pop(), stack.pop()
                stack.append(Over(left, right) if slashes.pop() == OVER else Under(left, right))
            elif code != "(":
                stack.append(Basic(self.text(Term(code))))
        return stack[0]
