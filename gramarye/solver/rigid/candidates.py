"""The candidates of a word: the categories that it has in some hypothesis, up to renaming.

A listing finds them all, but spends nearly all its time on a few words. So each word gets searches
of its own, which take its sentences early and leave every branch that has nothing new for it.
Each hypothesis that one of them finds gives candidates for all the words.
"""

from collections.abc import Callable, Iterable
from itertools import count
from random import Random

from gramarye.base.budget import spend, within_budget
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.grammar.terms import UNUSED, Term, TermList, renamed, variables_in
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.greedy_extension import GroundGrammar
from gramarye.solver.rigid.subsumption import is_admitted

#: How many candidates of each word the searches aim at, before they only look for smaller ones.
WANTED = 5
#: The steps of a word's first search. Each round has half as many again.
_FIRST_STEPS = 40_000


class Candidates:
    """The candidates that are proved so far, and the words that are proved to have no others."""

    def __init__(self, problem: RigidProblem) -> None:
        self.problem = problem
        self.found: dict[str, set[Term]] = {word: set() for word in problem.slots}
        self.complete: set[str] = set()
        #: The hypotheses that brought a candidate.
        self.witnesses: list[TermList] = []

    def smallest_first(self, word: str) -> list[Term]:
        """A word's candidates: the shortest first, and of those the one with most variables."""
        text = self.problem.coder.text
        return sorted(self.found[word], key=lambda t: (len(t), -len(variables_in(t)), text(t)))

    def add(self, hypothesis: TermList, confirm: Callable[[TermList], None] | None = None) -> None:
        """Note a hypothesis's categories. If one is new, the hypothesis must pass a check first."""
        spend(5 + len(self.problem.words))
        pairs = zip(self.problem.words, map(renamed, hypothesis), strict=False)
        if new := [(word, term) for word, term in pairs if term and term not in self.found[word]]:
            if confirm:
                confirm(hypothesis)
            self.witnesses.append(hypothesis)
            for word, term in new:
                self.found[word].add(term)

    def add_all(self, hypotheses: Iterable[TermList]) -> bool:
        """Go through a whole space, after which every list is complete."""
        for hypothesis in hypotheses:
            self.add(hypothesis)
        self.complete.update(self.found)
        return True

    def settle(self, agreed: TermList) -> None:
        """Complete the lists of words whose one slot, or known ones, all hypotheses fill alike."""
        own = self.problem.spread(agreed).terms()
        for word, slots in self.problem.slots.items():
            if self.found[word] and all(own[s] and not variables_in(own[s]) for s in slots):
                self.complete.add(word)


class WordSearches:
    """Rounds of depth-first searches for further candidates, with ever more steps for each."""

    def __init__(
        self, table: Candidates, seed: int, confirm: Callable[[TermList], None], proves: bool
    ) -> None:
        """With ``proves``, a search that leaves nothing out completes its word's list."""
        self._table, self._confirm, self._proves = table, confirm, proves
        self._search = DepthFirstSearch(table.problem)
        self._random = Random(seed)
        #: The words for which a search that skipped branches has ended, and those with no more.
        self._skimmed: set[str] = set()
        self._exhausted: set[str] = set()

    def run(self, until_enough: bool) -> bool:
        """Search until no word is left; with ``until_enough``, only for those with too few."""
        found = self._table.found
        for number in count():
            words = [word for word in found if self._is_open(word, until_enough)]
            if not words:
                break
            for word in sorted(words, key=lambda word: len(found[word])):
                if self._is_open(word, until_enough):
                    self._try(word, number)
        return True

    def _is_open(self, word: str, until_enough: bool) -> bool:
        if word in self._table.complete or word in self._exhausted:
            return False
        return not until_enough or len(self._table.found[word]) < WANTED

    def _try(self, word: str, number: int) -> None:
        """A word's search in one round.

        The first is thorough. Later ones skip what is unlikely to help, until one of those ends.
        Every other one starts from a known hypothesis, as it may not find one of its own.
        """
        table, problem = self._table, self._table.problem
        known, slots = table.found[word], problem.slots[word]
        search = self._search.reordered([word], self._random)
        thorough = not number or word in self._skimmed
        guide = None
        if number % 2 and table.witnesses:
            guide = GroundGrammar.of(problem, self._random.choice(table.witnesses))
        settled = search.depth_after(word)
        skipped = False
        longest = self._longest(word)

        def has_nothing_new(depth: int, hypothesis: TermList) -> bool:
            nonlocal skipped
            terms = hypothesis.terms()[slots.start : slots.stop]
            if all(term in known and not variables_in(term) for term in terms):
                return True
            if thorough:
                return False
            # Later sentences could still make a new category of one that has variables.
            dull = known | {UNUSED} if depth >= settled else ()
            skip = all(len(term) >= longest or renamed(term) in dull for term in terms)
            skipped |= skip
            return skip

        def to_the_end() -> bool:
            nonlocal longest
            for hypothesis in search.unifiers(guide, has_nothing_new):
                if is_admitted(problem, hypothesis):
                    table.add(hypothesis, self._confirm)
                    longest = self._longest(word)
            return True

        if within_budget(int(_FIRST_STEPS * 1.5**number), to_the_end):
            if skipped:
                self._skimmed.add(word)
            else:
                (table.complete if self._proves else self._exhausted).add(word)

    def _longest(self, word: str) -> float:
        """The length from which a category would not be among the word's smallest."""
        lengths = sorted(map(len, self._table.found[word]))
        return lengths[WANTED - 1] if len(lengths) >= WANTED else float("inf")
