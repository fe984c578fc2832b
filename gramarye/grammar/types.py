"""Semantic types, and the homomorphism from categories to them (Tellier, section 4.1)."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.base.interned import Interned
from gramarye.grammar.category import Basic, Category, Functor, S, subcategories

BRACKETS = {"<": ">", "⟨": "⟩", "(": ")", "\u3008": "\u3009"}
_NAME = re.compile(r"[^\W\d_]\w*")
_SPACE = re.compile(r"\s*")


class Type(Interned):
    """A :class:`BasicType` or a :class:`Function`.

    >>> print(Type.parse("⟨e, (e, t)⟩"))
    <e,<e,t>>
    """

    __slots__ = ("_text", "takes_left", "takes_right")
    _text: str
    #: A type has no direction: a function takes its argument on either side.
    takes_left: "tuple[Type, Type] | None"
    takes_right: "tuple[Type, Type] | None"

    @staticmethod
    def parse(text: str, subject: str = "the type") -> "Type":
        """Read a type. ``subject`` is how an error speaks of it."""
        found, end = _read(text, 0, 0, subject)
        if end < len(text):
            cause = f"{subject} is followed by an unexpected {quoted(text[end])}"
            raise InputError(cause, text=text, column=end)
        return found

    def __str__(self) -> str:
        return self._text


class BasicType(Type):
    """A type such as ``e``, for entities."""

    __slots__ = ("name",)
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        return cls._of(name)

    def _fields(self, *parts: Any) -> dict[str, Any]:
        return {"name": parts[0], "_text": parts[0], "takes_left": None, "takes_right": None}


class Function(Type):
    """``<argument,result>``."""

    __slots__ = ("argument", "result")
    __match_args__ = ("argument", "result")
    argument: Type
    result: Type

    def __new__(cls, argument: Type, result: Type) -> Self:
        return cls._of(argument, result)

    def _fields(self, *parts: Any) -> dict[str, Any]:
        argument, result = parts
        return {
            "argument": argument,
            "result": result,
            "_text": f"<{argument},{result}>",
            "takes_left": parts,
            "takes_right": parts,
        }


#: The type of sentences.
TRUTH = BasicType("t")


def homomorphism(categories: Iterable[Category], given: Mapping[str, Type]) -> dict[Category, Type]:
    r"""The paper's h on these categories and their parts: h(A/B) = h(B\A) = <h(B),h(A)>.

    ``given`` has the type of each basic category but ``S``, by name.
    """
    types: dict[Category, Type] = {S: TRUTH}
    for category in subcategories(categories):
        if isinstance(category, Functor):
            types[category] = Function(types[category.argument], types[category.result])
        elif isinstance(category, Basic) and category is not S:
            if category.name not in given:
                raise InputError(
                    f"the basic category {category} has no type; "
                    f"add a line such as '{category} :: e' to the lexicon"
                )
            types[category] = given[category.name]
    return types


def _skip(text: str, position: int) -> int:
    return found.end() if (found := _SPACE.match(text, position)) else position


def _read(text: str, start: int, depth: int, subject: str) -> tuple[Type, int]:
    """The type at ``start``, and where the text goes on after it."""

    def error(cause: str, column: int) -> InputError:
        return InputError(f"{subject} {cause}", text=text, column=column)

    start = _skip(text, start)
    if name := _NAME.match(text, start):
        return BasicType(name[0]), _skip(text, name.end())
    closing = BRACKETS.get(text[start : start + 1])
    if closing is None:
        raise error("needs a basic type such as e, or a function such as <e,t>, here", start)
    if depth >= limits.TYPE_NESTING:
        raise error(f"is nested deeper than the limit of {limits.TYPE_NESTING}", start)
    argument, end = _read(text, start + 1, depth + 1, subject)
    if not text.startswith(",", end):
        raise error('lacks a "," between its argument and its result', end)
    result, end = _read(text, end + 1, depth + 1, subject)
    if not text.startswith(closing, end):
        raise error(f'lacks a closing "{closing}"', end)
    return Function(argument, result), _skip(text, end + 1)
