r"""Rewriting a CCG derivation as an AB one with the same tree, by giving words other categories.

Each phrase is told, from the root down, which category it must have. Of two parts, the argument
keeps its own and the functor becomes whatever leads from that to the one wanted. So ``X/Y`` before
``Y/Z`` becomes ``(X/Z)/(Y/Z)``, which is the rule of Geach (1970), a conjunction becomes
``(X\X)/X``, and a unary rule changes the result of its phrase's head.
"""

from functools import lru_cache

from gramarye.exchange.banks import phrase
from gramarye.exchange.banks.categories import NOUN, bare, is_modifier
from gramarye.exchange.banks.phrase import Phrase
from gramarye.exchange.banks.reduction import Placed, Reduction, Underivable
from gramarye.grammar.category import Category, Functor, S, functor, subcategories
from gramarye.grammar.sentence import Application, Rule

#: The most basic categories in one that is made here. Each modifier of a modifier doubles them.
LARGEST_CATEGORY = 100
_SLASHES = "/\\"


def recategorised(root: Phrase) -> Placed:
    """The AB derivation of ``S`` that has this phrase's tree."""
    places: list[int] = []
    categories: list[Category] = []
    structure: list[Application] = []
    rules: list[str] = []
    # A phrase is visited with its category, and then with None once its parts are done.
    waiting: list[tuple[Phrase, Category | None]] = [(root, S)]
    starts: list[int] = []
    while waiting:
        node, wanted = waiting.pop()
        if wanted is None:
            split = starts.pop()
            rule: Rule = "BA" if node.functor else "FA"
            structure.append(Application(rule, starts[-1], split, len(places)))
        elif not node.parts:
            if wanted is not bare(node.category) and _size(wanted) > LARGEST_CATEGORY:
                raise Underivable(f"a word would need a category of over {LARGEST_CATEGORY} parts")
            starts.append(len(places))
            places.append(node.place)
            categories.append(wanted)
        else:
            if node.rule != phrase.APPLICATION:
                rules.append(node.rule)
            if len(node.parts) == 1:
                waiting.append((node.parts[0], wanted))
            else:
                argument = _argument(node, wanted)
                taker = functor(_SLASHES[node.functor], argument, wanted)
                left, right = (argument, taker) if node.functor else (taker, argument)
                waiting += (node, None), (node.parts[1], right), (node.parts[0], left)
    return Placed(tuple(places), Reduction(tuple(categories), tuple(structure), rules=tuple(rules)))


def _argument(node: Phrase, wanted: Category) -> Category:
    """The category for the part of a phrase that is the argument.

    It keeps its own, but a modifier stays a modifier and a conjunction joins like with like, so
    those hand a change on. A noun stays a noun: its outermost modifier serves as a determiner.
    """
    taker, argument = node.parts[node.functor], node.parts[1 - node.functor]
    own, whole = bare(argument.category), bare(node.category)
    if node.rule == phrase.COORDINATION:
        alike = isinstance(whole, Functor) and whole.argument is own
        return wanted.argument if alike and isinstance(wanted, Functor) else own
    modifies = own is whole and is_modifier(taker.category)
    if modifies and (own is not NOUN or taker.rule == phrase.COORDINATION):
        return wanted
    return own


@lru_cache(maxsize=10_000)
def _size(category: Category) -> int:
    sizes: dict[Category, int] = {}
    for part in subcategories([category]):
        sizes[part] = sizes[part.argument] + sizes[part.result] if isinstance(part, Functor) else 1
    return sizes[category]
