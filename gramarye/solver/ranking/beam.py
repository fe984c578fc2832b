"""Beam search over partial hypotheses, one sentence at a time, for a plausible plain grammar.

It is the procedure of Moreau (2004), holding only the hypotheses with the smallest languages.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.language import derivations_by_length
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.terms import UNUSED, TermList, variables_from
from gramarye.solver.method import used
from gramarye.solver.ranking.likelihood import surprise
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.ordering import growing_order
from gramarye.solver.rigid.successors import Constraint, Successors

#: How many of the hypotheses found for classes of words are made hypotheses.
_KEPT = 8
#: The nats that a symbol of a hypothesis counts for.
_SYMBOL = 2
_WIDEST = 100_000
#: The sizes of vocabulary for which classes of words are guessed.
_FEW_WORDS, _MANY_WORDS = 12, 600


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
        self.successors = Successors(problem)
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
        self.order = list(map(self.successors.constraint, growing_order(list(self.copies))))
        #: Whether the last run dropped nothing, and so has every most general hypothesis.
        self.complete = False

    def run(self, width: int) -> list[TermList]:
        """Hypotheses of the whole corpus, found while holding at most ``width`` at a time."""
        self.complete = True
        held = [self.problem.canonical(self.start)] if self.start else []
        return self._take_in(self.order, held, width)

    def resume(self, held: list[TermList], done: Collection[int], width: int) -> list[TermList]:
        """The same from hypotheses that derive the sentences on the lines ``done``."""
        self.complete = False
        order = sorted(self.order, key=lambda each: each.sentence.line not in done)
        return self._take_in(order, held, width)

    def relearn(self, hypothesis: TermList, words: Collection[str], width: int) -> list[TermList]:
        """What a hypothesis becomes if some words' categories are forgotten and found again."""
        problem, terms = self.problem, hypothesis.terms()
        fresh = variables_from(problem.next_variable(hypothesis))
        for word in words:
            own = problem.slots[word]
            terms[own.start : own.stop] = [next(fresh), *[UNUSED] * (len(own) - 1)]
        done = {each.line for each in problem.positives if set(words).isdisjoint(each.words)}
        return self.resume([problem.canonical(TermList.of(terms))], done, width)

    def _take_in(self, order: list[Constraint], held: list[TermList], width: int) -> list[TermList]:
        problem = self.problem
        used("beam search")
        lengths: Counter[int] = Counter()
        words: dict[str, None] = {}
        for constraint in track(order, f"Improving, {width:,} at a time"):
            sentence = constraint.sentence
            words.update((each, None) for w in sentence.words for each in self.members.get(w, [w]))
            if len(sentence.words) <= self.max_length:
                lengths[len(sentence.words)] += self.copies[sentence]
            following: dict[TermList, None] = {}
            for hypothesis in held:
                following |= dict.fromkeys(self._next(hypothesis, constraint, 50 + 8 * width))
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

    def _next(self, hypothesis: TermList, constraint: Constraint, most: int) -> list[TermList]:
        """What a sentence makes of a hypothesis: itself, or up to about ``most`` instances."""
        problem = self.problem
        spend(3 + len(problem.words) // 16)
        outcome = self.successors.outcome(hypothesis.terms(), constraint)
        if outcome.derived:
            return [hypothesis]
        found = list(islice(self.successors.proper(hypothesis, constraint, outcome), most + 1))
        self.complete &= len(found) <= most
        return [each for each in found if not problem.derives_negative(each)]

    def _lexicon(self, hypothesis: TermList, words: dict[str, None]) -> Lexicon:
        spend(20 + 2 * len(words))
        terms, category = hypothesis.terms(), self.problem.coder.category
        slots = ((word, terms[slot]) for word in words for slot in self.problem.slots[word])
        return Lexicon((word, category(term)) for word, term in slots if term)


class Widening:
    """Rounds of beam search, each three times as wide as the last, until one drops nothing.

    With many words, the ways in which each might differ from its fellows crowd the right
    hypothesis out of any beam. So searches that tie similar words together take turns with it.
    """

    def __init__(self, problem: RigidProblem, max_length: int) -> None:
        self.beam = Beam(problem, max_length)
        self.width = 4
        #: Every most general hypothesis, once a round has dropped nothing.
        self.all: list[TermList] | None = None
        self._tied = []
        if not problem.has_sets and _FEW_WORDS < len(problem.slots) <= _MANY_WORDS:
            from gramarye.solver.ranking.word_classes import guesses  # numpy is slow to import.

            partitions = guesses([sentence.words for sentence in problem.positives])
            self._tied = [Beam(problem, max_length, classes) for classes in partitions]

    @property
    def ties_words(self) -> bool:
        """Whether searches with classes of words take part."""
        return bool(self._tied)

    @property
    def is_over(self) -> bool:
        """Whether a further round would be of no use, or too wide."""
        return self.all is not None or self.width > 3 * _WIDEST

    def round(self) -> Iterator[TermList]:
        """The hypotheses that the next round finds."""
        for rank, each in enumerate(self._tied):
            if not each.complete:
                yield from each.run(6 * self.width if rank < 3 else self.width)
        held = self.beam.run(self.width)
        if self.beam.complete:
            self.all = held
        self.width *= 3
        yield from held
