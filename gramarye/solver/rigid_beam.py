"""Searching a rigid space for small languages: Moreau's procedure, keeping only the best."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gramarye.base.deadline import time_left
from gramarye.base.progress import track
from gramarye.encodings.rigid import RigidProblem
from gramarye.grammar.language import derivations_by_length
from gramarye.grammar.lexicon import Lexicon, forest
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.unify import unify
from gramarye.solver.measure import surprise
from gramarye.solver.rigid_direct import RigidDirect
from gramarye.solver.rigid_placing import Placing

#: How many of the states found for classes of words are made hypotheses.
_KEPT = 8
#: The nats that a symbol of a state counts for.
_SYMBOL = 2


class Beam:
    """A sentence that a state already derives leaves it as it is: any other parse only adds."""

    def __init__(
        self, problem: RigidProblem, max_length: int, classes: Sequence[Sequence[str]] = ()
    ) -> None:
        """With ``classes``, only hypotheses in which the words of each have one category."""
        self.problem = problem
        self.max_length = max_length
        self.search = RigidDirect(problem)
        self.members = {members[0]: members for members in classes}
        self.start = problem.start
        leaders = {word: members[0] for members in classes for word in members}
        if self.start and leaders:
            terms = self.start.split(" ")
            a, b = (
                " ".join(terms[problem.slots[w][0]] for w in side)
                for side in (leaders, leaders.values())
            )
            self.start = unify(self.start, a, b)
        spelled = (
            replace(s, words=tuple(leaders.get(w, w) for w in s.words)) for s in problem.positives
        )
        self.copies = Counter(spelled)
        self.order = list(_growing_order(list(self.copies)))
        self.derived: dict[Hashable, bool] = {}
        #: Whether the last run dropped nothing, and so has every most general hypothesis.
        self.complete = False

    def run(self, width: int) -> list[str]:
        """Hypotheses of the whole corpus, found while holding at most ``width`` at a time."""
        problem = self.problem
        held = [problem.canonical(self.start)] if self.start else []
        self.complete = True
        lengths: Counter[int] = Counter()
        words: dict[str, None] = {}
        for sentence in track(self.order, f"Improving, {width:,} at a time"):
            words.update((each, None) for w in sentence.words for each in self.members.get(w, [w]))
            if len(sentence.words) <= self.max_length:
                lengths[len(sentence.words)] += self.copies[sentence]
            following: dict[str, None] = {}
            for state in held:
                following.update(dict.fromkeys(self._next(state, sentence, 50 + 8 * width)))
            held = list(following)
            # Many die of the next few sentences, which is a better judge than their cost.
            if len(held) > 2 * width:
                self.complete = False
                held = self._best(held, words, lengths)[:width]
        if not self.members:
            return held
        return list(map(self._hypothesis, self._best(held, words, lengths)[:_KEPT]))

    def _best(self, states: list[str], words: dict[str, None], lengths: Counter[int]) -> list[str]:
        """Small languages and short categories first, but languages take turns.

        Most states are variants of a few with the same language. Ranked by cost alone, those of
        one dead end would fill the beam.
        """
        sizes = {
            state: derivations_by_length(self._lexicon(state, words), max(lengths, default=1))
            for state in states
        }
        languages: dict[tuple[int, ...], list[str]] = {}
        for state in sorted(states, key=lambda s: surprise(sizes[s], lengths) + _SYMBOL * len(s)):
            languages.setdefault(tuple(sizes[state]), []).append(state)
        turns = {
            state: rank * place**2
            for rank, variants in enumerate(languages.values(), 1)
            for place, state in enumerate(variants, 1)
        }
        return sorted(turns, key=turns.__getitem__)

    def _hypothesis(self, state: str) -> str:
        """What the parses alone make of a state, without the guess of classes."""
        problem, terms = self.problem, state.split(" ")
        grammar = Placing(problem, (), {})
        grammar.categories = [problem.coder.category(term) if term else None for term in terms]
        return grammar.hypothesis()

    def _next(self, state: str, sentence: Sentence, most: int) -> list[str]:
        time_left()
        problem = self.problem
        cells = problem.cells(state.split(" "), sentence)
        key = cells, sentence.structure
        if key not in self.derived:
            options = [[problem.coder.category(term) for term in cell if term] for cell in cells]
            self.derived[key] = forest(sentence, options) is not None
        if self.derived[key]:
            return [state]
        found = list(islice(self.search.successors(state, sentence), most + 1))
        self.complete &= len(found) <= most
        return [each for each in found if not problem.derives_negative(each)]

    def _lexicon(self, state: str, words: dict[str, None]) -> Lexicon:
        time_left()
        terms, category = state.split(" "), self.problem.coder.category
        slots = ((word, terms[slot]) for word in words for slot in self.problem.slots[word])
        return Lexicon((word, category(term)) for word, term in slots if term)


def _growing_order(sentences: list[Sentence]) -> Iterator[Sentence]:
    """Each sentence as soon as its words are met; next, the word that brings most short ones."""
    missing = [set(sentence.words) for sentence in sentences]
    uses: dict[str, list[int]] = {}
    gains: Counter[str] = Counter()
    for number, sentence in enumerate(sentences):
        for word in dict.fromkeys(sentence.words):
            uses.setdefault(word, []).append(number)

    def weigh(number: int, sign: int) -> None:
        weight = (
            sign
            * (1 << 60)
            // (30 ** min(len(missing[number]), 8) * len(sentences[number].words) ** 3)
        )
        for word in missing[number]:
            gains[word] += weight

    gains.update(dict.fromkeys(uses, 0))
    for number in range(len(sentences)):
        weigh(number, 1)
    while gains:
        time_left()
        word = max(gains, key=gains.__getitem__)
        for number in uses[word]:
            weigh(number, -1)
            missing[number].remove(word)
            weigh(number, 1)
        del gains[word]
        ready = (sentences[number] for number in uses[word] if not missing[number])
        yield from sorted(ready, key=lambda sentence: len(sentence.words))
