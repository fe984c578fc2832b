"""Finding a plausible lexicon for a plain corpus from a few known words, or proving there is none.

1. Statistics tag each token with a candidate category (:mod:`.tagging`).
2. Z3 changes the tagging as far as k and the negative examples demand (:mod:`.selection`).
3. Where no choice among the candidates fits some sentences, the general solver gets those alone
   (:mod:`.general_solver`). It proves that they conflict, or else finds categories, which become
   options for step 2.
"""

from collections.abc import Mapping, Sequence
from itertools import islice

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.setting import ANY_K
from gramarye.grammar.category import Basic, Category, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import UNUSED, Term, TermList, variables_from, variables_in
from gramarye.solver.completion import candidates
from gramarye.solver.completion.answers import Completed, Refuted, Tagging
from gramarye.solver.completion.extension import drop_needless_gains
from gramarye.solver.completion.general_solver import GeneralSolver, Solved
from gramarye.solver.completion.selection import Selection
from gramarye.solver.completion.tagging import Tagger

#: The category in each given slot.
_Values = Mapping[int, Category]


def complete(problem: RigidProblem, seed: int) -> Completed | Refuted:
    """A plausible grammar for a problem whose options do not contradict each other."""
    return _Completion(problem, seed).run()


class _Completion:
    """The search. A *given* slot holds a known category, or that of an assumption."""

    def __init__(self, problem: RigidProblem, seed: int) -> None:
        assert problem.start is not None
        self.problem, self.seed = problem, seed
        self.start = problem.start.terms()
        self.slots = problem.given_slots()
        #: Whether the given categories have variables, so that their values are to be found too.
        self.has_variables = bool(variables_in(*(self.start[slot] for slot in self.slots)))
        names = map(problem.coder.category, variables_from(problem.next_variable(problem.start)))
        fresh = (basic for basic in names if isinstance(basic, Basic))
        known = [c for c in self._values(self.start).values() if not _has_variables(c)]
        listed = problem.setting.categories or ()
        self.blocks = candidates.building_blocks([*known, *listed], islice(fresh, 2))
        self.general = GeneralSolver(problem, seed, fresh, self.has_variables)
        #: The general solver's last taggings.
        self.offers: Mapping[Sentence, Tagging] = {}

    def _values(self, terms: Sequence[Term]) -> _Values:
        return {slot: self.problem.coder.category(terms[slot]) for slot in self.slots}

    def run(self) -> Completed | Refuted:
        """Make attempts until the given slots keep their values."""
        found: Completed | Refuted | _Values
        found = self._likeliest_values() if self.has_variables else self._values(self.start)
        while not isinstance(found, Completed | Refuted):
            found = self._attempt(found)
        return found

    def _attempt(self, values: _Values) -> Completed | Refuted | _Values:
        """The answer with these values in the given slots, or else other values to try."""
        tagger = self._tagger(values)
        if refuted := self._refuted_by_known_words(tagger):
            return refuted
        taggings = tagger.estimate()
        tagger.offer(self.offers)
        selection = self._selection(tagger, taggings, values)
        while stuck := selection.solve():
            solved = self._solve(stuck.sentences)
            if isinstance(solved, Refuted):
                return solved
            self.offers = solved.taggings
            if self.has_variables and solved.given != list(values.values()):
                return dict(zip(self.slots, solved.given, strict=True))
            tagger.offer(self.offers)
            for sentence in self.offers:
                selection.relax(sentence)
        if self.problem.setting.extend:
            drop_needless_gains(selection, self.problem.initial.known)
        return Completed(self._terms(taggings, values), taggings, tagger.shares)

    def _refuted_by_known_words(self, tagger: Tagger) -> Refuted | None:
        """The commonest conflict, one sentence of known words, needs no statistics."""
        if self.has_variables or self.problem.setting.extend:
            return None
        underivable = sorted(tagger.underivable(), key=lambda sentence: len(sentence.words))
        solved = self.general.solve(underivable[:1]) if underivable else None
        return solved if isinstance(solved, Refuted) else None

    def _solve(self, sentences: list[Sentence]) -> Solved | Refuted:
        """Sentences that no options fit. Under a list of categories, that is a proof already."""
        if self.problem.setting.categories is None:
            return self.general.solve(sentences)
        if self.has_variables:
            raise Unknown(
                "no lexicon among `categories` has the likeliest values of the variables that are "
                "known or assumed; one with other values may exist"
            )
        return Refuted(sorted(sentence.line for sentence in sentences))

    def _tagger(self, values: _Values) -> Tagger:
        """The statistics, with these categories in the given slots."""
        problem = self.problem
        known: dict[str, list[Category]] = {}
        assumed: dict[str, Category] = {}
        for slot, category in values.items():
            word = problem.words[slot]
            if word in problem.initial.known:
                known.setdefault(word, []).append(category)
            else:
                assumed[word] = category
        fixed = {}
        for sentence in problem.positives if assumed else ():
            for at, slots in enumerate(problem.choices(sentence)):
                if sentence.words[at] in assumed and len(slots) == 1:
                    fixed[sentence, at] = assumed[sentence.words[at]]
        return Tagger(problem.positives, problem.setting, known, fixed, self.blocks)

    def _likeliest_values(self) -> _Values:
        """Give each slot with variables its likeliest category that fits, as if it were unknown."""
        problem = self.problem
        values = self._values(self.start)
        open_words = {
            problem.words[slot] for slot, value in values.items() if _has_variables(value)
        }
        tagger = self._tagger(
            {s: c for s, c in values.items() if problem.words[s] not in open_words}
        )
        tagger.estimate()
        terms = TermList.of(self.start)
        for word, category in sorted(tagger.shares, key=tagger.shares.__getitem__, reverse=True):
            for slot in problem.slots[word] if word in open_words else ():
                if slot in values:
                    equation = terms.terms()[slot], problem.coder.term(category)
                    terms = terms.unified([equation]) or terms
        return self._values(terms.terms())

    def _selection(
        self, tagger: Tagger, taggings: dict[Sentence, Tagging], values: _Values
    ) -> Selection:
        problem, k = self.problem, self.problem.setting.k
        given = dict.fromkeys((problem.words[slot], value) for slot, value in values.items())
        unknown = (word for word in problem.slots if word not in problem.initial.known)
        bounds = {word: k - (word in problem.initial.given) for word in unknown if k != ANY_K}
        return Selection(taggings, problem.negatives, given, bounds, tagger.widen, self.seed)

    def _terms(self, taggings: Mapping[Sentence, Tagging], values: _Values) -> TermList:
        """The lexicon in the problem's slots: the given categories, then others by first use."""
        problem = self.problem
        own: dict[str, dict[Category, None]] = {word: {} for word in problem.slots}
        terms = [UNUSED] * len(problem.words)
        free = {
            word: iter(s for s in slots if s not in values) for word, slots in problem.slots.items()
        }
        for slot, category in values.items():
            terms[slot] = problem.coder.term(category)
            own[problem.words[slot]][category] = None
        for sentence, tagging in taggings.items():
            for word, category in zip(sentence.words, tagging, strict=True):
                if category not in own[word]:
                    own[word][category] = None
                    terms[next(free[word])] = problem.coder.term(category)
        return TermList.of(terms)


def _has_variables(category: Category) -> bool:
    return any(isinstance(part, Basic) and part.is_variable for part in subcategories([category]))
