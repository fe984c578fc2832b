"""The pre-treatment of section 4.2, and the forest of equations that a typed sentence gives.

Variables stand before the parts of a type in the order in which the type is written, so the
variables of any part are consecutive: a part is known by its type and its first variable.
"""

from collections.abc import Collection
from functools import cache

from gramarye.base.budget import spend
from gramarye.encodings.typed.equations import BACKWARD, FORWARD
from gramarye.encodings.typed.forest import NO_PARSE, Constraint, Way, compact
from gramarye.grammar import chart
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
        self.constraint = cache(self._constraint)

    def _size(self, type_: Type) -> int:
        """How many variables a type has."""
        if isinstance(type_, Function):
            return 1 + self.size(type_.argument) + self.size(type_.result)
        return int(type_ in self.contested)

    def _constraint(self, types: tuple[Type, ...]) -> Constraint:
        """What a sentence with these types demands of its variables, numbered from 0."""
        leaves = []
        total = 0
        for type_ in types:
            leaves.append({type_: chart.Packed(type_, [], total)})
            total += self.size(type_)
        root = chart.over_sentence(leaves, chart.packing(), self.only).get(TRUTH)
        if root is None:
            return Constraint(NO_PARSE, ())
        nodes: list[list[Way]] = []
        # For each item of the chart: where in the sentence its type may come from, as the
        # first variable of that part of a word's type, with the node of those derivations.
        origins: dict[chart.Packed, dict[int, tuple[int, ...]]] = {}
        for packed in chart.bottom_up(root):
            if packed.steps:
                origins[packed] = {}
                for first, ways in self._ways(packed, origins).items():
                    origins[packed][first] = (len(nodes),)
                    nodes.append(ways)
            else:
                origins[packed] = {packed.label: ()}
        if TRUTH in self.contested:
            nodes.append([(((x, self.axiom),), uses) for x, uses in origins[root].items()])
        else:
            nodes.append([((), uses) for uses in origins[root].values()])
        return compact(nodes, range(total))

    def _ways(
        self, packed: chart.Packed, origins: dict[chart.Packed, dict[int, tuple[int, ...]]]
    ) -> dict[int, list[Way]]:
        """The ways to build an item of the chart, by the first variable of what they give."""
        spend(10 * len(packed.steps))
        ways: dict[int, list[Way]] = {}
        has_variables = self.size(packed.item) > 0
        for rule, left, right in packed.steps:
            head, argument, slash = (
                (left, right, FORWARD) if rule == "FA" else (right, left, BACKWARD)
            )
            size = self.size(argument.item)
            for x, head_uses in origins[head].items():
                into = ways.setdefault(x + 1 + size if has_variables else 0, [])
                for y, argument_uses in origins[argument].items():
                    matched = zip(range(x + 1, x + 1 + size), range(y, y + size), strict=True)
                    into.append((((x, slash), *matched), head_uses + argument_uses))
        return ways
