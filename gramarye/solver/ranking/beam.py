"""Beam search over partial hypotheses, one sentence at a time, for a plausible plain grammar.

It is the procedure of Moreau (2004), holding only the hypotheses with the smallest languages.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.language import derivations_by_length
from gramarye.grammar.lexicon import Lexicon, forest
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList
from gramarye.solver.method import used
from gramarye.solver.ranking.likelihood import surprise
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.greedy_extension import GroundGrammar

#: How many of the hypotheses found for classes of words are made hypotheses.
_KEPT = 8
#: The nats that a symbol of a hypothesis counts for.
_SYMBOL = 2


class Beam:
    """A search that can be run again with a wider beam.

    A sentence that a hypothesis already derives leaves it as it is. Any other parse would only
    give an instance, which derives no less.
    """

    def __init__(
        self, problem: RigidProblem, max_length: int, classes: Sequence[Sequence[str]] = ()
    ) -> None:
        """With ``classes``, only hypotheses in which the words of each have one category."""
        self.problem = problem
        self.max_length = max_length
        self.search = DepthFirstSearch(problem)
        self.members = {members[0]: members for members in classes}
        self.start = problem.start
        leaders = {word: members[0] for members in classes for word in members}
        if self.start and leaders:
            terms = self.start.terms()
            own = {word: terms[slots[0]] for word, slots in problem.slots.items()}
            self.start = self.start.unified((own[w], own[leader]) for w, leader in leaders.items())
        spelled = (
            replace(s, words=tuple(leaders.get(w, w) for w in s.words)) for s in problem.positives
        )
        self.copies = Counter(spelled)
        self.order = list(_growing_order(list(self.copies)))
        self.derived: dict[Hashable, bool] = {}
        #: Whether the last run dropped nothing, and so has every most general hypothesis.
        self.complete = False

    def run(self, width: int) -> list[TermList]:
        """Hypotheses of the whole corpus, found while holding at most ``width`` at a time."""
        problem = self.problem
        used("beam search")
        held = [problem.canonical(self.start)] if self.start else []
        self.complete = True
        lengths: Counter[int] = Counter()
        words: dict[str, None] = {}
        for sentence in track(self.order, f"Improving, {width:,} at a time"):
            words.update((each, None) for w in sentence.words for each in self.members.get(w, [w]))
            if len(sentence.words) <= self.max_length:
                lengths[len(sentence.words)] += self.copies[sentence]
            following: dict[TermList, None] = {}
            for hypothesis in held:
                following.update(dict.fromkeys(self._next(hypothesis, sentence, 50 + 8 * width)))
            held = list(following)
            # Many die of the next few sentences, which is a better judge than their cost.
            if len(held) > 2 * width:
                self.complete = False
                held = self._best(held, words, lengths)[:width]
        if not self.members:
            return held
        # What the parses alone make of each, without the guess of classes.
        kept = self._best(held, words, lengths)[:_KEPT]
        return [GroundGrammar.of(problem, each).hypothesis() for each in kept]

    def _best(
        self, hypotheses: list[TermList], words: dict[str, None], lengths: Counter[int]
    ) -> list[TermList]:
        """Small languages and short categories first, but languages take turns.

        Most hypotheses are variants of a few with the same language. Ranked by cost alone, those of
        one dead end would fill the beam.
        """
        sizes = {
            hypothesis: derivations_by_length(
                self._lexicon(hypothesis, words), max(lengths, default=1)
            )
            for hypothesis in hypotheses
        }
        languages: dict[tuple[int, ...], list[TermList]] = {}
        for hypothesis in sorted(
            hypotheses, key=lambda s: surprise(sizes[s], lengths) + _SYMBOL * s.symbols
        ):
            languages.setdefault(tuple(sizes[hypothesis]), []).append(hypothesis)
        turns = {
            hypothesis: rank * place**2
            for rank, variants in enumerate(languages.values(), 1)
            for place, hypothesis in enumerate(variants, 1)
        }
        return sorted(turns, key=turns.__getitem__)

    def _next(self, hypothesis: TermList, sentence: Sentence, most: int) -> list[TermList]:
        problem = self.problem
        spend(6 + len(problem.words) // 16)
        cells = problem.cells(hypothesis.terms(), sentence)
        key = cells, sentence.structure
        if key not in self.derived:
            options = [[problem.coder.category(term) for term in cell if term] for cell in cells]
            self.derived[key] = forest(sentence, options) is not None
        if self.derived[key]:
            return [hypothesis]
        found = list(islice(self.search.successors(hypothesis, sentence), most + 1))
        self.complete &= len(found) <= most
        return [each for each in found if not problem.derives_negative(each)]

    def _lexicon(self, hypothesis: TermList, words: dict[str, None]) -> Lexicon:
        spend(20 + 2 * len(words))
        terms, category = hypothesis.terms(), self.problem.coder.category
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
        spend(len(gains) // 8)
        word = max(gains, key=gains.__getitem__)
        for number in uses[word]:
            weigh(number, -1)
            missing[number].remove(word)
            weigh(number, 1)
        del gains[word]
        ready = (sentences[number] for number in uses[word] if not missing[number])
        yield from sorted(ready, key=lambda sentence: len(sentence.words))
