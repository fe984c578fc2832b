"""A trampoline: recursion whose depth follows the input, run as generators off Python's stack."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

#: A function that writes ``result = yield f(x)`` for each recursive call.
Recursion: TypeAlias = Generator[Any, Any, T]


def run(call: Recursion[T]) -> T:
    """The result of a :data:`Recursion`."""
    stack: list[Recursion[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
    final: T = result
    return final
