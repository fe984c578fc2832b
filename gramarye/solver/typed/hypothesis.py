"""A hypothesis for a typed corpus: a substitution of its slash variables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from gramarye.base.errors import InputError
from gramarye.encodings.typed.categories import SolvedCategories, pattern
from gramarye.encodings.typed.equations import BACKWARD, FORWARD
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.category import Category
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon, derive
from gramarye.grammar.notation import PAPER_AXIOM, Notation
from gramarye.grammar.sentence import Sentence, Token, token_text
from gramarye.grammar.types import Function
from gramarye.render.graph import Graph
from gramarye.solver.hypothesis import Hypothesis

#: How often the corpus uses each category of each token.
Uses = dict[Token, list[int]]


class TypedHypothesis(Hypothesis):
    """A hypothesis or an assignment for a typed corpus."""

    def __init__(
        self, problem: TypedProblem, solution: Mapping[int, int], uses: Uses | None = None
    ) -> None:
        self._problem = problem
        self._solution = solution
        self._uses = uses

    def weighted(self, uses: Uses | None = None) -> "TypedHypothesis":
        """The same, with weights: these uses, or else those of its first derivations."""
        if uses is None:
            categories = self._solved.categories
            uses = {token: [0] * len(some) for token, some in categories.items()}
            for sentence, each in zip(self._problem.positives, self.derivations, strict=True):
                for token, category in zip(sentence.tokens, each.categories, strict=True):
                    uses[token][categories[token].index(category)] += 1
        return TypedHypothesis(self._problem, self._solution, uses)

    @cached_property
    def _solved(self) -> SolvedCategories:
        return SolvedCategories(self._problem, self._solution)

    @cached_property
    def lexicon(self) -> Lexicon:
        entries = ((word, category) for (word, _), category in self._solved.entries)
        if self._uses is None:
            return Lexicon(entries, self._solved.types)
        known, weights = self._problem.setting.known, defaultdict[tuple[str, Category], float](int)
        weights.update(known.weights if known else {})
        totals: Counter[str] = Counter()
        used = {}
        for token, uses in self._uses.items():
            totals[token[0]] += sum(uses)
            for category, times in zip(self._solved.categories[token], uses, strict=True):
                weights[token[0], category] += times
                used[token[0], category] = times
        shares = {
            entry: times / totals[entry[0]] for entry, times in used.items() if totals[entry[0]]
        }
        return Lexicon(entries, self._solved.types, weights=weights, shares=shares)

    @cached_property
    def language(self) -> Lexicon:
        return Lexicon((token_text(t), c) for t, c in self._solved.entries)

    @cached_property
    def substitution(self) -> dict[str, str]:
        text = self._problem.term_text
        return {f"x{variable}": text(term) for variable, term in sorted(self._solution.items())}

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(next(self.parses(sentence)) for sentence in self._problem.positives)

    def parses(self, sentence: Sentence) -> Iterator[Derivation]:
        """The derivations of a typed sentence whose tokens it has."""
        return derive(sentence, [self._solved.categories[token] for token in sentence.tokens])

    def grammar(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for (word, type_), category in self._solved.entries:
            rows.append({"word": word, "category": str(category), "type": str(type_)})
            if self._uses is not None:
                rows[-1]["share"] = self.lexicon.shares.get((word, category), 0.0)
        return rows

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
        parts = [
            (token[1], problem.slot(token, self._solved.categories[token].index(category)))
            for token, category in zip(sentence.tokens, derivation.categories, strict=True)
            if token[1]
        ]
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
