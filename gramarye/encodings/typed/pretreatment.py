"""The pre-treatment of section 4.2, and the forest of equations that a typed sentence gives.

Variables stand before the parts of a type in the order in which the type is written, so the
variables of any part are consecutive: a part is known by its type and its first variable.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import chain, repeat

from gramarye.base.budget import spend
from gramarye.encodings.typed.equations import SLASHES, Values
from gramarye.encodings.typed.forest import NO_PARSE, Constraint, Way, compact
from gramarye.encodings.typed.skeleton import Phrase, Skeleton, skeleton
from gramarye.grammar.sentence import Rule
from gramarye.grammar.types import TRUTH, Function, Type


class Pretreatment:
    """The variables that the pre-treatment gives to types, and what sentences demand of them.

    Every function has a slash variable. A basic type in ``contested`` has a variable too, for its
    name, because a known lexicon has several basic categories of that type; ``axiom`` is then the
    constant for ``S``.
    """

    def __init__(self, only: Rule | None, contested: Collection[Type], axiom: int) -> None:
        self.only = only
        self.contested = contested
        self.axiom = axiom
        self.size = cache(self._size)
        self.parts = cache(self._parts)
        self.skeleton = cache(partial(skeleton, only=only))
        self.constraint = cache(self._constraint)

    def _size(self, type_: Type) -> int:
        """How many variables a type has."""
        if isinstance(type_, Function):
            return 1 + self.size(type_.argument) + self.size(type_.result)
        return int(type_ in self.contested)

    def sides(self, type_: Function, category: Values) -> tuple[Values, Values]:
        """The argument and the result of a category that has a slash."""
        end = 1 + self.size(type_.argument)
        return category[1:end], category[end:]

    def _parts(self, type_: Type, category: Values) -> dict[Type, dict[Values, None]]:
        """A category and its subcategories, by their types."""
        found: dict[Type, dict[Values, None]] = {}
        parts = [(type_, category)]
        for part_type, part in parts:
            found.setdefault(part_type, {})[part] = None
            if isinstance(part_type, Function) and part[0] in SLASHES:
                types = part_type.argument, part_type.result
                parts += zip(types, self.sides(part_type, part), strict=True)
        return found

    def over(self, types: tuple[Type, ...], words: Iterable[Iterable[int]]) -> Constraint:
        """What a sentence with these types demands, given the variables of each word."""
        variables = list(chain.from_iterable(words))
        forest, positions, _ = self.constraint(types)
        return Constraint(forest, tuple([variables[at] for at in positions]))

    def among(
        self, types: tuple[Type, ...], choices: Mapping[int, Sequence[Sequence[int]]]
    ) -> Constraint:
        """The same, where the word at each position has several categories to choose from."""
        copies = tuple([len(choices.get(at, ())) or 1 for at in range(len(types))])
        variables = [x for slots in choices.values() for slot in slots for x in slot]
        forest, positions, _ = self.constraint(types, copies)
        return Constraint(forest, tuple([variables[at] for at in positions]))

    def _constraint(self, types: tuple[Type, ...], copies: tuple[int, ...] = ()) -> Constraint:
        """What a sentence with these types demands of its variables, numbered from 0.

        With ``copies``, each word has so many sets of variables, and a parse uses any one.
        """
        phrases = self.skeleton(types)
        if not phrases:
            return Constraint(NO_PARSE, ())
        firsts = []
        total = 0
        for type_, times in zip(types, copies or repeat(1), strict=False):
            size = self.size(type_)
            firsts.append([total + size * copy for copy in range(times)])
            total += size * times
        nodes: list[list[Way]] = []
        # For each phrase: where in the sentence its type may come from, as the first variable of
        # that part of a word's type, with the node of those derivations.
        origins: list[dict[int, tuple[int, ...]]] = []
        for phrase in phrases:
            if phrase.position is not None:
                origins.append(dict.fromkeys(firsts[phrase.position], ()))
                continue
            built = self._ways(phrase, phrases, origins)
            origins.append({first: (len(nodes) + n,) for n, first in enumerate(built)})
            nodes += built.values()
        if TRUTH in self.contested:
            nodes.append([(((x, self.axiom),), uses) for x, uses in origins[-1].items()])
        else:
            nodes.append([((), uses) for uses in origins[-1].values()])
        return compact(nodes, range(total))

    def _ways(
        self, phrase: Phrase, phrases: Skeleton, origins: list[dict[int, tuple[int, ...]]]
    ) -> dict[int, list[Way]]:
        """The ways to build a phrase, by the first variable of what they give."""
        ways: dict[int, list[Way]] = {}
        has_variables = self.size(phrase.type) > 0
        for slash, functor, argument in phrase.steps:
            spend(10 * len(origins[functor]) * len(origins[argument]))
            size = self.size(phrases[argument].type)
            for x, functor_uses in origins[functor].items():
                into = ways.setdefault(x + 1 + size if has_variables else 0, [])
                for y, argument_uses in origins[argument].items():
                    matched = zip(range(x + 1, x + 1 + size), range(y, y + size), strict=True)
                    into.append((((x, slash), *matched), functor_uses + argument_uses))
        return ways
