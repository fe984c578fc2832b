r"""Categories (Tellier, Definition 1), in Lambek order: both ``A/B`` and ``B\A`` give ``A``."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.base.interned import Interned
from gramarye.base.trampoline import Recursion, run
from gramarye.render import page

_NAME = re.compile(r"[^\s/\\()]+")
_TOKEN = re.compile(rf"{_NAME.pattern}|\S")
_VARIABLE = re.compile(r"x[1-9][0-9]*")


class Category(Interned):
    r"""A basic category, or a functor :class:`Over` or :class:`Under`.

    >>> Category.parse(r"(T\S)/T")
    Over(Under(Basic('T'), Basic('S')), Basic('T'))
    """

    __slots__ = ("_text", "takes_left", "takes_right")
    _text: str | None
    #: The argument and the result of backward application, if this category allows it.
    takes_left: "tuple[Category, Category] | None"
    #: The same for forward application.
    takes_right: "tuple[Category, Category] | None"

    @staticmethod
    def parse(text: str, *, result_first: bool = False) -> "Category":
        r"""Read a category. Brackets are needed wherever two slashes meet.

        ``result_first`` reads CCG's notation, in which slashes group to the left.

        >>> print(Category.parse(r"S\NP/NP", result_first=True))
        (NP\S)/NP
        """
        return _Reader(text, result_first).whole()

    def __str__(self) -> str:
        return self._text or run(self._written())

    def _repr_html_(self) -> str:
        return page.table([[str(self)]])

    def _written(self) -> Recursion[str]:
        if isinstance(self, Functor) and self._text is None:
            sides = []
            for side in self._parts:
                text = side._text or (yield side._written())
                sides.append(f"({text})" if isinstance(side, Functor) else text)
            object.__setattr__(self, "_text", self.slash.join(sides))
        return self._text or ""

    def replace(self, image: "Callable[[Basic], Category]") -> "Category":
        """This category with each basic one replaced by its image."""
        images: dict[Category, Category] = {}
        for part in subcategories([self]):
            if isinstance(part, Basic):
                images[part] = image(part)
            else:
                images[part] = part._of(*(images[side] for side in part._parts))
        return images[self]


class Basic(Category):
    """A category without a slash. One named ``x1``, ``x2``, … is a variable."""

    __slots__ = ("is_variable", "name")
    __match_args__ = ("name",)
    name: str
    is_variable: bool

    def __new__(cls, name: str) -> Self:
        return cls._of(name)

    def _fields(self, *parts: Any) -> dict[str, Any]:
        (name,) = parts
        if not _NAME.fullmatch(name):
            raise InputError(f"{quoted(name)} cannot name a basic category")
        return {
            "name": name,
            "is_variable": bool(_VARIABLE.fullmatch(name)),
            "_text": name,
            "takes_left": None,
            "takes_right": None,
        }


class Functor(Category):
    """A category that gives ``result`` once it finds ``argument``."""

    __slots__ = ("argument", "result")
    argument: Category
    result: Category
    slash: str

    def _fields(self, *parts: Any) -> dict[str, Any]:
        forward = self.slash == "/"
        argument, result = takes = parts[::-1] if forward else parts
        return {
            "argument": argument,
            "result": result,
            "_text": None,
            "takes_left": None if forward else takes,
            "takes_right": takes if forward else None,
        }


class Over(Functor):
    """``A/B``: gives ``result`` once it finds ``argument`` on its right."""

    __slots__ = ()
    __match_args__ = ("result", "argument")
    slash = "/"

    def __new__(cls, result: Category, argument: Category) -> Self:
        return cls._of(result, argument)


class Under(Functor):
    r"""``B\A``: gives ``result`` once it finds ``argument`` on its left."""

    __slots__ = ()
    __match_args__ = ("argument", "result")
    slash = "\\"

    def __new__(cls, argument: Category, result: Category) -> Self:
        return cls._of(argument, result)


#: The axiom.
S = Basic("S")


def functor(slash: str, argument: Category, result: Category) -> Functor:
    """The functor with this slash."""
    return Over(result, argument) if slash == "/" else Under(argument, result)


def subcategories(categories: Iterable[Category]) -> list[Category]:
    """The categories and all their parts, each once, and each after its own parts."""
    found: dict[Category, None] = {}
    for category in categories:
        stack = [category]
        while stack:
            top = stack[-1]
            sides = top._parts if isinstance(top, Functor) and top not in found else ()
            if missing := [side for side in reversed(sides) if side not in found]:
                stack += missing
            else:
                found[stack.pop()] = None
    return list(found)


def aligned(pairs: Iterable[tuple[Category, Category]]) -> Iterator[tuple[Category, Category]]:
    r"""Walk categories side by side. Gives each pair of parts that do not share a main slash, once.

    >>> print(*next(aligned([(Category.parse("A/B"), Category.parse(r"(C\D)/B"))])))
    A C\D
    """
    waiting, seen = list(pairs), set()
    for pair in waiting:
        if pair in seen:
            continue
        seen.add(pair)
        one, other = pair
        if isinstance(one, Functor) and isinstance(other, Functor) and one.slash == other.slash:
            waiting += (one.result, other.result), (one.argument, other.argument)
        else:
            yield pair


def spines(categories: Iterable[Category]) -> list[Category]:
    """The categories and all that they give by application, each after its result."""
    found: dict[Category, None] = {}
    for category in categories:
        chain = [category]
        while isinstance(chain[-1], Functor) and chain[-1] not in found:
            chain.append(chain[-1].result)
        found |= dict.fromkeys(reversed(chain))
    return list(found)


class _Reader:
    """A recursive-descent parser of one category."""

    def __init__(self, text: str, result_first: bool) -> None:
        self.text, self.result_first = text, result_first
        self.tokens = _TOKEN.finditer(text)
        self.advance()

    def advance(self) -> None:
        found = next(self.tokens, None)
        self.token, self.column = (found[0], found.start()) if found else ("", len(self.text))

    def error(self, cause: str) -> InputError:
        return InputError(cause, text=self.text, column=self.column)

    def check(self, depth: int) -> None:
        if depth > limits.CATEGORY_NESTING:
            limit = f"{limits.CATEGORY_NESTING:,}"
            raise self.error(f"the category is nested deeper than the limit of {limit}")

    def whole(self) -> Category:
        category = run(self.category(0))
        if self.token:
            raise self.error(f"unexpected {quoted(self.token)} after the category")
        return category

    def category(self, depth: int) -> Recursion[Category]:
        left: Category = yield self.operand(depth)
        while self.result_first and (slash := self.token) in ("/", "\\"):
            self.check(depth := depth + 1)
            self.advance()
            left = functor(slash, (yield self.operand(depth)), left)
        if (first := self.token) not in ("/", "\\"):
            return left
        self.advance()
        middle = yield self.operand(depth)
        if (second := self.token) not in ("/", "\\"):
            return _joined(left, first, middle)
        column = self.column
        self.advance()
        right = yield self.operand(depth)
        one = _joined(_joined(left, first, middle), second, right)
        other = _joined(left, first, _joined(middle, second, right))
        cause = f"this category is ambiguous without brackets: write {one} or {other}"
        raise InputError(cause, text=self.text, column=column)

    def operand(self, depth: int) -> Recursion[Category]:
        if self.token == "(":
            self.check(depth + 1)
            self.advance()
            category: Category = yield self.category(depth + 1)
            if self.token != ")":
                raise self.error('the category lacks a closing ")"')
        elif _NAME.fullmatch(self.token):
            category = Basic(self.token)
        else:
            raise self.error("a category is missing here")
        self.advance()
        return category


def _joined(left: Category, slash: str, right: Category) -> Category:
    return Over(left, right) if slash == "/" else Under(left, right)
