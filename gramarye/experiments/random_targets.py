"""Random target grammars."""

import random

from gramarye.grammar.category import Basic, Category, S, functor
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.types import TRUTH, BasicType, Function, Type

_TYPES: dict[str, Type] = {"A": BasicType("e"), "N": Function(BasicType("e"), TRUTH)}


def random_lexicon(words: int, seed: int = 0) -> Lexicon:
    """A rigid grammar with types, in which every word is of use.

    It grows from ``S``: a category is derived by one more rule, a modifier is added, or a further
    word takes a category that there is.
    """
    rng = random.Random(seed)
    categories: list[Category] = [S]
    while len(categories) < words:
        at, slash, kind = rng.randrange(len(categories)), rng.choice("/\\"), rng.random()
        chosen = categories[at]
        if len(categories) == 1 or (kind < 0.5 and len(str(chosen)) < 8):
            argument = rng.choice([Basic("A"), Basic("A"), Basic("N")])
            categories[at : at + 1] = functor(slash, argument, chosen), argument
        elif kind < 0.75 and len(str(chosen)) < 8:
            categories.append(functor(slash, chosen, chosen))
        else:
            categories.append(chosen)
    return Lexicon(((f"w{n}", category) for n, category in enumerate(categories, 1)), _TYPES)
