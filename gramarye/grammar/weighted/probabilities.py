r"""The probabilistic grammar that counts of uses define, as one score for each category.

A derivation is generated from ``S`` down, as by a PCFG. A node ``A`` is a word, or else it splits
into a functor and its argument, each with its relative frequency among the nodes ``A``.

The counts of words settle those of nodes, since a node is a word or a result, and is used as a
functor, as an argument or as the root:

    nodes(c)    = words(c) + sum of applied(f) over the functors f that give c
    applied(c)  = nodes(c) - sum of applied(f) over the functors f that take c

For the same reason the rules of a derivation can be charged to its words, with

    charge(A/B) = log P(A splits into A/B and B) + charge(A) - charge(B)

So the log-probability of a derivation is a sum of one score for each word.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import log

from gramarye.grammar.category import Category, Functor, subcategories

#: The uses that are granted to an entry, or a rule, that was never seen.
UNSEEN = 0.1


def category_scores(uses: Mapping[Category, float], reserve: float = 0.0) -> dict[Category, float]:
    """What a category adds to the logarithm of a word's uses of it, to give that entry's score.

    ``uses`` counts the words that have each category. ``reserve`` is added to each count of
    nodes, which holds a rare category back against a common one.
    """
    parts = subcategories(uses)
    nodes = defaultdict(float, uses)
    as_argument: defaultdict[Category, float] = defaultdict(float)
    applied: dict[Category, float] = {}
    for part in reversed(parts):
        if isinstance(part, Functor):
            applied[part] = max(nodes[part] - as_argument[part], 0.0)
            nodes[part.result] += applied[part]
            as_argument[part.argument] += applied[part]

    def among_nodes(category: Category) -> float:
        return -log(nodes[category] + reserve + UNSEEN)

    charges: defaultdict[Category, float] = defaultdict(float)
    for part in parts:
        if isinstance(part, Functor):
            rule = log(applied[part] + UNSEEN) + among_nodes(part.result)
            charges[part] = rule + charges[part.result] - charges[part.argument]
    return {category: charges[category] + among_nodes(category) for category in uses}
