"""The categories among which unknown words choose, and how likely each is before any evidence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from gramarye.encodings.setting import Setting
from gramarye.grammar.category import Basic, Category, Functor, S, Under, functor, subcategories

#: How many categories the wide candidates are built from.
_BLOCKS = 6
#: In the prior: the chance that a category is a functor, and that a functor is a modifier.
_FUNCTOR, _MODIFIER = 0.4, 0.3


def building_blocks(known: Sequence[Category], fresh: Iterable[Basic]) -> list[Category]:
    """``S`` and what the known categories most often take or give.

    If that is nothing else, they are two ``fresh`` basic categories and a predicate of the first.
    """
    uses: Counter[Category] = Counter(category for category in known if isinstance(category, Basic))
    for category in known:
        for part in subcategories([category]):
            if isinstance(part, Functor):
                uses.update([part.argument, part.result])
    blocks: list[Category] = list(
        dict.fromkeys([S, *(category for category, _ in uses.most_common())])
    )
    if len(blocks) == 1:
        name, noun = fresh
        blocks += name, noun, Under(name, S)
    return blocks[:_BLOCKS]


def wide(blocks: Sequence[Category], setting: Setting) -> list[Category]:
    """Every category that gives one of the blocks after taking up to two of them."""
    blocks = list(filter(setting.allows, blocks))
    ways = list(product(setting.slash or "/\\", blocks))
    once = [functor(slash, argument, result) for result in blocks for slash, argument in ways]
    twice = [functor(slash, argument, result) for result in once for slash, argument in ways]
    return list(dict.fromkeys([*blocks, *once, *twice]))


def prior(categories: Sequence[Category], blocks: Sequence[Category]) -> list[float]:
    """The probability of each category, if small ones and modifiers are likely (Baldridge 2008).

    A category is a block, or else a functor with either slash. A functor takes what it gives, or
    else has two parts that are drawn in the same way.
    """
    found: dict[Category, float] = {}
    for part in subcategories(categories):
        found[part] = (1 - _FUNCTOR) / len(blocks) if part in blocks else 0.0
        if isinstance(part, Functor):
            argument = (1 - _MODIFIER) * found[part.argument]
            argument += _MODIFIER if part.argument is part.result else 0.0
            found[part] += _FUNCTOR / 2 * found[part.result] * argument
        elif part not in blocks:
            found[part] = (1 - _FUNCTOR) / len(blocks) ** 2
    return [max(found[category], 1e-30) for category in categories]
