"""Assertions about what a corpus determines. An unknown outcome raises, and so never passes."""

from typing import Any

from gramarye.grammar.corpus import CorpusLike
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.text import table
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.learning import space_of
from gramarye.solver.space import Space, Strength

_SHOWN = 20


def assert_unique(
    subject: Space | CorpusLike, *, up_to: Strength = "renaming", **options: Any
) -> Hypothesis:
    """Assert that a space, or a corpus learned with ``options``, has one solution, and return it.

    >>> assert_unique(["John:e loves:<e,<e,t>> Mary:e"])
    Traceback (most recent call last):
    AssertionError: the solution is not unique up to renaming; two rivals differ in
      word   one...
    """
    __tracebackhide__ = True
    space = space_of(subject, options)
    rivals = space.rivals(up_to)
    if not rivals:
        cause = space.cause() or "no assignment of slashes fits, as some category must stay basic"
        raise AssertionError(f"there is no solution: {cause}")
    if len(rivals) > 1:
        rows = _differences(rivals[0].lexicon, rivals[1].lexicon)
        raise AssertionError(
            f"the solution is not unique up to {up_to}; two rivals differ in\n{rows}"
        )
    return rivals[0]


def _differences(one: Lexicon, other: Lexicon) -> str:
    rows = [
        (word, ", ".join(map(str, one[word])), ", ".join(map(str, other[word])))
        for word in one.words
        if set(one[word]) != set(other[word])
    ]
    lines = table([("word", "one", "the other"), *rows[:_SHOWN]])
    if len(rows) > _SHOWN:
        lines.append(f"and {len(rows) - _SHOWN:,} more words")
    return "\n".join(f"  {line}" for line in lines)
