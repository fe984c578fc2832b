"""Finding a plausible lexicon for a plain corpus from a few known words, or proving there is none.

1. Statistics tag each token with a candidate category (:mod:`.tagging`).
2. Z3 changes the tagging as far as k and the negative examples demand (:mod:`.selection`).
3. Where no choice among the candidates fits some sentences, the general solver gets those alone.
   It proves that they conflict, or else finds categories, which become options for step 2.

The sets of sentences in step 3 only grow, so this ends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.setting import ANY_K
from gramarye.grammar.category import Basic, Category, subcategories
from gramarye.grammar.lexicon import Lexicon, derive
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import UNUSED, Term, TermList, variables_from, variables_in
from gramarye.solver.completion import candidates
from gramarye.solver.completion.answers import Completed, Refuted, Tagging
from gramarye.solver.completion.selection import Selection, Stuck
from gramarye.solver.completion.tagging import Tagger
from gramarye.solver.rigid.core_search import CoreSearch
from gramarye.solver.rigid.greedy_extension import GroundGrammar

#: A tagging of each of some sentences, and the category of each given slot.
_Solved = tuple[dict[Sentence, Tagging], dict[int, Category]]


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
        self.is_open = bool(variables_in(*(self.start[slot] for slot in self.slots)))
        fresh = map(problem.coder.category, variables_from(problem.next_variable(problem.start)))
        self.fresh = (basic for basic in fresh if isinstance(basic, Basic))
        known = [c for c in self._values(self.start).values() if not _has_variables(c)]
        listed = problem.setting.categories or ()
        self.blocks = candidates.building_blocks([*known, *listed], islice(self.fresh, 2))
        #: The sets of sentences that the general solver has had.
        self.groups: list[list[Sentence]] = []

    def _values(self, terms: Sequence[Term]) -> dict[int, Category]:
        return {slot: self.problem.coder.category(terms[slot]) for slot in self.slots}

    def run(self) -> Completed | Refuted:
        values = self._likeliest_values() if self.is_open else self._values(self.start)
        offers: dict[Sentence, Tagging] = {}
        while True:
            tagger = self._tagger(values)
            if not (self.is_open or self.problem.setting.extend) and (lone := tagger.underivable()):
                refuted = self._solve([min(lone, key=lambda sentence: len(sentence.words))])
                assert isinstance(refuted, Refuted)
                return refuted
            taggings = tagger.estimate()
            for sentence, tagging in offers.items():
                tagger.offer(sentence, tagging)
            selection = self._selection(tagger, taggings, values)
            while stuck := selection.solve():
                solved = self._widen(stuck)
                if isinstance(solved, Refuted):
                    return solved
                offers, found = solved
                if self.is_open and found != values:
                    values = found
                    break
                for sentence, tagging in offers.items():
                    tagger.offer(sentence, tagging)
                    selection.relax(sentence)
            else:
                self._drop_needless_gains(selection)
                return Completed(self._terms(taggings, values), taggings, tagger.shares)

    def _tagger(self, values: Mapping[int, Category]) -> Tagger:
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
        fixed = {
            (sentence, at): assumed[word]
            for sentence in (problem.positives if assumed else ())
            for at, (word, own) in enumerate(
                zip(sentence.words, problem.choices(sentence), strict=True)
            )
            if word in assumed and len(own) == 1
        }
        return Tagger(problem.positives, problem.setting, known, fixed, self.blocks)

    def _likeliest_values(self) -> dict[int, Category]:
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
        self, tagger: Tagger, taggings: dict[Sentence, Tagging], values: Mapping[int, Category]
    ) -> Selection:
        problem, k = self.problem, self.problem.setting.k
        given = dict.fromkeys((problem.words[slot], value) for slot, value in values.items())
        unknown = (word for word in problem.slots if word not in problem.initial.known)
        bounds = {word: k - (word in problem.initial.given) for word in unknown if k != ANY_K}
        return Selection(taggings, problem.negatives, given, bounds, tagger.widen, self.seed)

    def _widen(self, stuck: Stuck) -> _Solved | Refuted:
        """Solve stuck sentences together with the earlier ones that they may depend on."""
        if self.problem.setting.categories is not None:
            if self.is_open:
                raise Unknown(
                    "no lexicon among `categories` has the likeliest values of the variables that "
                    "are known or assumed; one with other values may exist"
                )
            return Refuted(sorted(sentence.line for sentence in stuck.sentences))
        group = stuck.sentences
        words = {word for s in group for word in s.words if word not in self.problem.initial.known}
        ties_all = self.is_open or self.problem.negatives
        for earlier in list(self.groups):
            if ties_all or any(word in words for s in earlier for word in s.words):
                self.groups.remove(earlier)
                group = list(dict.fromkeys(group + earlier))
        self.groups.append(group)
        return self._solve(group)

    def _solve(self, sentences: list[Sentence]) -> _Solved | Refuted:
        """The general solver's taggings of some sentences, and its values of the given slots."""
        setting = self.problem.setting
        for extend in dict.fromkeys([False, setting.extend]):
            part = self._part(sentences, extend)
            if grammar := CoreSearch(part, self.seed).find():
                return self._read(grammar)
        return Refuted(sorted(sentence.line for sentence in sentences))

    def _part(self, sentences: list[Sentence], extend: bool) -> RigidProblem:
        """The problem of some sentences, without the known words that cannot matter to them."""
        corpus, setting = (
            self.problem.corpus,
            replace(self.problem.setting, extend=False, categories=None),
        )
        if self.is_open or setting.assume:
            whole = RigidProblem.of(corpus, replace(setting, extend=extend))
            return whole.only([sentence.line for sentence in sentences])
        words = {word for sentence in sentences for word in sentence.words}
        known = Lexicon(entry for entry in setting.known or () if entry.word in words)
        setting = replace(setting, known=known, extend=extend and bool(known))
        ordered = tuple(sorted(sentences, key=lambda sentence: sentence.line))
        return RigidProblem.of(replace(corpus, sentences=ordered), setting)

    def _read(self, grammar: GroundGrammar) -> _Solved:
        """A grammar's taggings and given values, with its variables renamed apart from others."""
        names: dict[Basic, Basic] = {}

        def renamed(basic: Basic) -> Category:
            if basic.is_variable and basic not in names:
                names[basic] = next(self.fresh)
            return names.get(basic, basic)

        part = grammar.problem
        taggings = {}
        for sentence in part.positives:
            derivation = grammar.derivation(sentence)
            assert derivation is not None
            taggings[sentence] = tuple(c.replace(renamed) for c in derivation.categories)
        found = (grammar.categories[slot] for slot in part.given_slots())
        values = [category.replace(renamed) for category in found if category]
        return taggings, dict(zip(self.slots, values, strict=True)) if self.is_open else {}

    def _drop_needless_gains(self, selection: Selection) -> None:
        """Take back each gain, the least used first, whose sentences the other entries derive."""
        problem, taggings = self.problem, selection.taggings
        if not problem.setting.extend:
            return
        lexicon = selection.lexicon()
        users: dict[tuple[str, Category], list[Sentence]] = {}
        for sentence, tagging in taggings.items():
            for entry in zip(sentence.words, tagging, strict=True):
                if entry[0] in problem.initial.known and entry not in selection.given:
                    users.setdefault(entry, []).append(sentence)
        for word, category in sorted(users, key=lambda entry: len(users[entry])):
            uses = lexicon[word].pop(category)
            retagged = {}
            for sentence in users[word, category]:
                found = next(derive(sentence, [lexicon[each] for each in sentence.words]), None)
                if found is None:
                    lexicon[word][category] = uses
                    break
                retagged[sentence] = found.categories
            else:
                taggings.update(retagged)
                for sentence, tagging in retagged.items():
                    for entry in zip(sentence.words, tagging, strict=True):
                        if entry in users and sentence not in users[entry]:
                            users[entry].append(sentence)

    def _terms(
        self, taggings: Mapping[Sentence, Tagging], values: Mapping[int, Category]
    ) -> TermList:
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
