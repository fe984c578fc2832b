"""Rigid and k-valued learning by brute force, from the definitions in docs/learning.md.

It uses nothing of gramarye.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, permutations, product
from typing import NamedTuple

from tests.oracles.sentences import derives, sentences_of, splits, words_of
from tests.oracles.terms import (
    SLASHES,
    common_pattern,
    frozen,
    parts,
    renumbered,
    replaced,
    resolve,
    unify,
    variables,
)


class Solution(NamedTuple):
    """What one choice of parses leaves: a lexicon, and the values of x1, x2, … in order."""

    lexicon: dict
    values: tuple


@dataclass(frozen=True)
class RigidOracle:
    """A plain corpus or one of structures, the options of ``learn``, and the right answers."""

    corpus: tuple
    k: int = 1
    #: Pairs of a word and a category.
    known: tuple = ()
    direction: str | None = None
    #: Pairs of categories, in which ``_`` is any category.
    assume: tuple = ()
    max_categories: int | None = None
    #: The lines that are left out. Variables keep their numbers.
    dropped: tuple = ()

    @cached_property
    def positives(self):
        return sentences_of(self.corpus, without=self.dropped)

    @cached_property
    def negatives(self):
        return sentences_of(self.corpus, negative=True, without=self.dropped)

    @cached_property
    def initial(self):
        """The known categories, and a variable for each other word.

        A word of dropped sentences alone stays only if something is assumed of it.
        """
        known = {}
        for word, category in self.known:
            known.setdefault(word, []).append(category)
        taken = variables(category for _, category in self.known)
        numbers = (number for number in count(1) if number not in taken)
        words = dict.fromkeys("".join(map(words_of, sentences_of(self.corpus))))
        own = {word: next(numbers) for word in words if word not in known}
        used = "".join(map(words_of, self.positives))
        assumed = variables(side for equation in self.assume for side in equation)
        return known | {word: [x] for word, x in own.items() if word in used or x in assumed}

    @cached_property
    def variables(self):
        """The variables that constraints speak of."""
        return sorted(variables(term for terms in self.initial.values() for term in terms))

    @cached_property
    def start(self):
        """The substitution that solves the assumptions, or None if the options contradict."""
        bound = unify(with_variables_for_blanks(self.assume, count(500)))
        return bound if bound is not None and self._has_allowed_slashes(bound.values()) else None

    @cached_property
    def unbounded_solutions(self):
        """The solution of each choice of parses, whatever ``max_categories`` is."""
        fresh, found = count(1000), []
        if self.start is None:
            return []
        for sets, leaves in self._sharings("".join(map(words_of, self.positives)), fresh):
            bounds = [self.start]
            for sentence in self.positives:
                own, leaves = leaves[: len(words_of(sentence))], leaves[len(words_of(sentence)) :]
                parses = list(self._parses(sentence, own, "S", fresh))
                tried = (unify(parse, bound) for bound in bounds for parse in parses)
                bounds = [bound for bound in tried if bound is not None]
            for bound in bounds:
                lexicon = resolved(sets, bound)
                if self.rejects_the_negatives(lexicon):
                    found.append(Solution(lexicon, self.values(bound)))
        return found

    @cached_property
    def assumed_in_dropped_lines(self):
        """The words with an assumption whose first occurrence is dropped. It stays with that."""
        assumed = variables(side for equation in self.assume for side in equation)
        first = {}
        for line, (sentence, negative) in enumerate(self.corpus, 1):
            for word in "" if negative else words_of(sentence):
                first.setdefault(word, line)
        return {
            word
            for word, line in first.items()
            if line in self.dropped and self.initial.get(word, [None])[0] in assumed
        }

    def _has_allowed_slashes(self, terms):
        functors = [part for term in terms for part in parts(term) if isinstance(part, tuple)]
        return all(slash in SLASHES[self.direction] for _, slash, _ in functors)

    def _sharings(self, words, fresh):
        """Each way for these occurrences to share categories: each word's, and each occurrence's.

        A word's own variable is that of its first occurrence, and a known word gains nothing.
        """
        if not words:
            yield self.initial, []
            return
        earlier, word = words[:-1], words[-1]
        for sets, leaves in self._sharings(earlier, fresh):
            for category in sets[word]:
                yield sets, [*leaves, category]
            is_later = word in earlier or word in self.assumed_in_dropped_lines
            if is_later and word not in dict(self.known) and len(sets[word]) < self.k:
                new = next(fresh)
                yield sets | {word: [*sets[word], new]}, [*leaves, new]

    def _parses(self, sentence, leaves, goal, fresh):
        """The equations of each way in which words with these categories can reach a goal."""
        if len(leaves) == 1:
            yield [(leaves[0], goal)]
        for left, slash, right in splits(sentence):
            if slash in SLASHES[self.direction]:
                x, size = next(fresh), len(words_of(left))
                goals = ((goal, "/", x), x) if slash == "/" else (x, (x, "\\", goal))
                lefts = self._parses(left, leaves[:size], goals[0], fresh)
                rights = self._parses(right, leaves[size:], goals[1], fresh)
                yield from (one + two for one, two in product(lefts, rights))

    def values(self, bound):
        """What a substitution gives to x1, x2, …, up to renaming."""
        return renumbered([resolve(variable, bound) for variable in self.variables])

    def rejects_the_negatives(self, lexicon):
        return not any(derives(lexicon, sentence) for sentence in self.negatives)

    @cached_property
    def solutions(self):
        """Those with an instance that keeps to ``max_categories``."""
        return [
            solution
            for solution in self.unbounded_solutions
            if self.max_categories is None
            or any(map(self.rejects_the_negatives, shrunk(solution.lexicon, self.max_categories)))
        ]

    @cached_property
    def hypotheses(self):
        """Each as its :func:`canonical` spelling."""
        return {canonical(solution.lexicon) for solution in self.solutions}

    @cached_property
    def most_general(self):
        everything = self.hypotheses
        return {h for h in everything if not any(g != h and subsumes(g, h) for g in everything)}

    @cached_property
    def agreed(self):
        """What the values of x1, x2, … have in common in all solutions."""
        return renumbered(common_pattern([solution.values for solution in self.solutions]))

    def entails(self, equation):
        """Whether in every solution some categories for the blanks make both sides the same."""
        (sides,) = with_variables_for_blanks([equation], count(1000))
        return all(
            unify([sides], zip(self.variables, map(frozen, values), strict=True)) is not None
            for _, values in self.solutions
        )


def with_variables_for_blanks(equations, fresh):
    def fill(atom):
        return next(fresh) if atom == "_" else atom

    return [(replaced(left, fill), replaced(right, fill)) for left, right in equations]


def resolved(lexicon, bound):
    return {word: {resolve(term, bound) for term in terms} for word, terms in lexicon.items()}


def subcategories(lexicon):
    return {"S"} | {part for terms in lexicon.values() for term in terms for part in parts(term)}


def shrunk(lexicon, limit):
    """The instances made by sorting the subcategories into so many groups, and unifying each."""

    def group(waiting, groups, bound):
        if not waiting:
            yield resolved(lexicon, bound)
            return
        first, *rest = waiting
        if len(groups) < limit:
            yield from group(rest, [*groups, first], bound)
        for member in groups:
            if (joined := unify([(member, first)], bound)) is not None:
                yield from group(rest, groups, joined)

    return group(sorted(subcategories(lexicon), key=repr), [], {})


def canonical(lexicon):
    """A spelling that is the same for all renamings: the least, over all orders of each set."""
    words = sorted(lexicon)

    def spelled(order):
        terms = iter(renumbered([term for own in order for term in own]))
        rows = (tuple(next(terms) for _ in own) for own in order)
        return tuple(zip(words, rows, strict=True))

    return min(map(spelled, product(*(permutations(lexicon[word]) for word in words))), key=repr)


def subsumes(general, instance):
    """Whether one substitution maps each set of one :func:`canonical` lexicon onto the other's."""
    bounds = [{}]
    for (_, patterns), (_, images) in zip(general, instance, strict=True):
        pairings = [
            list(zip(patterns, map(frozen, picked), strict=True))
            for picked in product(images, repeat=len(patterns))
            if set(picked) == set(images)
        ]
        tried = (unify(pairing, bound) for bound in bounds for pairing in pairings)
        bounds = [bound for bound in tried if bound is not None]
        if not bounds:
            return False
    return True
