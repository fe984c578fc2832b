r"""Terms: categories with variables, with their unification, matching and generalisation.

Unification is Robinson's (1965), and the least general generalisation Plotkin's (1970).

This package alone knows how terms are coded. A term is a string with one character for each
variable and basic category, and brackets around every functor; a list of terms is joined by
spaces. Substitution is then ``str.replace``, the occurs check is ``in``, and a whole hypothesis is
one hashable value that a search never has to undo.
"""

from gramarye.grammar.terms.from_categories import Coder
from gramarye.grammar.terms.one_term import (
    AXIOM,
    UNUSED,
    Bindings,
    Term,
    functor_term,
    is_functor,
    is_variable,
    match,
    number_of,
    renamed,
    shape,
    sides,
    substituted,
    subterms,
    variable,
    variables_from,
    variables_in,
)
from gramarye.grammar.terms.whole_hypothesis import TermList

__all__ = [
    "AXIOM",
    "UNUSED",
    "Bindings",
    "Coder",
    "Term",
    "TermList",
    "functor_term",
    "is_functor",
    "is_variable",
    "match",
    "number_of",
    "renamed",
    "shape",
    "sides",
    "substituted",
    "subterms",
    "variable",
    "variables_from",
    "variables_in",
]
