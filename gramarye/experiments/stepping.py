"""The paper's procedure one sentence at a time, with hypotheses named as the paper names them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any, Generic, TypeVar

from gramarye.encodings.equations import solve
from gramarye.encodings.forest import NO_PARSE
from gramarye.encodings.rigid import RigidProblem
from gramarye.encodings.typed import TypedProblem
from gramarye.encodings.typed_lexicon import Unparser
from gramarye.grammar import unify as coded
from gramarye.grammar.category import Category, S
from gramarye.grammar.notation import PAPER_AXIOM
from gramarye.grammar.sentence import Sentence
from gramarye.solver import rigid_order
from gramarye.solver.rigid_direct import RigidDirect
from gramarye.solver.rigid_z3 import RigidZ3
from gramarye.solver.typed_z3 import TypedZ3

T = TypeVar("T", bound=Hashable)
#: The category in each place of the initial assignment, or None where a word has no use for it.
Places = list[tuple[str, Category | None]]
Equations = tuple[tuple[int, int], ...]


class Stepper(ABC, Generic[T]):
    """The hypotheses that a sentence makes of one hypothesis."""

    axiom: Category = S
    #: The initial assignment, or None if the options contradict each other.
    start: T | None
    sentences: list[Sentence]

    @abstractmethod
    def successors(self, state: T, sentence: Sentence) -> Iterator[T]:
        """The state under each parse of a positive example."""

    @abstractmethod
    def survivor(self, state: T, sentence: Sentence) -> T | None:
        """The successor on the way to a solution of the whole corpus, from a state on that way."""

    @abstractmethod
    def derives(self, state: T, negative: Sentence) -> bool:
        """Whether a state's own lexicon derives an example."""

    @abstractmethod
    def places(self, state: T) -> Places:
        """A state's categories."""

    @abstractmethod
    def step(self, before: T, after: T) -> tuple[T, list[str]]:
        """A successor, with its old variables named as before, and its new constraints."""

    def key(self, state: T) -> Hashable:
        """What is the same for states that are one hypothesis."""
        return state


class TypedStepper(Stepper[Equations]):
    """A state is a solved set of equations."""

    axiom = PAPER_AXIOM

    def __init__(self, problem: TypedProblem, seed: int) -> None:
        self.problem = problem
        self.sentences = problem.sentences
        self.parses = {s.line: problem.constraints[s.line] for s in problem.sentences}
        self.alternatives: dict[int, list[Equations]] = {}
        blocked = any(each.forest is NO_PARSE for each in problem.background())
        self.start = None if blocked else _solved(tuple(problem.given))
        self.solution = TypedZ3(problem, seed).first

    def successors(self, state: Equations, sentence: Sentence) -> Iterator[Equations]:
        if sentence.line not in self.alternatives:
            self.alternatives[sentence.line] = self.parses[sentence.line].alternatives()
        found = (_solved(state + parse) for parse in self.alternatives[sentence.line])
        return (each for each in found if each is not None)

    def survivor(self, state: Equations, sentence: Sentence) -> Equations | None:
        if self.solution is None:
            return None
        return _solved(state + self.parses[sentence.line].within(self.solution).alternatives()[0])

    def derives(self, state: Equations, negative: Sentence) -> bool:
        return self.parses[negative.line].within(dict(state)).forest is not NO_PARSE

    def places(self, state: Equations) -> Places:
        unparser = Unparser(self.problem, dict(state))
        return [(word, unparser.paper(c)) for (word, _), c in unparser.categories.items()]

    def step(self, before: Equations, after: Equations) -> tuple[Equations, list[str]]:
        old = dict(before)
        return after, self.problem.texts({x: term for x, term in after if x not in old})


def _solved(equations: Equations) -> Equations | None:
    solution = solve(equations)
    return None if solution is None else tuple(sorted(solution.items()))


class RigidStepper(Stepper[str]):
    """A state is the coded categories of all slots."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem = problem
        self.sentences = problem.sentences
        self.start = problem.start
        self.search = RigidDirect(problem)
        self.grammar = RigidZ3(problem, seed).grammar
        self.variants: dict[Any, list[str]] = {}

    def successors(self, state: str, sentence: Sentence) -> Iterator[str]:
        return self.search.successors(self.problem.canonical(state), sentence)

    def survivor(self, state: str, sentence: Sentence) -> str | None:
        parse = self.grammar and self.grammar.parse(sentence)
        return self.problem.extended(state, [parse]) if parse else None

    def derives(self, state: str, negative: Sentence) -> bool:
        return self.problem.lexicon(state).accepts(negative)

    def places(self, state: str) -> Places:
        pairs = zip(self.problem.words, state.split(" "), strict=True)
        return [(word, self.problem.coder.category(term) if term else None) for word, term in pairs]

    def step(self, before: str, after: str) -> tuple[str, list[str]]:
        problem = self.problem
        pairs = zip(before.split(" "), after.split(" "), strict=True)
        old, new = (
            " ".join(side) for side in zip(*(pair for pair in pairs if pair[0]), strict=True)
        )
        images = coded.match(old, new) or {}
        names: dict[str, str] = {}
        for name, image in sorted(images.items()):
            if coded.is_variable(image):
                names.setdefault(image, name)
        fresh = map(coded.variable, count(problem.fresh(before)))
        names |= {name: next(fresh) for name in coded.variables_in(after) if name not in names}
        renaming, text = str.maketrans(names), problem.coder
        bound = ((name, image.translate(renaming)) for name, image in sorted(images.items()))
        return after.translate(renaming), [f"{text[x]} = {text[t]}" for x, t in bound if x != t]

    def key(self, state: str) -> Hashable:
        problem = self.problem
        if not problem.has_sets:
            return state
        alike = self.variants.setdefault(rigid_order.outline(problem, state), [])
        for other in alike:
            if rigid_order.are_variants(problem, state, other):
                return other
        alike.append(state)
        return state
