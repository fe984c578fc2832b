"""The hypothesis space: all that a corpus leaves possible, and the questions that it answers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from itertools import islice
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar

from gramarye.base.deadline import limited, time_left, time_limit
from gramarye.base.errors import Inconsistent, InputError, Unknown, choose, require
from gramarye.encodings.setting import Setting
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import listed
from gramarye.solver.answers import Conflict, Count, Explanation, Summary
from gramarye.solver.best import Best, Contest
from gramarye.solver.engine import Engine
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.inclusion import LENGTH
from gramarye.solver.rivals import Decision, decide, grouped, same_language

EngineName = Literal["auto", "z3", "csp", "reference"]
Strength = Literal["renaming", "slashes", "language"]
Format = Literal["smtlib", "dimacs", "latex"]

#: Seconds spent on making a conflict minimal, where a conflict is not what was asked for.
PATIENCE = 10
_BEST_SECONDS = 20

R = TypeVar("R")
Arguments = ParamSpec("Arguments")
AnySpace = TypeVar("AnySpace", bound="Space")


@dataclass(frozen=True, slots=True)
class Search:
    """How a space is searched."""

    engine: EngineName = "auto"
    timeout: float | None = None
    seed: int = 0
    best: bool = False

    def __post_init__(self) -> None:
        choose("engine", self.engine, "auto", "z3", "csp", "reference")


def timed(
    method: Callable[Concatenate[AnySpace, Arguments], R],
) -> Callable[Concatenate[AnySpace, Arguments], R]:
    """Give a question the space's time limit."""

    @wraps(method)
    def within_limit(space: AnySpace, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> R:
        with time_limit(space.search.timeout):
            return method(space, *args, **kwargs)

    return within_limit


class Space(ABC):
    """The hypotheses that are consistent with a corpus. :func:`gramarye.learn` makes one.

    A space never changes, and works only when asked. Each question has the whole time limit to
    itself, and raises :class:`gramarye.Unknown` if that or a size bound comes before the answer.
    """

    _engine: Engine[Any, Any]
    #: The seconds that a summary gives to each of its questions.
    _moment = 0.3

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: Search,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        """``earlier`` is the space of the same setting and the first of these sentences."""
        self.corpus = corpus
        self.setting = setting
        self.search = search
        #: The lines of the sentences that a repair left out.
        self.dropped = sorted(dropped)

    @property
    def engine(self) -> str:
        """The engine that finds hypotheses."""
        return self._engine.name

    @property
    def sentences(self) -> list[Sentence]:
        """The corpus, less what a repair left out."""
        dropped = set(self.dropped)
        return [sentence for sentence in self.corpus if sentence.line not in dropped]

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """What the user should know about how the input was taken."""

    @abstractmethod
    def _hypothesis(self, solution: Any) -> Hypothesis: ...

    @abstractmethod
    def _improve(self, contest: Contest, rounds: int | None) -> None: ...

    @abstractmethod
    def _explained(self, unique: bool) -> Explanation:
        """The explanation of a space, less its conflict."""

    @abstractmethod
    def _cause(self, conflict: list[int]) -> str:
        """Why these sentences have no grammar."""

    @abstractmethod
    def constraints(self) -> list[str]:
        """What every hypothesis agrees on, in the paper's notation."""

    @abstractmethod
    def forced(self) -> dict[str, str]:
        """The variables that every hypothesis fixes in the same way, with their values."""

    @abstractmethod
    def entails(self, constraint: str) -> bool:
        """Whether a constraint holds in every hypothesis."""

    @abstractmethod
    def export(self, to: Format) -> str:
        """The constraints and the meaning of each variable, for another solver or a paper."""

    @timed
    def is_consistent(self) -> bool:
        """Whether any grammar fits."""
        return self._engine.satisfiable()

    @timed
    def hypothesis(self) -> Hypothesis:
        """One hypothesis. Raises :class:`gramarye.Inconsistent` if there is none."""
        self._require_grammar()
        return self._best.hypothesis if self.search.best else self._hypothesis(self._engine.first)

    @cached_property
    def _best(self) -> Best:
        return self.best()

    def hypotheses(
        self, *, most_general: bool = False, limit: int | None = None
    ) -> Iterator[Hypothesis]:
        """Each hypothesis once, lazily, in the same order on every run."""
        return self._stream(lambda: self._engine.solutions(most_general), limit)

    def assignments(self, *, limit: int | None = None) -> Iterator[Hypothesis]:
        """Each way to give every variable of a typed corpus a slash that derives it, lazily."""
        raise InputError("only a typed corpus has assignments of slashes; ask for hypotheses")

    def _stream(
        self, search: Callable[[], Iterator[Any]], limit: int | None
    ) -> Iterator[Hypothesis]:
        require("limit", limit, 0)
        return limited(lambda: map(self._hypothesis, islice(search(), limit)), self.search.timeout)

    def count(self, *, hypotheses: bool = False, most_general: bool = False) -> int:
        """The exact size: of assignments for a typed corpus, unless hypotheses are asked for."""
        return self.size(hypotheses=hypotheses, most_general=most_general).count

    @timed
    def size(self, *, hypotheses: bool = False, most_general: bool = False) -> Count:
        """The count, with what it is of and the engine that gave it."""
        count = self._engine.count(most_general)
        return Count(
            count, "most general hypotheses" if most_general else "hypotheses", self._engine.lister
        )

    @timed
    def rivals(self, up_to: Strength = "renaming", *, max_length: int = LENGTH) -> list[Hypothesis]:
        """Two solutions that differ at this strength; fewer if there are no two."""
        choose("up_to", up_to, "renaming", "slashes", "language")
        if up_to == "slashes":
            return list(self.assignments(limit=2))
        found = self.hypotheses(most_general=True)
        first = list(islice(found, 1))
        if up_to == "language":
            found = (each for each in found if not same_language(first[0], each, max_length))
        return [*first, *islice(found, 1)]

    def is_unique(self, up_to: Strength = "renaming", *, max_length: int = LENGTH) -> bool:
        """Whether there is just one most general hypothesis, assignment, or language of the former.

        Languages are compared on their sentences of up to ``max_length`` words.
        """
        return len(self.rivals(up_to, max_length=max_length)) == 1

    @timed
    def decide(self, one: Hypothesis, other: Hypothesis, *, max_length: int = LENGTH) -> Decision:
        """A sentence that would decide between two rivals, if one is short enough."""
        return decide(one, other, self.sentences, max_length)

    @timed
    def languages(
        self, *, most_general: bool = False, minimal: bool = False, max_length: int = LENGTH
    ) -> list[list[Hypothesis]]:
        """The hypotheses grouped by language; with ``minimal``, those that include no other."""
        return grouped(self.hypotheses(most_general=most_general), max_length, minimal)

    @timed
    def best(self, *, max_length: int | None = None, rounds: int | None = None) -> Best:
        """Search for the hypothesis with the smallest language.

        The search ends with a proof, at the time limit, or after 20 seconds if there is none.
        With ``rounds`` it makes that many attempts instead, and gives the same on any machine.
        """
        require("max_length", max_length, 1)
        if self.setting.max_categories:
            raise InputError(
                "--best looks for the smallest language, so it takes no --max-categories"
            )
        self._require_grammar()
        longest = max(len(sentence.words) for sentence in self.sentences)
        length = max_length or min(max(LENGTH, longest), 3 * LENGTH)
        contest = Contest(self._hypothesis, self._engine.first, self.sentences, length)
        with suppress(Unknown):
            left = time_left()
            # A little is kept back for whatever is to be done with the result.
            with time_limit(0.97 * left if left < math.inf or rounds else _BEST_SECONDS):
                self._improve(contest, rounds)
        return contest.best

    @timed
    def conflict(self) -> list[int]:
        """The lines of a minimal set of sentences that no grammar fits.

        It is empty where there is a grammar, and where the options alone contradict each other.
        """
        return [] if self.is_consistent() else list(self._engine.conflict)

    @timed
    def some_conflict(self, patience: float | None = None) -> Conflict:
        """Why there is no grammar. After ``patience`` seconds, a conflict need not be minimal."""
        try:
            with time_limit(patience):
                return Conflict(self.conflict(), self.cause() or "", True)
        except Unknown as unknown:
            if not isinstance(lines := unknown.partial.get("conflict"), list):
                return Conflict(self.conflict(), self.cause() or "", True)
            return Conflict(lines, self._cause(lines), False)

    @timed
    def cause(self) -> str | None:
        """The conflict in words, if there is one."""
        if self.is_consistent():
            return None
        conflict = self.conflict()
        return self._cause(conflict) if conflict else "the options contradict each other"

    @timed
    def drop(self) -> list[int]:
        """The lines of the fewest sentences without which there is a grammar."""
        return [] if self.is_consistent() else list(self._engine.drop)

    @timed
    def repair(self) -> Self:
        """The space without the sentences of :meth:`drop`."""
        drop = self.drop()
        return self._with(self.corpus, self.setting, self.dropped + drop) if drop else self

    @timed
    def add(self, sentences: str | Sentence | Iterable[str | Sentence]) -> Self:
        """A new space, with one or more further examples."""
        return self._with(self.corpus.add(sentences), self.setting, self.dropped)

    @timed
    def assume(self, *constraints: str) -> Self:
        """A new space, with further constraints."""
        setting = replace(self.setting, assume=self.setting.assume + constraints)
        return self._with(self.corpus, setting, self.dropped)

    def _with(self, corpus: Corpus, setting: Setting, dropped: list[int]) -> Self:
        grown = setting is self.setting and dropped == self.dropped
        return type(self)(corpus, setting, self.search, dropped, self if grown else None)

    @timed
    def explain(self, *, repair: bool = False, max_length: int = LENGTH) -> Explanation:
        """What is agreed and what is open, or what conflicts and, with ``repair``, what to drop."""
        rivals = self.rivals() if self.is_consistent() else []
        explanation = self._explained(len(rivals) == 1)
        if explanation.status == "none":
            found = self.some_conflict()
            explanation = replace(
                explanation, conflict=found.lines, cause=found.cause, minimal=found.minimal
            )
        elif not explanation.unique:
            with suppress(Unknown), time_limit(PATIENCE):
                explanation = replace(
                    explanation, decision=self.decide(*rivals, max_length=max_length)
                )
        return replace(explanation, drop=self.drop()) if repair else explanation

    @timed
    def summary(self) -> Summary:
        """The size of a consistent space, as far as it can be had quickly."""
        self._require_grammar()
        sentences = self.sentences
        words = {word for sentence in sentences if not sentence.negative for word in sentence.words}
        return Summary(
            len(sentences), len(words), self._soon(self.is_unique), self._soon(self.size)
        )

    def _soon(self, question: Callable[[], R]) -> R | None:
        try:
            with time_limit(self._moment):
                return question()
        except (Unknown, InputError):
            return None

    def _require_grammar(self) -> None:
        if not self.is_consistent():
            raise Inconsistent(f"no grammar exists: {self.some_conflict(PATIENCE).cause}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.sentences):,} sentences>"


def lines_text(lines: list[int]) -> str:
    """``line 2``, or ``lines 1 and 3``."""
    return f"line{'s' * (len(lines) > 1)} {listed(lines, most=12)}"
