"""The categories that a type suggests, in a lexicon whose basic categories have types."""

from collections.abc import Mapping
from itertools import islice, product

from gramarye.grammar.category import Category, functor
from gramarye.grammar.types import Function, Type

#: A type has two categories for each of its arrows, so only the first so many are built.
_MOST_BUILT = 64


class TypeInventory:
    """A lexicon's subcategories by their type. ``types`` is its homomorphism."""

    def __init__(self, types: Mapping[Category, Type]) -> None:
        self._categories: dict[Type, list[Category]] = {}
        for category, type_ in types.items():
            self._categories.setdefault(type_, []).append(category)

    def categories(self, type_: Type) -> list[Category]:
        r"""The subcategories of this type. If there are none, those that its two parts make.

        Those that take their argument on the right come first.

        >>> e = Type.parse("e")
        >>> print(*TypeInventory({Category.parse("NP"): e}).categories(Function(e, e)))
        NP/NP NP\NP
        """
        if type_ not in self._categories and isinstance(type_, Function):
            pairs = product(self.categories(type_.argument), self.categories(type_.result))
            parts = list(islice(pairs, _MOST_BUILT // 2))
            self._categories[type_] = [functor(slash, *each) for slash in "/\\" for each in parts]
        return self._categories.get(type_, [])
