"""The paper's notation for a lexicon learned from types."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Literal

from gramarye.base.errors import choose
from gramarye.grammar.category import Basic, Category, S
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon

Notation = Literal["lambek", "paper"]
PAPER_AXIOM = Basic("t")


def renaming(lexicon: Lexicon, notation: Notation) -> Callable[[Category], Category]:
    """How a saved lexicon's categories are shown.

    In ``paper`` notation ``S`` is ``t``, and ``B2 :: <e,t>`` is ``x2<e,t>``: a file does not keep
    the numbers that the variables had in the corpus.
    """
    choose("notation", notation, "lambek", "paper")
    if notation == "lambek" or not lexicon.types or PAPER_AXIOM in lexicon.subcategories():
        return lambda category: category
    names = {S: PAPER_AXIOM} | {
        Basic(name): Basic(f"x{name[1:]}{type_}")
        for name, type_ in lexicon.types.items()
        if re.fullmatch(r"B[0-9]+", name) and type_.takes_left
    }
    return cache(lambda category: category.replace(lambda basic: names.get(basic, basic)))


def shown_in(notation: Notation, lexicon: Lexicon) -> Callable[[Derivation], Derivation]:
    """How a lexicon's derivations are shown."""
    name = renaming(lexicon, notation)
    return lambda each: replace(each, categories=tuple(map(name, each.categories)))
