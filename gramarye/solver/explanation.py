"""The parts of a summary and of an explanation that are the same for every learner."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from gramarye.base.budget import MILLION, step_limit, within_budget
from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, Unknown
from gramarye.render.text import listed
from gramarye.solver.answers import Conflict, Explanation, Summary, UnminimisedConflict
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import Method, watch
from gramarye.solver.ranking.rivals import Decision, decide

if TYPE_CHECKING:
    from gramarye.solver.space import Space

T = TypeVar("T")

#: The steps for what was not asked for: making a conflict minimal, or telling rivals apart.
_EXTRA_STEPS = 10 * MILLION


def diagnose(space: "Space", insist: bool = False) -> Conflict:
    """Why a space has no grammar. Unless one insists, minimising the conflict has a budget."""

    def within_steps() -> list[int]:
        with step_limit(_EXTRA_STEPS):
            return space.conflict()

    with time_limit(space.search.timeout):
        space.is_consistent()
        try:
            lines, minimal = space.conflict() if insist else within_steps(), True
        except Unknown as unknown:
            if isinstance(unknown.partial, UnminimisedConflict):
                lines, minimal = unknown.partial.lines, False
            else:
                lines, minimal = space.conflict(), True
        if not lines:
            return Conflict([], "the options contradict each other", True)
        try:
            return Conflict(lines, space.cause(lines), minimal)
        except Unknown:
            return Conflict(lines, f"no grammar fits {lines_text(lines)}", minimal)


def explain(
    space: "Space",
    basis: Explanation,
    agreement: Callable[[], Explanation],
    repair: bool,
) -> Explanation:
    """A learner's ``basis`` with the conflict, or else its account of the ``agreement``."""
    if not space.is_consistent():
        why = diagnose(space, insist=True)
        found = replace(basis, conflict=why.lines, cause=why.cause, minimal=why.minimal)
    else:
        found = agreement()
    return replace(found, drop=space.drop()) if repair else found


def with_rivals(
    space: "Space", found: Explanation, rivals: list[Hypothesis], length: int
) -> Explanation:
    """An explanation with what the rivals show: uniqueness, or a sentence between two."""
    if len(rivals) == 1:
        return replace(found, status="found", unique=True)
    decided = optional(_EXTRA_STEPS, lambda: decision(space, rivals, length))
    return replace(found, status="found", unique=False, decision=decided)


def decision(space: "Space", rivals: list[Hypothesis], max_length: int) -> Decision:
    """A sentence that would decide between two rivals, if one is short enough."""
    one, other = rivals
    with time_limit(space.search.timeout):
        return decide(one, other, space.sentences, max_length)


def summarise(space: "Space", steps: int) -> Summary:
    """A consistent space's size and uniqueness, each if it comes within so many steps."""
    words = {word for s in space.sentences if not s.negative for word in s.words}
    methods: dict[str, Method] = {}
    with watch() as method:
        unique = optional(steps, space.is_unique)
    if unique is not None:
        methods["unique"] = method
    if count := optional(steps, space.size):
        methods["count"] = count.method
    return Summary(len(space.sentences), len(words), unique, count, methods=methods)


def optional(steps: int, question: Callable[[], T]) -> T | None:
    """The answer to a question that the result can do without, even at the user's time limit."""
    try:
        return within_budget(steps, question)
    except (Unknown, InputError):
        return None


def lines_text(lines: list[int]) -> str:
    """``line 2``, or ``lines 1 and 3``."""
    return f"{'lines' if len(lines) > 1 else 'line'} {listed(lines, most=12)}"
