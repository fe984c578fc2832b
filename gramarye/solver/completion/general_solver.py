"""The general solver's part in a completion: the few sentences that no candidates fit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.category import Basic, Category
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.completion.answers import Refuted, Tagging
from gramarye.solver.rigid.core_search import CoreSearch
from gramarye.solver.rigid.greedy_extension import GroundGrammar


@dataclass(frozen=True)
class Solved:
    """A tagging of each of some sentences, and the categories in the slots that were given."""

    taggings: dict[Sentence, Tagging]
    given: list[Category]


class GeneralSolver:
    """Core search on groups of sentences. A group only grows, so none comes up twice."""

    def __init__(
        self, problem: RigidProblem, seed: int, fresh: Iterator[Basic], has_variables: bool
    ) -> None:
        """``has_variables`` says that what is known or assumed leaves some to be solved for."""
        self.problem, self.seed, self.fresh = problem, seed, fresh
        self.has_variables = has_variables
        self._groups: list[list[Sentence]] = []

    def solve(self, sentences: list[Sentence]) -> Solved | Refuted:
        """Solve sentences together with the earlier ones that they may depend on."""
        group = self._joined_with_earlier(sentences)
        grammar = CoreSearch(self._part(group, extend=False), self.seed).find()
        if grammar is None and self.problem.setting.extend:
            grammar = CoreSearch(self._part(group, extend=True), self.seed).find()
        return self._read(grammar) if grammar else Refuted(sorted(s.line for s in group))

    def _joined_with_earlier(self, sentences: list[Sentence]) -> list[Sentence]:
        """Groups are tied by an unknown word, and all of them by variables or negative examples."""
        known = self.problem.initial.known
        words = {word for sentence in sentences for word in sentence.words if word not in known}
        ties_all = self.has_variables or self.problem.negatives
        group = dict.fromkeys(sentences)
        for earlier in list(self._groups):
            if ties_all or any(not words.isdisjoint(sentence.words) for sentence in earlier):
                self._groups.remove(earlier)
                group.update(dict.fromkeys(earlier))
        self._groups.append(sorted(group, key=lambda sentence: sentence.line))
        return self._groups[-1]

    def _part(self, sentences: list[Sentence], extend: bool) -> RigidProblem:
        """The problem of some sentences, without the known words that cannot matter to them."""
        corpus = self.problem.corpus
        setting = replace(self.problem.setting, extend=extend, categories=None)
        if self.has_variables or setting.assume:
            return RigidProblem.of(corpus, setting).only([sentence.line for sentence in sentences])
        words = {word for sentence in sentences for word in sentence.words}
        known = Lexicon(entry for entry in setting.known or () if entry.word in words)
        setting = replace(setting, known=known, extend=extend and bool(known))
        return RigidProblem.of(replace(corpus, sentences=tuple(sentences)), setting)

    def _read(self, grammar: GroundGrammar) -> Solved:
        """A grammar's answer, with its variables renamed apart from those of other groups."""
        names: dict[Basic, Basic] = {}

        def renamed(basic: Basic) -> Category:
            if basic.is_variable and basic not in names:
                names[basic] = next(self.fresh)
            return names.get(basic, basic)

        taggings = {}
        for sentence in grammar.problem.positives:
            derivation = grammar.derivation(sentence)
            assert derivation is not None
            taggings[sentence] = tuple(each.replace(renamed) for each in derivation.categories)
        given = (grammar.categories[slot] for slot in grammar.problem.given_slots())
        return Solved(taggings, [category.replace(renamed) for category in given if category])
