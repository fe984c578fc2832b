"""The hypothesis space: all that a corpus leaves possible, and the questions that it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import wraps
from itertools import islice
from typing import Concatenate, Literal, ParamSpec, Self, TypeVar

from gramarye.base.deadline import limited, time_limit
from gramarye.base.errors import Inconsistent, InputError, choose, require
from gramarye.encodings.setting import Setting
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Entry
from gramarye.grammar.sentence import Sentence
from gramarye.solver import explanation
from gramarye.solver.answers import Count, Estimate, Explanation, Summary
from gramarye.solver.engine import Engine
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import remembered, watch
from gramarye.solver.ranking.best import Best
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.ranking.rivals import grouped, same_language

Strength = Literal["renaming", "slashes", "language"]
Format = Literal["smtlib", "dimacs", "latex"]

#: The steps that an estimate may take, unless it is given others.
ESTIMATE_STEPS = 10_000_000

R = TypeVar("R")
Arguments = ParamSpec("Arguments")
AnySpace = TypeVar("AnySpace", bound="Space")


@dataclass(frozen=True, slots=True)
class SearchOptions:
    """How a space is searched; :func:`gramarye.learn` describes each option."""

    engine: str = "auto"
    timeout: float | None = None
    seed: int = 0
    best: bool = False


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

    engine: Engine

    def __init__(
        self,
        corpus: Corpus,
        setting: Setting,
        search: SearchOptions,
        dropped: Iterable[int] = (),
        earlier: Self | None = None,
    ) -> None:
        """``earlier`` is the space of the same setting and the first of these sentences."""
        self.corpus = corpus
        self.setting = setting
        self.search = search
        #: The lines of the sentences that a repair left out, and the other sentences.
        self.dropped = sorted(dropped)
        out = set(self.dropped)
        self.sentences = [sentence for sentence in corpus if sentence.line not in out]

    # Finding and listing.

    @timed
    def is_consistent(self) -> bool:
        """Whether any grammar fits."""
        return self.engine.is_consistent()

    @timed
    def hypothesis(self) -> Hypothesis:
        """One hypothesis. Raises :class:`gramarye.Inconsistent` if there is none."""
        found = self._best_hypothesis() if self.search.best else self.engine.hypothesis()
        if found is None:
            raise self._inconsistent()
        return found

    @remembered
    def _best_hypothesis(self) -> Hypothesis:
        return self.best().hypothesis

    @abstractmethod
    def best(
        self, *, max_length: int | None = None, rounds: int | None = None, split: bool = True
    ) -> Best:
        """The most plausible hypothesis that a search finds.

        The search ends with a proof, after a fixed budget of steps, or at the time limit with the
        best so far. With ``rounds`` it makes that many attempts instead, or else is unknown.
        ``split`` lets a typed lexicon gain entries that tell nouns of type ``<e,t>`` from verbs.
        """

    def extended(self, hypothesis: Hypothesis) -> list[Entry]:
        """The entries that known words have gained in a hypothesis, under ``extend``."""
        known = self.setting.known
        if not (known and self.setting.extend):
            return []
        return [
            entry
            for entry in hypothesis.lexicon
            if entry.word in known and entry.category not in known[entry.word]
        ]

    def hypotheses(
        self, *, most_general: bool = False, limit: int | None = None
    ) -> Iterator[Hypothesis]:
        """Each hypothesis once, lazily, in the same order on every run."""
        return self._stream(lambda: self.engine.hypotheses(most_general), limit)

    def assignments(self, *, limit: int | None = None) -> Iterator[Hypothesis]:
        """Each way to give every variable of a typed corpus a slash that derives it, lazily."""
        raise InputError("only a typed corpus has assignments of slashes; ask for hypotheses")

    @timed
    def languages(
        self, *, most_general: bool = False, minimal: bool = False, max_length: int = LENGTH
    ) -> list[list[Hypothesis]]:
        """The hypotheses grouped by language; with ``minimal``, those that include no other."""
        return grouped(self.hypotheses(most_general=most_general), max_length, minimal)

    # How many there are.

    def count(self, *, hypotheses: bool = False, most_general: bool = False) -> int:
        """The exact size: of assignments for a typed corpus, unless hypotheses are asked for."""
        return self.size(hypotheses=hypotheses, most_general=most_general).count

    @timed
    def size(self, *, hypotheses: bool = False, most_general: bool = False) -> Count:
        """The count, with what it is of and how it was found."""
        with watch() as method:
            count = self.engine.count(most_general)
        return Count(count, "most general hypotheses" if most_general else "hypotheses", method)

    def estimate(self, *, most_general: bool = False, steps: int = ESTIMATE_STEPS) -> Estimate:
        """Roughly how many hypotheses a plain corpus has, where they are too many to count.

        Sampling stops once the interval is narrow, after so many steps, or at the time limit.
        """
        raise InputError("only the size of a plain space is estimated; count a typed one")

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

    # What they agree on, or why there is none.

    @abstractmethod
    def constraints(self) -> list[str]:
        """What every hypothesis agrees on, in the paper's notation."""

    @abstractmethod
    def forced(self) -> dict[str, str]:
        """The variables that every hypothesis fixes in the same way, with their values."""

    @abstractmethod
    def entails(self, constraint: str) -> bool:
        """Whether a constraint holds in every hypothesis."""

    @timed
    def conflict(self) -> list[int]:
        """The lines of a minimal set of sentences that no grammar fits.

        It is empty where there is a grammar, and where the options alone contradict each other.
        """
        return list(self.engine.conflict())

    @abstractmethod
    def cause(self, conflict: list[int]) -> str:
        """Why the sentences of a conflict have no grammar, in words."""

    @timed
    def drop(self) -> list[int]:
        """The lines of the fewest sentences without which there is a grammar."""
        return list(self.engine.drop())

    @abstractmethod
    def explain(self, *, repair: bool = False, max_length: int = LENGTH) -> Explanation:
        """What is agreed and what is open, or what conflicts and, with ``repair``, what to drop."""

    @abstractmethod
    def summary(self) -> Summary:
        """The size of a consistent space, as far as it can be had quickly."""

    @abstractmethod
    def export(self, to: Format) -> str:
        """The constraints and the meaning of each variable, for another solver or a paper."""

    # New spaces.

    @timed
    def add(self, sentences: str | Sentence | Iterable[str | Sentence]) -> Self:
        """A new space, with one or more further examples."""
        return type(self)(self.corpus.add(sentences), self.setting, self.search, self.dropped, self)

    @timed
    def assume(self, *constraints: str) -> Self:
        """A new space, with further constraints."""
        setting = replace(self.setting, assume=self.setting.assume + constraints)
        return type(self)(self.corpus, setting, self.search, self.dropped)

    @abstractmethod
    def least_k(self) -> Self:
        """The space with the least k that fits; or, if none does, one in which k is no obstacle."""

    @timed
    def repair(self) -> Self:
        """The space without the sentences of :meth:`drop`."""
        if not (drop := self.drop()):
            return self
        return type(self)(self.corpus, self.setting, self.search, self.dropped + drop)

    def _stream(
        self, search: Callable[[], Iterator[Hypothesis]], limit: int | None
    ) -> Iterator[Hypothesis]:
        require("limit", limit, 0)
        return limited(lambda: islice(search(), limit), self.search.timeout)

    def _require_grammar(self) -> None:
        if not self.is_consistent():
            raise self._inconsistent()

    def _inconsistent(self) -> Inconsistent:
        return Inconsistent(f"no grammar exists: {explanation.diagnose(self).cause}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.sentences):,} sentences>"
