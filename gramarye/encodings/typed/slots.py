"""Typed problems in which a word and type has several categories, written out as constraints.

A *slot* is a set of variables for one category of a token. The problems here are ordinary typed
problems over the variables of all the slots, so every engine can solve them. Their solutions are
read back as a list of categories for each token.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.errors import InputError, Unknown
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation, Values
from gramarye.encodings.typed.forest import Constraint, either
from gramarye.encodings.typed.problem import Categories, TypedProblem
from gramarye.encodings.typed.variables import SlashVariables
from gramarye.grammar.sentence import Sentence, Token

#: For each line, the number of the category that each word has among those of its token.
Partition = Mapping[int, Sequence[int]]
_STEPS_A_CHOICE = 20


class _Slotted(TypedProblem):
    """What the two problems share: the numbering of slots, and the known categories."""

    def __init__(self, variables: SlashVariables, lines: Collection[int] | None = None) -> None:
        super().__init__(variables, lines)
        self._free = variables.end
        self._owners = {x: token for token, own in self.entries.items() for x in own}
        self._slots = {token: [own] for token, own in self.entries.items()}
        self._conditions: list[Constraint] = []
        #: How often the positive examples use each token that has variables.
        self.uses = Counter(t for s in self.positives for t in s.tokens if self.entries[t])
        for token in self.entries:
            self._conditions += self.conditions(token, self.entries[token])
            for values in self.known_values(token)[1:]:
                self._conditions.append(either([zip(self._slot(token), values, strict=True)]))

    @cached_property
    def owners(self) -> dict[int, Token]:
        return self._owners

    @cached_property
    def slots(self) -> Mapping[Token, Sequence[range]]:
        return self._slots

    def _variables(self, token: Token) -> range:
        own = range(self._free, self._free + len(self.entries[token]))
        self._free = own.stop
        self._owners.update(dict.fromkeys(own, token))
        return own

    def _slot(self, token: Token, conditions: bool = True) -> range:
        """A further slot. One without the options' conditions is idle until a use equals it."""
        self._slots[token].append(own := self._variables(token))
        self._conditions += self.conditions(token, own) if conditions else ()
        return own

    def background(self) -> list[Constraint]:
        return list(dict.fromkeys(super().background() + self._conditions))

    @cached_property
    def constraints(self) -> dict[int, Constraint]:
        return {s.line: self.constraint_of(s) for s in track(self.sentences, "Parsing types")}


class UseProblem(_Slotted):
    """The problem of hypotheses: each use of a word has variables, and equals some slot.

    Unless ``merging``, the uses of a token that has room for them all are its slots. That loses
    only hypotheses that are instances of others. With ``partition``, each use is the slot given.
    """

    def __init__(
        self,
        variables: SlashVariables,
        lines: Collection[int] | None = None,
        merging: bool = False,
        partition: Partition | None = None,
    ) -> None:
        super().__init__(variables, lines)
        self.merging, self.partition = merging, partition
        if partition is None:
            chosen = (t for t in self.uses if merging or self.uses[t] > self.room(t))
            _check_size(sum(self.uses[t] * min(self.uses[t], self.room(t)) for t in chosen))
            spend(_STEPS_A_CHOICE * 5 * self.uses.total())
        self._seen: Counter[Token] = Counter()
        #: The variables of each word of each positive example.
        self.words = {
            s.line: [self._use(token, s.line, at) for at, token in enumerate(s.tokens)]
            for s in self.positives
        }

    def only(self, lines: Collection[int]) -> Self:
        return type(self)(self.variables, lines, self.merging, self.partition)

    def _use(self, token: Token, line: int, at: int) -> range:
        slots = self._slots[token]
        known, room = len(self.variables.known.get(token, ())), self.room(token)
        if not slots[0] or known + room == 1:
            return slots[0]
        if self.partition is not None:
            while len(slots) <= self.partition[line][at]:
                self._slot(token)
            return slots[self.partition[line][at]]
        self._seen[token] += 1
        if not known and self._seen[token] == 1:
            return slots[0]
        if not (known or self.merging or self.uses[token] > room):
            return self._slot(token)
        # A use opens at most one slot, which spares the engines most of their permutations.
        if len(slots) < known + room:
            self._slot(token, conditions=False)
        use = self._variables(token)
        self._conditions += self.conditions(token, use)
        self._conditions.append(either(zip(use, slot, strict=True) for slot in slots))
        return use

    def choices(self, sentence: Sentence) -> list[Sequence[Sequence[int]]]:
        if sentence.negative:
            return super().choices(sentence)
        return [[own] for own in self.words[sentence.line]]

    def categories(self, solution: Mapping[int, int]) -> Categories:
        """The categories that the uses have in a solution, after the known or assumed ones."""
        found = {token: dict.fromkeys(self.known_values(token)) for token in self.entries}
        assumed = [
            (t, own) for t, own in self.entries.items() if t in self.variables.assumed_tokens
        ]
        used = (zip(s.tokens, self.words[s.line], strict=True) for s in self.positives)
        for pairs in assumed, *used:
            for token, own in pairs:
                found[token][tuple([solution.get(x, x) for x in own])] = None
        return {token: list(some) for token, some in found.items()}


class SetProblem(_Slotted):
    """The problem of assignments: a token has a set of categories, and a use takes any of them.

    The slots of a token are in increasing order, and then repeat the last, so that each set is
    just one assignment of their variables. A token has no more slots than uses.
    """

    def __init__(self, variables: SlashVariables, lines: Collection[int] | None = None) -> None:
        super().__init__(variables, lines)
        if self.setting.extend or (self.setting.categories and self.has_named_terms):
            raise InputError(
                "assignments of slashes do not describe grammars with `extend`, or with listed "
                "basic categories of a function type; ask for hypotheses instead"
            )
        sizes = {
            token: min(self.room(token), uses, len(self.slashes) ** len(self.entries[token]))
            for token, uses in self.uses.items()
        }
        _check_size(sum(self.uses[token] * size * size for token, size in sizes.items()))
        for token, size in sizes.items():
            if size > 1:
                slots = [self.entries[token], *(self._slot(token) for _ in range(size - 1))]
                self._conditions += _increasing(slots)

    def categories(self, solution: Mapping[int, int]) -> Categories:
        """The set of each token in an assignment."""
        return {
            token: list(dict.fromkeys(_values(slot, solution) for slot in slots))
            for token, slots in self._slots.items()
        }


def _values(slot: range, solution: Mapping[int, int]) -> Values:
    return tuple([solution.get(x, x) for x in slot])


def _increasing(slots: Sequence[range]) -> Iterator[Constraint]:
    """Each slot comes before the next in the dictionary, or else all from it on are equal."""
    for number, (one, other) in enumerate(pairwise(slots)):
        pairs = list(zip(one, other, strict=True))
        options: list[list[Equation]] = [
            [*pairs[:at], (x, FORWARD), (y, BACKWARD)] for at, (x, y) in enumerate(pairs)
        ]
        following = slots[min(number + 2, len(slots) - 1)]
        yield either([*options, [*pairs, *zip(other, following, strict=True)]])


def _check_size(choices: int) -> None:
    """Refuse a problem that is too large, or too large for a budget, before it is built."""
    if choices > limits.CHOICES_OF_CATEGORIES:
        raise Unknown(
            f"the words would have over {limits.CHOICES_OF_CATEGORIES:,} choices of a category "
            "in all; give a smaller `k`"
        )
    spend(_STEPS_A_CHOICE * choices)
