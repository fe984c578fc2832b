"""Typed learning with several categories for a word and type, by brute force.

It follows docs/typed.md, and uses nothing of gramarye. A category is the tuple of what stands at
the variables of its type. A lexicon is a tuple with a tuple of categories for each token.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count, permutations, product

from tests.oracles.sentences import splits
from tests.oracles.terms import SLASHES, parts
from tests.oracles.typed import BASICS, TYPES, TypedOracle, closure


@dataclass(frozen=True)
class ValuedOracle(TypedOracle):
    """``k`` is None for any. ``listed`` has pairs of a type and a category, if there is a list."""

    k: int | None = 2
    extend: bool = False
    listed: tuple | None = None

    @cached_property
    def basics(self):
        categories = [category for _, category in (*self.known, *(self.listed or ()))]
        found = {part for category in categories for part in parts(category)}
        return [name for name in BASICS if name in found or name == "S"]

    @cached_property
    def uses(self):
        return Counter("".join(self.positives))

    def known_of(self, token):
        return list(dict.fromkeys(tuple(self._values(c)) for t, c in self.known if t == token))

    def room(self, token):
        """How many categories a token may have beyond its known ones."""
        if self.known_of(token):
            return self.uses[token] if self.extend else 0
        return min(self.k or math.inf, self.uses[token])

    def allowed(self, token):
        listed = [tuple(self._values(c)) for type_, c in self.listed if type_ == TYPES[token]]
        banned = {"/", "\\"}.difference(SLASHES[self.direction])
        return self.known_of(token) + [each for each in listed if banned.isdisjoint(each)]

    def _names(self, token, number):
        return tuple(f"{mark}.{number}" if number else mark for mark in self.entries[token].marks)

    def _phrases(self, words):
        if len(words) == 1:
            yield words[0], []
        for left, slash, right in splits(words):
            for (a, one), (b, two) in product(self._phrases(left), self._phrases(right)):
                head, argument = (a, b) if slash == "/" else (b, a)
                if head.inside and head.inside[0].type == argument.type:
                    same = zip(head.inside[0].marks, argument.marks, strict=True)
                    yield head.inside[1], [*one, *two, (head.mark, slash), *same]

    def parses_with(self, sentence, categories):
        words = [self._marked(TYPES[t], iter(c)) for t, c in zip(sentence, categories, strict=True)]
        return [
            equations + [(mark, "S") for mark in result.marks]
            for result, equations in self._phrases(words)
            if result.type == "t"
        ]

    def derives(self, lexicon, sentence):
        some = dict(zip(self.entries, lexicon, strict=True))
        choices = product(*(some.get(token) or self.known_of(token) for token in sentence))
        parses = (parse for each in choices for parse in self.parses_with(sentence, each))
        return any(all(a == b for a, b in parse) for parse in parses)

    def _assumed(self, names):
        """An assumption holds of each category, and one about two tokens of each pair."""
        owners = {mark: token for token, entry in self.entries.items() for mark in entry.marks}
        for equation in self.assume:
            tokens = list({owners[side] for side in equation if side in owners})
            for chosen in product(*(names[token] for token in tokens)):
                renamed = {
                    mark: name
                    for token, category in zip(tokens, chosen, strict=True)
                    for mark, name in zip(self.entries[token].marks, category, strict=True)
                }
                yield tuple(renamed.get(side, side) for side in equation)

    def _labellings(self, token):
        """Each way to give the uses of a token the numbers of their categories."""
        known = len(self.known_of(token))
        found = [()]
        for _ in range(self.uses[token]):
            found = [
                (*each, number)
                for each in found
                for number in range(min(max([known - 1, *each]) + 2, known + self.room(token)))
            ]
        return found if self.entries[token].marks else [(0,) * self.uses[token]]

    @cached_property
    def work(self):
        """About how many combinations the hypotheses are found among."""
        labellings = math.prod(len(self._labellings(token)) for token in self.entries)
        parses = math.prod(len(self.parses(sentence)) or 1 for sentence in self.positives)
        return labellings * parses * (1 + len(self.listed or ()) // 3)

    def _solutions(self, labels, names):
        waiting = {token: iter(numbers) for token, numbers in labels.items()}
        choices = [[list(self._assumed(names))]]
        for sentence in self.positives:
            categories = [names[token][next(waiting[token])] for token in sentence]
            choices.append(self.parses_with(sentence, categories))
        for token, some in names.items():
            for category, values in zip(some, self.known_of(token), strict=False):
                choices.append([list(zip(category, values, strict=True))])
            for category in some if self.listed is not None else ():
                choices.append([list(zip(category, v, strict=True)) for v in self.allowed(token)])
        found = {frozenset()}
        for options in choices:
            found = {closure([*each, *option]) for each in found for option in options}
            found = set(filter(self._is_possible, found))
        return found

    @cached_property
    def hypotheses(self):
        found = set()
        for choice in product(*map(self._labellings, self.entries)):
            labels = dict(zip(self.entries, choice, strict=True))
            sizes = {
                t: max([1, len(self.known_of(t)), *(n + 1 for n in labels[t])]) for t in labels
            }
            names = {t: [self._names(t, n) for n in range(size)] for t, size in sizes.items()}
            for closed in self._solutions(labels, names):
                least = {a: min([a, *(y for x, y in closed if x == a)]) for a, _ in closed}
                lexicon = [[tuple(map(least.get, c, c)) for c in some] for some in names.values()]
                if not any(self.derives(lexicon, sentence) for sentence in self.negatives):
                    found.add(canonical(lexicon))
        return found

    @cached_property
    def most_general(self):
        every = self.hypotheses
        return {h for h in every if not any(g != h and subsumes(g, h) for g in every)}

    def extra(self, lexicon):
        free = (len(self.known_of(token)) or 1 for token in self.entries)
        return sum(map(len, lexicon)) - sum(free)

    def agrees(self, a, b):
        """Whether an equation holds, as an assumption would, in every hypothesis."""
        oracle = ValuedOracle(self.corpus, assume=((a, b),), dropped=self.dropped)
        oracle.__dict__["entries"] = self.entries
        return all(
            x == y
            for lexicon in self.hypotheses
            for x, y in oracle._assumed(dict(zip(self.entries, lexicon, strict=True)))
        )

    def sets(self, token):
        """The sets of categories that an assignment may give to a token."""
        if known := self.known_of(token):
            return [tuple(known)] if set(sum(known, ())) <= {"/", "\\"} else []
        every = list(product(SLASHES[self.direction], repeat=len(self.entries[token].marks)))
        if self.listed is not None:
            every = [each for each in every if each in self.allowed(token)]
        sizes = range(1, max(1, self.room(token)) + 1)
        return [some for size in sizes for some in combinations(every, size)]

    @cached_property
    def assignments(self):
        return {
            canonical(lexicon)
            for lexicon in product(*map(self.sets, self.entries))
            if all(a == b for a, b in self._assumed(dict(zip(self.entries, lexicon, strict=True))))
            and all(self.derives(lexicon, sentence) for sentence in self.positives)
            and not any(self.derives(lexicon, sentence) for sentence in self.negatives)
        }


def canonical(lexicon):
    """The least way to order each token's categories and to number the variables."""

    def renamed(ordered):
        names, fresh = {}, (f"x{number}" for number in count())
        for term in (term for some in ordered for category in some for term in category):
            if term[0] == "x" and term not in names:
                names[term] = next(fresh)
        return tuple(tuple(tuple(map(names.get, c, c)) for c in some) for some in ordered)

    return min(map(renamed, product(*(permutations(set(some)) for some in lexicon))))


def subsumes(general, instance):
    """Whether one substitution maps each set of the first lexicon onto that of the second."""
    found = [{}]
    for patterns, targets in zip(general, instance, strict=True):
        images = product(targets, repeat=len(patterns))
        onto = [
            list(zip(sum(patterns, ()), sum(i, ()), strict=True))
            for i in images
            if set(i) == set(targets)
        ]
        tried = ((dict(bound), pairs) for bound in found for pairs in onto)
        found = [
            bound
            for bound, pairs in tried
            if all((bound.setdefault(a, b) if a[0] == "x" else a) == b for a, b in pairs)
        ]
    return bool(found)
