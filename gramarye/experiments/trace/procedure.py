"""Learning as state splits and merges (Tellier, sections 3.2 and 4.2)."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from gramarye.automata import Pair, unparse
from gramarye.base.deadline import time_left, time_limit
from gramarye.base.errors import InputError, require
from gramarye.base.progress import track
from gramarye.experiments.trace.report import Operation, ShownHypothesis, Trace, TraceStep
from gramarye.experiments.trace.steppers import Places, RigidStepper, Stepper, TypedStepper
from gramarye.grammar.category import Basic, Category, aligned
from gramarye.grammar.corpus import CorpusLike
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.learn import space_of
from gramarye.solver.rigid.space import RigidSpace
from gramarye.solver.space import Space
from gramarye.solver.typed.space import TypedSpace

#: How many hypotheses are followed, times the words of the corpus.
_FOLLOWED = 20_000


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


@dataclass(eq=False)
class _Held:
    """A hypothesis that the procedure holds, and its place in the tree of branchings."""

    state: Hashable
    number: int
    parent: "_Held | None" = None
    shown: bool = False
    children: set[int] = field(default_factory=set)
    _named: "_Named | None" = None


class _Named(NamedTuple):
    state: Hashable
    constraints: list[str]


class _Tracer:
    """The procedure itself, which follows a bounded number of hypotheses."""

    def __init__(self, stepper: Stepper[Any], limit: int) -> None:
        self.stepper = stepper
        self.limit = limit
        self.held = [] if stepper.start is None else [_Held(stepper.start, 1)]
        self.numbers = len(self.held)
        self.exact = True
        self.negatives: list[Sentence] = []
        words = {word for sentence in stepper.sentences for word in sentence.words}
        self.most = max(limit, _FOLLOWED // max(10, len(words)))

    def initial(self) -> TraceStep:
        return TraceStep(
            None, len(self.held), True, 0, 0, tuple(map(self._show, self.held)), (), ()
        )

    def advance(self, sentence: Sentence) -> TraceStep:
        if sentence.negative:
            self.negatives.append(sentence)
        following: dict[Hashable, _Held] = {}
        tried = []
        for parent in self.held:
            if len(following) >= self.most:
                self.exact = False
                break
            self._branch(parent, sentence, following)
            tried.append(parent)
        # The children of shown hypotheses come first, so that a reader can follow them.
        self.held = list(following.values())
        shown = tuple(map(self._show, self.held[: self.limit]))
        watched = [parent for parent in tried if parent.shown]
        return TraceStep(
            sentence,
            len(self.held),
            self.exact,
            sum(len(parent.children) > 1 for parent in tried),
            sum(not parent.children for parent in tried),
            shown,
            tuple((p.number, len(p.children)) for p in watched if len(p.children) > 1),
            tuple(parent.number for parent in watched if not parent.children),
        )

    def _branch(self, parent: _Held, sentence: Sentence, following: dict[Hashable, _Held]) -> None:
        stepper = self.stepper
        states = (
            iter([parent.state])
            if sentence.negative
            else stepper.successors(parent.state, sentence)
        )
        if parent is self.held[0] and not sentence.negative:
            survivor = stepper.survivor(parent.state, sentence)
            states = states if survivor is None else chain([survivor], states)
        for state in states:
            time_left()
            if any(stepper.derives(state, negative) for negative in self.negatives):
                continue
            key = stepper.key(state)
            if key not in following:
                if len(following) >= self.most and parent.children:
                    self.exact = False
                    return
                number = parent.number
                if state != parent.state:
                    number = self.numbers = self.numbers + 1
                following[key] = _Held(state, number, parent)
            parent.children.add(following[key].number)

    def _name(self, held: _Held) -> _Named:
        """A state whose variables keep their names from the initial assignment on."""
        path = [held]
        while path[-1]._named is None and path[-1].parent:
            path.append(path[-1].parent)
        named = path[-1]._named or _Named(path[-1].state, [])
        for each in reversed(path[:-1]):
            named = each._named = _Named(*self.stepper.step(named.state, each.state))
        return named

    def _show(self, held: _Held) -> ShownHypothesis:
        held.shown = True
        stepper, named = self.stepper, self._name(held)
        after = stepper.places(named.state)
        lexicon = _lexicon(after)
        if held.parent is None:
            automata = unparse(lexicon, full=True, axiom=stepper.axiom)
            return ShownHypothesis(held.number, None, (), (), lexicon, automata, frozenset())
        before = stepper.places(self._name(held.parent).state)
        automata = unparse(_lexicon(before), full=True, axiom=stepper.axiom)
        operations = []
        for operation in _operations(before, after):
            operations.append(operation := _settled(operation, automata))
            automata = operation.apply(automata)
        pairs = zip(before, after, strict=True)
        old = {str(part) for part in _lexicon(before).subcategories()}
        changed = {str(each.into) for each in operations} | set(automata.forward.states) - old
        changed |= {str(now) for (_, was), (_, now) in pairs if was is not now}
        changed -= {automata.forward.final} | (
            {str(stepper.axiom)} - {str(o.into) for o in operations}
        )
        return ShownHypothesis(
            held.number,
            held.parent.number,
            tuple(named.constraints),
            tuple(operations),
            lexicon,
            automata,
            frozenset(changed),
        )


def _lexicon(places: Places) -> Lexicon:
    return Lexicon((word, category) for word, category in places if category)


def _operations(before: Places, after: Places) -> list[Operation]:
    """What became of each basic state. Splits come first, since they make states to merge into."""
    images: dict[Category, Category] = {}
    added = []
    for (word, old), (_, new) in zip(before, after, strict=True):
        if old and new:
            images |= {one: other for one, other in aligned([(old, new)]) if one is not other}
        if new and not old:
            added.append(Operation("assign", word, new))
    changes = [
        Operation("merge" if isinstance(b, Basic) else "split", str(a), b)
        for a, b in images.items()
    ]
    return sorted(changes, key=lambda change: change.kind == "merge") + added


def _settled(operation: Operation, automata: Pair) -> Operation:
    """A split that makes no new state ends in a merge, and is told as one."""
    exists = str(operation.into) in automata.forward.states
    return operation._replace(kind="merge") if operation.kind == "split" and exists else operation
