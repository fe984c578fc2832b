r"""Typed learning by brute force, from the definitions in docs/learning.md.

It uses nothing of gramarye. A type is a name or a pair. An equation is a pair of strings, each a
variable, a slash or a known basic category: ``("x1", "\\")``.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, permutations, product
from typing import NamedTuple

from tests.oracles.sentences import sentences_of, splits
from tests.oracles.terms import SLASHES, parts

ET = ("e", "t")
#: The type of each token. A capital is the same word as its small letter, with another type.
TYPES = {
    "j": "e", "m": "e", "r": ET, "n": ET, "l": ("e", ET), "f": (ET, ET), "o": (ET, ET),
    "q": (ET, "t"), "d": (ET, "e"), "s": ("t", "t"), "p": "t", "R": ("e", ET),
}  # fmt: skip
#: The type of each basic category that a known lexicon may have.
BASICS = {"S": "t", "Q": "t", "T": "e", "U": "e", "CN": ET, "PP": ET}


class Marked(NamedTuple):
    """A part of a type, with the variable or the value that stands before it, if any."""

    type: str | tuple
    mark: str | None
    #: A function's argument and result.
    inside: tuple

    @property
    def marks(self):
        own = [self.mark] if self.mark else []
        return own + [mark for part in self.inside for mark in part.marks]


@dataclass(frozen=True)
class TypedOracle:
    """A typed corpus, the options of ``learn``, and the right answers."""

    corpus: tuple
    #: Pairs of a token and a category of its type.
    known: tuple = ()
    direction: str | None = None
    assume: tuple = ()
    #: The lines that are left out. Variables keep their numbers.
    dropped: tuple = ()

    @cached_property
    def positives(self):
        return sentences_of(self.corpus, without=self.dropped)

    @cached_property
    def negatives(self):
        return sentences_of(self.corpus, negative=True, without=self.dropped)

    @cached_property
    def basics(self):
        """The known basic categories."""
        found = {part for _, category in self.known for part in parts(category)}
        return [name for name in BASICS if name in found or name == "S"]

    @cached_property
    def shared_types(self):
        """The basic types of two known basic categories. Their places have variables too."""
        types = [BASICS[name] for name in self.basics]
        return {type_ for type_ in ("e", "t") if types.count(type_) > 1}

    def _marked(self, type_, marks):
        if isinstance(type_, tuple):
            return Marked(type_, next(marks), tuple(self._marked(part, marks) for part in type_))
        return Marked(type_, next(marks) if type_ in self.shared_types else None, ())

    def _values(self, category):
        """What a known category has at the places of its type, in order."""
        if isinstance(category, str):
            return [category] * len(self._marked(BASICS[category], count(1)).marks)
        argument, result = (category[2], category[0]) if category[1] == "/" else category[::2]
        return [category[1], *self._values(argument), *self._values(result)]

    @cached_property
    def entries(self):
        """The type of each token of a positive example, with its variables.

        A token of dropped sentences alone stays only if something is assumed of it.
        """
        names = (f"x{number}" for number in count(1))
        tokens = dict.fromkeys("".join(sentences_of(self.corpus)))
        entries = {token: self._marked(TYPES[token], names) for token in tokens}
        staying = set("".join(self.positives))
        assumed = {side for equation in self.assume for side in equation}
        return {t: e for t, e in entries.items() if t in staying or assumed.intersection(e.marks)}

    @cached_property
    def variables(self):
        return [mark for entry in self.entries.values() for mark in entry.marks]

    @cached_property
    def given(self):
        """The equations that are assumed or known."""
        equations = list(self.assume)
        for token, category in self.known:
            if token in self.entries:
                equations += zip(self.entries[token].marks, self._values(category), strict=True)
        return equations

    def _reductions(self, sentence):
        """Each marked type that some words can reach, with the equations that it takes."""
        known = dict(self.known)
        if sentence in self.entries:
            yield self.entries[sentence], []
        elif sentence in known:
            yield self._marked(TYPES[sentence], iter(self._values(known[sentence]))), []
        for left, slash, right in splits(sentence):
            for (a, one), (b, two) in product(self._reductions(left), self._reductions(right)):
                head, argument = (a, b) if slash == "/" else (b, a)
                if head.inside and head.inside[0].type == argument.type:
                    wanted, result = head.inside
                    same = zip(wanted.marks, argument.marks, strict=True)
                    yield result, [*one, *two, (head.mark, slash), *same]

    def parses(self, sentence):
        """The equations of each parse."""
        return [
            equations + [(mark, "S") for mark in result.marks]
            for result, equations in self._reductions(sentence)
            if result.type == "t"
        ]

    def _is_possible(self, closed):
        """Whether no two values are equal, and no slash goes against the direction."""
        clash = any(a[0] != "x" and b[0] != "x" for a, b in closed)
        banned = {"/", "\\"}.difference(SLASHES[self.direction])
        named = {a for a, b in closed if b in BASICS}
        types = self._types
        mistyped = any(a in named and b in types and types[a] != types[b] for a, b in self.assume)
        return not clash and not mistyped and not any(a in banned for a, _ in closed)

    @cached_property
    def _types(self):
        """The type that each variable stands before."""
        found, waiting = {}, list(self.entries.values())
        for part in waiting:
            found[part.mark] = part.type
            waiting += part.inside
        return found

    @cached_property
    def _negative_parses(self):
        return [closure(parse) for sentence in self.negatives for parse in self.parses(sentence)]

    @cached_property
    def hypotheses(self):
        """Each as the set of all the equations that it entails."""
        found = {closure(self.given)}
        for parses in map(self.parses, self.positives):
            found = {closure([*each, *parse]) for each in found for parse in parses}
            found = set(filter(self._is_possible, found))
        return {
            each
            for each in filter(self._is_possible, found)
            if not any(parse <= each for parse in self._negative_parses)
        }

    @cached_property
    def most_general(self):
        return {h for h in self.hypotheses if not any(other < h for other in self.hypotheses)}

    @cached_property
    def agreed(self):
        """The equations that every hypothesis entails."""
        return frozenset.intersection(*self.hypotheses)

    @cached_property
    def assignments(self):
        """Each as a slash for every variable."""

        def holds(equations, value):
            return all(value.get(a, a) == value.get(b, b) for a, b in equations)

        choices = [[self.given], *map(self.parses, self.positives)]
        slashes = product(SLASHES[self.direction], repeat=len(self.variables))
        return [
            value
            for value in (dict(zip(self.variables, each, strict=True)) for each in slashes)
            if all(any(holds(parse, value) for parse in parses) for parses in choices)
            and not any(holds(parse, value) for parse in self._negative_parses)
        ]


def closure(equations):
    """All the equations between two different things that follow from these, both ways round."""
    classes = []
    for equation in equations:
        touched = [each for each in classes if each.intersection(equation)]
        classes = [each for each in classes if each not in touched]
        classes.append(set(equation).union(*touched))
    return frozenset(pair for each in classes for pair in permutations(each, 2))
