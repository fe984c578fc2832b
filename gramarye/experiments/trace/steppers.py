"""Each learner's step of the paper's procedure: the hypotheses that a sentence makes of one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator
from math import prod
from typing import Generic, TypeVar

from gramarye.base.budget import spend
from gramarye.encodings.rigid.parses import count_parses
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.typed.categories import SolvedCategories
from gramarye.encodings.typed.equations import solve
from gramarye.encodings.typed.forest import NO_PARSE
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.experiments.trace.operations import Places
from gramarye.grammar.category import Category, S
from gramarye.grammar.lexicon import derive
from gramarye.grammar.notation import PAPER_AXIOM
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import (
    Bindings,
    TermList,
    is_variable,
    substituted,
    variables_from,
    variables_in,
)
from gramarye.solver.rigid.core_search import CoreSearch
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.subsumption import Variants
from gramarye.solver.typed.auto_engine import TypedAuto

T = TypeVar("T", bound=Hashable)
Equations = tuple[tuple[int, int], ...]


class Stepper(ABC, Generic[T]):
    """One step of the procedure, on hypotheses in a learner's own form."""

    axiom: Category = S
    #: The initial assignment, or None if the options contradict each other.
    start: T | None
    sentences: list[Sentence]

    @abstractmethod
    def successors(self, hypothesis: T, sentence: Sentence) -> Iterator[T]:
        """The hypothesis under each parse of a positive example."""

    @abstractmethod
    def count_parses(self, sentence: Sentence) -> int:
        """How many parses of a positive example each hypothesis is combined with."""

    @abstractmethod
    def count_fitting(self, hypothesis: T, sentence: Sentence, successors: Collection[T]) -> int:
        """How many of those do not clash with a hypothesis, given all its successors."""

    @abstractmethod
    def survivor(self, hypothesis: T, sentence: Sentence) -> T | None:
        """The successor on the way to a solution of the whole corpus, from one on that way."""

    @abstractmethod
    def derives(self, hypothesis: T, negative: Sentence) -> bool:
        """Whether a hypothesis's own lexicon derives an example."""

    @abstractmethod
    def places(self, hypothesis: T) -> Places:
        """A hypothesis's categories."""

    @abstractmethod
    def step(self, before: T, after: T) -> tuple[T, list[str]]:
        """A successor, with its old variables named as before, and its new constraints."""

    def key(self, hypothesis: T) -> Hashable:
        """What is the same for variants of one hypothesis."""
        return hypothesis


class TypedStepper(Stepper[Equations]):
    """The step for typed corpora, where a hypothesis is a solved set of equations."""

    axiom = PAPER_AXIOM

    def __init__(self, problem: TypedProblem, seed: int) -> None:
        self.problem = problem
        self.sentences = problem.sentences
        self.parses = {s.line: problem.constraints[s.line] for s in problem.sentences}
        self.alternatives: dict[int, list[Equations]] = {}
        blocked = any(each.forest is NO_PARSE for each in problem.background())
        self.start = None if blocked else _solved(tuple(problem.given))
        self.solution = TypedAuto(problem, seed).solution()

    def successors(self, hypothesis: Equations, sentence: Sentence) -> Iterator[Equations]:
        found = (_solved(hypothesis + parse) for parse in self._parses(sentence))
        return (each for each in found if each is not None)

    def _parses(self, sentence: Sentence) -> list[Equations]:
        """The constraints of each parse that the types allow. Equal ones count once."""
        if sentence.line not in self.alternatives:
            self.alternatives[sentence.line] = self.parses[sentence.line].alternatives()
        return self.alternatives[sentence.line]

    def count_parses(self, sentence: Sentence) -> int:
        return len(self._parses(sentence))

    def count_fitting(
        self, hypothesis: Equations, sentence: Sentence, successors: Collection[Equations]
    ) -> int:
        return sum(1 for _ in self.successors(hypothesis, sentence))

    def survivor(self, hypothesis: Equations, sentence: Sentence) -> Equations | None:
        if self.solution is None:
            return None
        return _solved(
            hypothesis + self.parses[sentence.line].within(self.solution).alternatives()[0]
        )

    def derives(self, hypothesis: Equations, negative: Sentence) -> bool:
        return self.parses[negative.line].within(dict(hypothesis)).forest is not NO_PARSE

    def places(self, hypothesis: Equations) -> Places:
        solved = SolvedCategories(self.problem, dict(hypothesis))
        return [(word, solved.paper(c)) for (word, _), c in solved.entries]

    def step(self, before: Equations, after: Equations) -> tuple[Equations, list[str]]:
        old = dict(before)
        return after, self.problem.texts({x: term for x, term in after if x not in old})


def _solved(equations: Equations) -> Equations | None:
    solution = solve(equations)
    return None if solution is None else tuple(sorted(solution.items()))


class RigidStepper(Stepper[TermList]):
    """The step for plain corpora, where a hypothesis has a term for each slot."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        self.problem = problem
        self.sentences = problem.sentences
        self.start = problem.start
        self.search = DepthFirstSearch(problem)
        self.grammar = CoreSearch(problem, seed).find()
        self.variants = Variants(problem)

    def successors(self, hypothesis: TermList, sentence: Sentence) -> Iterator[TermList]:
        return self.search.successors(self.problem.canonical(hypothesis), sentence)

    def count_parses(self, sentence: Sentence) -> int:
        """The structures alone: the choice among a word's categories makes no further parse."""
        choices_of_slots = prod(map(len, self.problem.choices(sentence)))
        return count_parses(self.problem, sentence) // choices_of_slots

    def count_fitting(
        self, hypothesis: TermList, sentence: Sentence, successors: Collection[TermList]
    ) -> int:
        """A parse fits just if it is a derivation in some successor, so no clash need be tried."""
        category = self.problem.coder.category
        structures = set()
        for cells in {self.problem.cells(each.terms(), sentence) for each in successors}:
            options = [[category(term) for term in cell if term] for cell in cells]
            for derivation in derive(sentence, options):
                spend(3 * len(sentence.words))
                structures.add(derivation.structure)
        return len(structures)

    def survivor(self, hypothesis: TermList, sentence: Sentence) -> TermList | None:
        parse = self.grammar and self.grammar.parse(sentence)
        return self.problem.extended(hypothesis, [parse]) if parse else None

    def derives(self, hypothesis: TermList, negative: Sentence) -> bool:
        return self.problem.lexicon(hypothesis).accepts(negative)

    def places(self, hypothesis: TermList) -> Places:
        pairs = zip(self.problem.words, hypothesis, strict=False)
        return [(word, self.problem.coder.category(term) if term else None) for word, term in pairs]

    def step(self, before: TermList, after: TermList) -> tuple[TermList, list[str]]:
        filled = [(old, new) for old, new in zip(before, after, strict=True) if old]
        pattern, instance = (TermList.of(pair[side] for pair in filled) for side in (0, 1))
        images = sorted((pattern.match(instance) or {}).items())
        # A variable that only stands for an old one takes its name, and the others get new names.
        names: Bindings = {}
        for name, image in images:
            if is_variable(image):
                names.setdefault(image, name)
        fresh = variables_from(self.problem.next_variable(before))
        names |= {name: next(fresh) for name in variables_in(*after) if name not in names}
        text = self.problem.coder.text
        bound = ((name, substituted(image, names)) for name, image in images)
        constraints = [f"{text(name)} = {text(image)}" for name, image in bound if name != image]
        return TermList.of(substituted(term, names) for term in after), constraints

    def key(self, hypothesis: TermList) -> Hashable:
        return self.variants.first_of(hypothesis)
