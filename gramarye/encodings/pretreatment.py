"""The pre-treatment of section 4.2, and the forest of equations that a typed sentence gives.

Variables stand before the parts of a type in the order in which the type is written, so the
variables of any part are consecutive: a part is known by its type and its first variable.
"""

from collections.abc import Collection
from functools import cache

from gramarye.base.deadline import time_left
from gramarye.encodings.equations import BACKWARD, FORWARD
from gramarye.encodings.forest import NO_PARSE, Constraint, Way, compact
from gramarye.grammar import chart
from gramarye.grammar.sentence import Rule
from gramarye.grammar.types import TRUTH, Function, Type


class Pretreatment:
    """Where types have variables, and what sentences demand of them.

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
        # For each item of the chart: the first variable of each of its readings, and their node.
        readings: dict[chart.Packed, dict[int, tuple[int, ...]]] = {}
        for packed in chart.bottom_up(root):
            if packed.steps:
                readings[packed] = {}
                for first, ways in self._ways(packed, readings).items():
                    readings[packed][first] = (len(nodes),)
                    nodes.append(ways)
            else:
                readings[packed] = {packed.label: ()}
        named = self.size(TRUTH)
        nodes.append([(((x, self.axiom),) * named, uses) for x, uses in readings[root].items()])
        return compact(nodes, range(total))

    def _ways(
        self, packed: chart.Packed, readings: dict[chart.Packed, dict[int, tuple[int, ...]]]
    ) -> dict[int, list[Way]]:
        time_left()
        ways: dict[int, list[Way]] = {}
        has_variables = self.size(packed.item) > 0
        for rule, left, right in packed.steps:
            head, argument, slash = (
                (left, right, FORWARD) if rule == "FA" else (right, left, BACKWARD)
            )
            size = self.size(argument.item)
            for x, head_uses in readings[head].items():
                into = ways.setdefault(x + 1 + size if has_variables else 0, [])
                for y, argument_uses in readings[argument].items():
                    matched = zip(range(x + 1, x + 1 + size), range(y, y + size), strict=True)
                    into.append((((x, slash), *matched), head_uses + argument_uses))
        return ways
