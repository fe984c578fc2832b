"""A hypothesis for a typed corpus: a substitution of its slash variables."""

from collections.abc import Mapping
from functools import cached_property

from gramarye.base.errors import InputError
from gramarye.encodings.typed.categories import SolvedCategories, pattern
from gramarye.encodings.typed.equations import BACKWARD, FORWARD
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.category import Category
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, derive
from gramarye.grammar.notation import PAPER_AXIOM, Notation
from gramarye.grammar.sentence import token_text
from gramarye.grammar.types import Function
from gramarye.render.graph import Graph
from gramarye.solver.hypothesis import Hypothesis


class TypedHypothesis(Hypothesis):
    """A hypothesis or an assignment for a typed corpus."""

    def __init__(self, problem: TypedProblem, solution: Mapping[int, int]) -> None:
        self._problem = problem
        self._solution = solution

    @cached_property
    def _solved(self) -> SolvedCategories:
        return SolvedCategories(self._problem, self._solution)

    @cached_property
    def lexicon(self) -> Lexicon:
        entries = ((word, category) for (word, _), category in self._solved.categories.items())
        return Lexicon(entries, self._solved.types)

    @cached_property
    def language(self) -> Lexicon:
        return Lexicon((token_text(t), c) for t, c in self._solved.categories.items())

    @cached_property
    def substitution(self) -> dict[str, str]:
        text = self._problem.term_text
        return {f"x{variable}": text(term) for variable, term in sorted(self._solution.items())}

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        categories = self._solved.categories
        return tuple(
            next(derive(sentence, [[categories[t]] for t in sentence.tokens]))
            for sentence in self._problem.positives
        )

    def grammar(self) -> list[dict[str, str]]:
        return [
            {"word": word, "category": str(category), "type": str(type_)}
            for (word, type_), category in self._solved.categories.items()
        ]

    def _written(self, notation: Notation) -> tuple[Lexicon, Category]:
        if notation != "paper":
            return super()._written(notation)
        return Lexicon((w, self._solved.paper(c)) for w, c in self.lexicon), PAPER_AXIOM

    def typed_parse(self, line: int) -> Graph:
        """The picture of Figure 3: a sentence's pre-treated types, and each step's constraints."""
        problem = self._problem
        pairs = zip(problem.positives, self.derivations, strict=True)
        found = [(sentence, each) for sentence, each in pairs if sentence.line == line]
        if not found:
            raise InputError(f"line {line} is not a positive example")
        ((sentence, derivation),) = found
        parts = [(type_, problem.entries[word, type_]) for word, type_ in sentence.tokens if type_]
        labels = [[pattern(problem, type_, iter(variables))] for type_, variables in parts]
        for rule, start, split, _ in derivation.structure:
            left, right = parts[start], parts[split]
            (head, own), (_, others) = (left, right) if rule == "FA" else (right, left)
            assert isinstance(head, Function)
            equations = [
                (own[0], FORWARD if rule == "FA" else BACKWARD),
                *zip(own[1:], others, strict=False),
            ]
            rest = own[1 + len(others) :]
            parts[start] = head.result, rest
            labels.append(
                [pattern(problem, head.result, iter(rest)), *map(problem.text, equations)]
            )
        return Graph([derivation.panel(labels=labels)], tree=True)
