"""The method behind an answer: which algorithms ran, and how much of the corpus Z3 saw.

It is recorded as the work is done, so that a report cannot claim a solver that never ran.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import TypeVar

T = TypeVar("T")
Owner = TypeVar("Owner")

#: The algorithms that are engines of their own.
Z3, CSP, REFERENCE = "Z3", "python-constraint", "the paper's procedure"


@dataclass(slots=True)
class Method:
    """The algorithms in order of first use, and the lines of which Z3 saw all or a part."""

    algorithms: list[str] = field(default_factory=list)
    z3_lines: set[int] = field(default_factory=set)

    @property
    def engine(self) -> str:
        """The solver that took part, or ``direct``. Z3 on no sentence counts only on its own."""
        if CSP in self.algorithms:
            return "csp"
        if REFERENCE in self.algorithms:
            return "reference"
        if Z3 in self.algorithms and (self.z3_lines or len(self.algorithms) == 1):
            return "z3"
        return "direct"

    def include(self, other: "Method") -> None:
        """Add the work of another method to this one."""
        self.algorithms += [each for each in other.algorithms if each not in self.algorithms]
        self.z3_lines |= other.z3_lines


_current: ContextVar[Method | None] = ContextVar("method", default=None)


@contextmanager
def watch() -> Iterator[Method]:
    """Record how the questions asked inside are answered.

    >>> import gramarye
    >>> with gramarye.watch() as method:
    ...     gramarye.learn(["John runs"]).count()
    2
    >>> method.engine, method.algorithms
    ('direct', ['depth-first search'])
    """
    outer, method = _current.get(), Method()
    token = _current.set(method)
    try:
        yield method
    finally:
        _current.reset(token)
        if outer is not None:
            outer.include(method)


def used(algorithm: str) -> None:
    """Record that an algorithm takes part in the answer."""
    if (method := _current.get()) is not None and algorithm not in method.algorithms:
        method.algorithms.append(algorithm)


def shown_to_z3(lines: Iterable[int]) -> None:
    """Record that Z3 gets the constraints of these sentences."""
    if (method := _current.get()) is not None:
        method.z3_lines.update(lines)


def remembered(question: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """Let an object work out an answer once. Whoever uses it later is told its method too."""
    key = question.__qualname__

    @wraps(question)
    def recall(owner: Owner) -> T:
        answers: dict[str, tuple[T, Method]] = vars(owner).setdefault("_answers", {})
        if key not in answers:
            with watch() as method:
                answers[key] = question(owner), method
        elif (current := _current.get()) is not None:
            current.include(answers[key][1])
        return answers[key][0]

    return recall
