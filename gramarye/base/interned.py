"""Hash-consing: immutable values of which equal ones are the same object (Goto 1974)."""

import threading
from typing import Any, Self
from weakref import WeakValueDictionary

_values: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_lock = threading.RLock()


class Interned:
    """A value that is made only once.

    Comparing and hashing take constant time however deep the value, which charts rely on.
    Hashes are addresses, so an order must never come from a set of these values.
    """

    __slots__ = ("__weakref__", "_parts")
    _parts: tuple[Any, ...]

    @classmethod
    def _of(cls, *parts: Any) -> Self:
        key = (cls, *parts)
        value: Self = _values.get(key)  # type: ignore[assignment]
        if value is None:
            value = object.__new__(cls)
            object.__setattr__(value, "_parts", parts)
            for name, field in value._fields(*parts).items():
                object.__setattr__(value, name, field)
            with _lock:
                value = _values.setdefault(key, value)
        return value

    def _fields(self, *parts: Any) -> dict[str, Any]:
        """The attributes of a new value."""
        return {}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), self._parts

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._parts))})"
