"""The paper's procedure, one sentence at a time (Tellier, sections 3.2 and 4.2)."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from gramarye.automata import unparse
from gramarye.base.budget import MILLION, within_budget
from gramarye.base.deadline import time_left, time_limit
from gramarye.base.errors import InputError, require
from gramarye.base.progress import track
from gramarye.experiments.trace.operations import Operation, Places, transform
from gramarye.experiments.trace.report import Trace
from gramarye.experiments.trace.steppers import RigidStepper, Stepper, TypedStepper
from gramarye.experiments.trace.steps import Branching, Fate, ShownHypothesis, TraceStep
from gramarye.grammar.corpus import CorpusLike
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.learn import space_of
from gramarye.solver.rigid.space import RigidSpace
from gramarye.solver.space import Space
from gramarye.solver.typed.space import TypedSpace

#: How many hypotheses are followed, times the words of the corpus.
_FOLLOWED = 20_000
#: The steps for counting the clashes of one sentence.
_COUNTING_STEPS = 2 * MILLION


def trace(corpus: Space | CorpusLike, *, limit: int = 4, steps: int = 30, **options: Any) -> Trace:
    r"""Follow the paper's procedure through the first ``steps`` sentences of a corpus.

    Each step shows up to ``limit`` hypotheses, and first one that survives if any does.
    ``options`` are those of :func:`gramarye.learn`.

    >>> for operation in trace(["John:e runs:<e,t>"]).steps[1].shown[0].operations:
    ...     print(operation)
    split x1<e,t> into e\t
    """
    require("limit", limit, 1)
    require("steps", steps, 1)
    space = space_of(corpus, options)
    if space.setting.max_categories:
        raise InputError("a trace follows the paper's procedure, which has no `max_categories`")
    if isinstance(space, TypedSpace) and space.problem.variables.is_valued:
        raise InputError(
            "a trace follows the paper's procedure, which has one category for each word and type"
        )
    assert isinstance(space, TypedSpace | RigidSpace)
    lines = [sentence.line for sentence in space.problem.sentences]
    with time_limit(space.search.timeout):
        stepper: Stepper[Any]
        if isinstance(space, TypedSpace):
            stepper = TypedStepper(space.problem.only(lines[:steps]), space.search.seed)
        else:
            stepper = RigidStepper(space.problem.only(lines[:steps]), space.search.seed)
        tracer = _Tracer(stepper, limit)
        found = [tracer.initial()]
        for sentence in track(stepper.sentences, "Tracing"):
            if tracer.held:
                found.append(tracer.advance(sentence))
    return Trace(tuple(found), len(lines) - len(found) + 1)


class _Named(NamedTuple):
    """A hypothesis with its variables named as in its ancestors, and its latest constraints."""

    hypothesis: Hashable
    constraints: list[str]


@dataclass(eq=False)
class _Held:
    """A hypothesis that the procedure holds, and its place in the tree of branchings."""

    hypothesis: Hashable
    number: int
    parent: "_Held | None" = None
    named: _Named | None = None


@dataclass
class _Family:
    """What one sentence makes of one held hypothesis."""

    parent: _Held
    #: Each solution of a combination, and the numbers of those that go on to be held.
    solutions: set[Hashable] = field(default_factory=set)
    children: set[int] = field(default_factory=set)
    clashes: int | None = None


class _Tracer:
    """The procedure itself, which follows a bounded number of hypotheses."""

    def __init__(self, stepper: Stepper[Any], limit: int) -> None:
        self.stepper = stepper
        self.limit = limit
        #: The first ``limit`` of these are shown.
        self.held = [] if stepper.start is None else [_Held(stepper.start, 1)]
        self.last_number = len(self.held)
        self.exact = True
        self.negatives: list[Sentence] = []
        words = {word for sentence in stepper.sentences for word in sentence.words}
        self.capacity = max(limit, _FOLLOWED // max(10, len(words)))

    def initial(self) -> TraceStep:
        """The step before any sentence."""
        shown = tuple(map(self._show, self.held))
        return TraceStep(sentence=None, hypotheses=len(self.held), exact=True, shown=shown)

    def advance(self, sentence: Sentence) -> TraceStep:
        """Replace the held hypotheses by those that a sentence makes of them."""
        if sentence.negative:
            self.negatives.append(sentence)
        before, all_before = len(self.held), self.exact
        families, excluded = self._branch(sentence)
        branching = None
        if not sentence.negative:
            parses = self.stepper.count_parses(sentence)
            clashes = self._count_clashes(families, sentence) if self.exact else None
            repeats = None
            if clashes is not None:
                # With several categories a word, one combination can give several hypotheses.
                repeats = max(0, before * parses - clashes - excluded - len(self.held))
            branching = Branching(before, all_before, parses, clashes, repeats)
        return TraceStep(
            sentence=sentence,
            hypotheses=len(self.held),
            exact=self.exact,
            shown=tuple(map(self._show, self.held[: self.limit])),
            branching=branching,
            excluded=excluded,
            branched=sum(len(family.children) > 1 for family in families),
            died=sum(not family.children for family in families),
            fates=tuple(
                Fate(family.parent.number, len(family.children), family.clashes)
                for family in families[: self.limit]
            ),
        )

    def _branch(self, sentence: Sentence) -> tuple[list[_Family], int]:
        """Hold the successors in the order of their parents, so that a reader can follow them.

        It returns the families, and how many hypotheses derived a negative example.
        """
        following: dict[Hashable, _Held] = {}
        excluded = set()
        families = []
        for parent in self.held:
            if len(following) >= self.capacity:
                self.exact = False
                break
            family = _Family(parent)
            families.append(family)
            for successor in self._successors(parent, sentence):
                time_left()
                family.solutions.add(successor)
                key = self.stepper.key(successor)
                if any(self.stepper.derives(successor, each) for each in self.negatives):
                    excluded.add(key)
                    continue
                if key not in following:
                    if len(following) >= self.capacity and family.children:
                        self.exact = False
                        break
                    following[key] = self._child(parent, successor)
                family.children.add(following[key].number)
        self.held = list(following.values())
        return families, len(excluded)

    def _successors(self, parent: _Held, sentence: Sentence) -> Iterator[Hashable]:
        """The first hypothesis has first the successor that survives the corpus, if one does."""
        if sentence.negative:
            return iter([parent.hypothesis])
        successors = self.stepper.successors(parent.hypothesis, sentence)
        if parent is not self.held[0]:
            return successors
        survivor = self.stepper.survivor(parent.hypothesis, sentence)
        return successors if survivor is None else chain([survivor], successors)

    def _child(self, parent: _Held, successor: Hashable) -> _Held:
        """A hypothesis that a sentence leaves unchanged keeps its number."""
        if successor == parent.hypothesis:
            return _Held(successor, parent.number, parent)
        self.last_number += 1
        return _Held(successor, self.last_number, parent)

    def _count_clashes(self, families: list[_Family], sentence: Sentence) -> int | None:
        """Note each family's clashes and return their sum, unless counting takes too long."""
        parses = self.stepper.count_parses(sentence)

        def count() -> int:
            total = 0
            for family in families:
                hypothesis = family.parent.hypothesis
                fitting = self.stepper.count_fitting(hypothesis, sentence, family.solutions)
                family.clashes = parses - fitting
                total += family.clashes
            return total

        return within_budget(_COUNTING_STEPS, count)

    def _name(self, held: _Held) -> _Named:
        """Name its variables as the nearest named ancestor does, and those between likewise."""
        unnamed = []
        while held.named is None and held.parent:
            unnamed.append(held)
            held = held.parent
        named = held.named or _Named(held.hypothesis, [])
        for each in reversed(unnamed):
            named = each.named = _Named(*self.stepper.step(named.hypothesis, each.hypothesis))
        return named

    def _places(self, held: _Held) -> Places:
        return self.stepper.places(self._name(held).hypothesis)

    def _show_alone(self, held: _Held) -> ShownHypothesis:
        """A hypothesis with nothing about where it comes from."""
        lexicon = _lexicon(self._places(held))
        automata = unparse(lexicon, full=True, axiom=self.stepper.axiom)
        return ShownHypothesis(held.number, lexicon, automata)

    def _show(self, held: _Held) -> ShownHypothesis:
        """A hypothesis with the splits and merges that make its automata of its parent's."""
        if held.parent is None:
            return self._show_alone(held)
        origin = self._show_alone(held.parent)
        before, after = self._places(held.parent), self._places(held)
        operations, automata = transform(origin.automata, before, after)
        new_states = set(automata.forward.states) - set(origin.automata.forward.states)
        return ShownHypothesis(
            number=held.number,
            lexicon=_lexicon(after),
            automata=automata,
            origin=origin,
            constraints=tuple(self._name(held).constraints),
            operations=tuple(operations),
            changed=frozenset(new_states | _altered(before, after, operations)),
        )


def _lexicon(places: Places) -> Lexicon:
    return Lexicon((word, category) for word, category in places if category)


def _altered(before: Places, after: Places, operations: list[Operation]) -> set[str]:
    """The states that others were split or merged into, and those of the words that changed."""
    pairs = zip(before, after, strict=True)
    words_states = {str(new) for (_, old), (_, new) in pairs if old is not new}
    return words_states | {str(operation.into) for operation in operations}
