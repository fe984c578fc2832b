"""Assertions about what a corpus determines. An unknown outcome raises, and so never passes.

Each takes a space, or a corpus and the options of :func:`gramarye.learn`.
"""

from typing import Any

from gramarye.grammar.corpus import CorpusLike
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.solver.explanation import decision, diagnose
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.learn import space_of
from gramarye.solver.ranking.inclusion import LENGTH, compare
from gramarye.solver.space import Space, Strength

__tracebackhide__ = True


def assert_consistent(subject: Space | CorpusLike, **options: Any) -> Hypothesis:
    """Assert that some grammar fits, and return one."""
    space = space_of(subject, options)
    if not space.is_consistent():
        raise AssertionError(f"there is no solution: {diagnose(space).cause}")
    return space.hypothesis()


def assert_inconsistent(subject: Space | CorpusLike, **options: Any) -> list[int]:
    """Assert that no grammar fits, and return the lines of a conflict."""
    space = space_of(subject, options)
    if space.is_consistent():
        raise AssertionError(f"this grammar fits:\n{space.hypothesis()}")
    return diagnose(space).lines


def assert_unique(
    subject: Space | CorpusLike,
    *,
    up_to: Strength = "renaming",
    max_length: int = LENGTH,
    **options: Any,
) -> Hypothesis:
    """Assert that there is just one solution, and return it.

    >>> assert_unique(["John runs"])
    Traceback (most recent call last):
    AssertionError: the solution is not unique up to renaming; two rivals differ in
      word  rival 1  rival 2
      John  ...
    They derive the same sentences up to 8 words.
    """
    space = space_of(subject, options)
    assert_consistent(space)
    rivals = space.rivals(up_to, max_length=max_length)
    if not rivals:
        raise AssertionError("there is no assignment of slashes, as some category must stay basic")
    if len(rivals) > 1:
        how = decision(space, rivals, max_length)
        raise AssertionError(
            f"the solution is not unique up to {up_to}; two rivals differ in\n{how}"
        )
    return rivals[0]


def assert_learns(
    subject: Space | CorpusLike,
    target: LexiconLike,
    *,
    max_length: int = LENGTH,
    best: bool = False,
    **options: Any,
) -> Hypothesis:
    """Assert that the hypothesis learned, or the ``best``, has a target's language."""
    space = space_of(subject, options)
    found = assert_consistent(space)
    found = space.best(max_length=max_length).hypothesis if best else found
    result = compare(
        found.lexicon, Lexicon.of(target), max_length=max_length, timeout=space.search.timeout
    )
    faults = []
    if result.only_first:
        faults.append(f"derives '{result.only_first}'")
    if result.only_second:
        faults.append(f"does not derive '{result.only_second}'")
    if faults:
        raise AssertionError(
            f"unlike the target, the learned grammar {' and '.join(faults)}:\n{found}"
        )
    return found
