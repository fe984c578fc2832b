"""The search for a lexicon with few entries: a draft suggests, and Z3 corrects it.

Z3 gets only the examples that are *disputed*, such as those that give a word two categories. Its
categories for their words are then tried on all the others, and those that fail are disputed too.
This is counterexample-guided refinement (Clarke and others 2000). No lexicon of the whole corpus
has fewer entries than Z3's for a part of it, so one that fits the whole is proved to be least.
"""

import math
from collections.abc import Callable, Collection, Iterable
from itertools import chain, islice

from gramarye.base.graphs import reachable
from gramarye.base.progress import track
from gramarye.encodings.smtlib import asserted
from gramarye.encodings.typed.equations import Values
from gramarye.encodings.typed.forest import variables_of
from gramarye.encodings.typed.problem import Categories, TypedProblem
from gramarye.encodings.typed.slots import UseProblem
from gramarye.encodings.typed.smt import theory_of
from gramarye.grammar.sentence import Token
from gramarye.solver.method import shown_to_z3, used
from gramarye.solver.typed.propagation import batches, split
from gramarye.solver.typed.valued.draft import Draft, Entry, Example, examples_of
from gramarye.solver.typed.valued.fewest import EntrySolver
from gramarye.solver.typed.valued.generalisation import Generalisation
from gramarye.solver.typed.valued.viterbi import Offer
from gramarye.solver.z3_session import Session

#: How many examples of a disputed entry go to Z3 at a time.
_WITNESSES = 3
#: The most passes of local search over the entries.
_PASSES = 3
#: About how many examples or constraints go to one solver, where they are independent.
_BATCH = 2000


class LexiconSearch:
    """A draft of a whole corpus, and the means to make it a solution."""

    def __init__(self, problem: TypedProblem, seed: int, checked: bool) -> None:
        """With ``checked``, Z3 confirms each solution on the whole corpus."""
        used("Viterbi training")
        self.problem = problem
        self.seed = seed
        self.checked = checked
        self.negatives = examples_of(problem, problem.negatives)
        self.draft = draft = Draft(problem)
        draft.train()
        self._polish(lambda tokens: True)
        #: The likeliest readings, to which each of Z3's models keeps as near as it can.
        self.first = list(draft.readings)
        self.uses = {(t, c): len(users) for t in draft.users for c, users in draft.users[t].items()}
        self._known, self._closed = dict(draft.given), set(draft.closed)
        #: After a failure: lines that have no lexicon.
        self.refuted: list[int] = []

    def run(self, minimise: bool) -> bool:
        """Make the draft a solution, if there is one; with ``minimise``, one of fewest entries."""
        if not self._refine(minimise):
            return False
        if self.checked:
            self._confirm()
        return True

    def _confirm(self) -> None:
        """Have Z3 find the draft's parses again, given only its categories."""
        found = Generalisation(self.draft)
        problem = UseProblem(self.problem.variables, self.problem.kept, partition=found.partition())
        theory = theory_of(problem)
        values: dict[int, int] = {}
        for token, slots in problem.slots.items():
            for slot, category in zip(slots, found.drafted[token], strict=False):
                values.update(zip(slot, category, strict=True))
        shown_to_z3(problem.lines)
        for batch in batches(split(problem.system()), _BATCH):
            fixed = [(x, values[x]) for x in variables_of(batch) if values[x] < 0]
            script = theory.script(batch) + asserted([theory.all_of(fixed)])
            if not Session(theory.logic, self.seed, script).check():
                raise AssertionError("Z3 refutes a lexicon")

    def _refine(self, minimise: bool) -> bool:
        if unlisted := list(filter(self.problem.is_unlisted, self.problem.positives)):
            self.refuted = [unlisted[0].line]
            return False
        self._restart()
        disputed, negatives = self._disputed(minimise), self._derived(self.negatives)
        if not (disputed or negatives or self.problem.variables.assumed):
            return True
        for group in track(self._groups(), "Minimising the lexicon" if minimise else "Solving"):
            numbers = list(filter(set(group).__contains__, disputed))
            if not self._correct(group, numbers, negatives, minimise):
                return False
        self._polish_solution()
        return True

    def _groups(self) -> list[list[int]]:
        """The examples in groups that share no token: Z3's time grows faster than its problem.

        Negative examples and assumptions tie everything together.
        """
        draft, groups = self.draft, [list[int]()]
        if self.negatives or self.problem.variables.assumed:
            return [list(range(len(draft.examples)))]
        unseen: dict[Token, list[int]] = {}
        for number, example in enumerate(draft.examples):
            for _, token in example.tokens:
                unseen.setdefault(token, []).append(number)

        def neighbours(number: int) -> Iterable[int]:
            return (n for _, token in draft.examples[number].tokens for n in unseen.pop(token, ()))

        taken: set[int] = set()
        for number in range(len(draft.examples)):
            if number not in taken:
                if len(groups[-1]) >= _BATCH:
                    groups.append([])
                groups[-1] += (part := reachable([number], neighbours))
                taken.update(part)
        return list(map(sorted, groups))

    def _correct(
        self, group: list[int], numbers: list[int], negatives: list[Example], minimise: bool
    ) -> bool:
        """Give Z3 ever more of a group's examples, until its categories fit the others too."""
        solver = EntrySolver(self.problem, self.seed, minimise)
        while True:
            numbers += self._witnesses(t for each in negatives for _, t in each.tokens)
            new = [number for number in dict.fromkeys(numbers) if number not in solver.words]
            solver.add({number: self.draft.examples[number] for number in new}, negatives)
            if not solver.solve():
                self.refuted = self._lines(solver)
                return False
            model = solver.nearest(self._wishes(solver))
            for number in group:
                if self.draft.readings[number] is not self.first[number]:
                    self.draft.put(number, self.first[number])
            numbers, negatives = self._adopt(solver, model), self._derived(self.negatives)
            if not (numbers or negatives):
                return True

    def take(self, categories: Categories) -> None:
        """Make the draft another solver's solution, and improve that."""
        self._restart()
        draft = self.draft
        for token in self.problem.variables.assumed_tokens - self._known.keys():
            draft.given[token] = categories[token][:1]
        for number, example in enumerate(draft.examples):
            draft.put(number, draft.read(example, lambda t: Offer(tuple(categories[t]), math.inf)))
        self._polish_solution()

    def _polish_solution(self) -> None:
        self.draft.closed = self._closed | self.problem.variables.assumed_tokens
        self._polish(self._is_allowed)

    def _restart(self) -> None:
        draft = self.draft
        draft.given, draft.closed = dict(self._known), set(self._closed)
        draft.reset(self.first)

    def _disputed(self, minimise: bool) -> list[int]:
        """The examples that have no reading, and some for each token that may need correcting."""
        draft, assumed = self.draft, self.problem.variables.assumed_tokens
        tokens = [
            token
            for token in draft.users
            if token in assumed or self._is_crowded(token) or (minimise and draft.extra(token))
        ]
        return [n for n, reading in enumerate(draft.readings) if not reading] + self._witnesses(
            tokens
        )

    def _is_crowded(self, token: Token) -> bool:
        known = len(self.problem.variables.known.get(token, ()))
        return len(self.draft.categories(token)) > known + self.problem.room(token)

    def _witnesses(self, tokens: Iterable[Token], each: int = _WITNESSES) -> list[int]:
        """The shortest examples of each category of these tokens."""
        groups = (users for token in tokens for users in self.draft.users.get(token, {}).values())
        return [number for users in groups for number in islice(users, each)]

    def _derived(self, negatives: Iterable[Example]) -> list[Example]:
        return list(filter(self.draft.derives, negatives))

    def _wishes(self, solver: EntrySolver) -> dict[tuple[int, int], tuple[Values, float]]:
        """Each word's category in the first draft, as strongly as that entry is used."""
        return {
            (number, at): (category := reading.categories[at], self.uses[token, category])
            for number in solver.words
            if (reading := self.first[number])
            for at, token in self.draft.examples[number].tokens
        }

    def _adopt(self, solver: EntrySolver, model: dict[int, int]) -> list[int]:
        """Give Z3's categories to its tokens, and return examples that then have no reading."""
        draft = self.draft
        kept: dict[Token, dict[Values, None]] = {
            token: dict.fromkeys(self._known.get(token, ())) for token in solver.tokens
        }
        for token in self.problem.variables.assumed_tokens - self._known.keys():
            draft.given[token] = [tuple([model.get(x, x) for x in self.problem.entries[token]])]
            kept[token] = dict.fromkeys(draft.given[token])
        for number, words in solver.words.items():
            example = draft.examples[number]
            categories = {at: tuple([model.get(x, x) for x in own]) for at, own in words.items()}
            for at, token in example.tokens:
                kept[token][categories[at]] = None
            draft.put(number, draft.reading_of(example, categories))
        lost = [(t, c) for t in kept for c in draft.users.get(t, ()) if c not in kept[t]]
        return self._mend(lost)

    def _mend(self, lost: list[Entry]) -> list[int]:
        """Read anew, with no extra entry, the examples that used these. Return some that fail."""
        draft = self.draft
        groups = [sorted(draft.users[token][category]) for token, category in lost]
        numbers = sorted(set(chain.from_iterable(groups)))
        for number in numbers:
            draft.put(number, None)

        for number in numbers:
            draft.put(number, draft.read(draft.examples[number], draft.without_extra))
        failed = ([n for n in group if not draft.readings[n]] for group in groups)
        return [number for group in failed for number in group[:_WITNESSES]]

    def _lines(self, solver: EntrySolver) -> list[int]:
        """The lines that Z3 has, with those that bring the other words of its negative examples."""
        examples = [*map(self.draft.examples.__getitem__, solver.words), *solver.negatives]
        sentences = [example.sentences[0] for example in examples]
        providers = {t: s.line for s in reversed(self.problem.positives) for t in s.tokens}
        needed = [t for s in sentences if s.negative for t in self.problem.needed_by(s)]
        return sorted({s.line for s in sentences} | {providers[token] for token in needed})

    def _is_allowed(self, tokens: Collection[Token]) -> bool:
        """Whether the draft is still a solution, after a change to the entries of these tokens."""
        near = (each for each in self.negatives if any(t in tokens for _, t in each.tokens))
        return not any(map(self._is_crowded, tokens)) and not self._derived(near)

    def _polish(self, allowed: Callable[[Collection[Token]], bool]) -> None:
        """Local search over the entries that are extra, or are not the likeliest of their type."""
        draft = self.draft
        for _ in range(_PASSES):
            doubtful = [
                (token, category)
                for token, category in draft.entries()
                if draft.extra(token) or category != draft.prior.likeliest(token[1])
            ]
            if not draft.improve(reversed(doubtful), allowed):
                break
