"""GRAEL-2's noisy channel, which adds, deletes and replaces nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from gramarye.treebank.binarisation import PHRASE, TAG, Binarisation, Symbol
from gramarye.treebank.rules import Numbering
from gramarye.treebank.trees import Tree

#: A label, and whether it is a tag.
Child = tuple[str, bool]

_EDGE: Child = ("", False)
#: Mutations drawn for one constituent, of which one is chosen by how natural it sounds.
_DRAWS = 6


class Production(NamedTuple):
    """A phrase's label and its children's, with the ancestors that the grammar tells apart."""

    label: str
    children: tuple[Child, ...]
    ancestors: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.label} -> {' '.join(label for label, _ in self.children)}"

    @classmethod
    def restored(cls, parts: Any) -> "Production":
        """The production that a checkpoint holds."""
        return cls(parts[0], tuple((label, tag) for label, tag in parts[1]), tuple(parts[2]))

    def rules(self, binarisation: Binarisation, numbering: Numbering) -> list[int]:
        """Its binary rules, which get numbers if they have none."""
        parent = Symbol(PHRASE, self.label, self.ancestors)
        below = binarisation.below(parent)
        symbols = (Symbol(TAG, a) if tag else Symbol(PHRASE, a, below) for a, tag in self.children)
        parts = [numbering.symbol(symbol) for symbol in symbols]
        inner, rules = parts[0 if binarisation.leftward else -1], []
        if len(parts) == 1:
            return [numbering.rule((numbering.symbol(parent), inner, -1, ()))]
        for symbol, at in binarisation.factor(parent, [label for label, _ in self.children]):
            left, right = (inner, parts[at]) if binarisation.leftward else (parts[at], inner)
            inner = numbering.symbol(symbol)
            rules.append(numbering.rule((inner, left, right, ())))
        return rules


def productions(tree: Tree, binarisation: Binarisation | None = None) -> list[Production]:
    """The rule of each bracket."""
    children = tree.children()
    symbols = (binarisation or Binarisation()).symbols(tree, children)
    return [
        Production(symbol.label, tuple([(tree.label(c), c < 0) for c in own]), symbol.ancestors)
        for symbol, own in zip(symbols[:-1], children, strict=False)
    ]


def plain_rules(trees: Iterable[Tree]) -> set[Production]:
    """The rules of some trees, without ancestors."""
    return {production for tree in trees for production in productions(tree)}


class Channel:
    """Mishears rules. A listener tends to hear children in an order that it has heard before."""

    def __init__(self, trees: Sequence[Tree], binarisation: Binarisation) -> None:
        self.binarisation = binarisation
        follows: dict[tuple[str, Child], Counter[Child]] = defaultdict(Counter)
        for label, children, _ in sorted(plain_rules(trees)):
            for before, after in zip((_EDGE, *children), (*children, _EDGE), strict=True):
                follows[label, before][after] += 1
        self._follows = {
            key: {child: count / seen.total() for child, count in seen.items()}
            for key, seen in follows.items()
        }

    def mutated(self, production: Production, random: Random) -> Production | None:
        """The rule with one child added, deleted or replaced, if a draw gives one that could be."""
        label, row = production.label, (_EDGE, *production.children, _EDGE)
        found, odds = [], []
        for _ in range(_DRAWS):
            at, (removed, added) = (
                random.randrange(1, len(row)),
                random.choice(((0, 1), (1, 0), (1, 1))),
            )
            if at + removed == len(row):
                continue
            after = self._follows[label, row[at - 1]]
            new = random.choices(list(after), list(after.values()), k=added)
            children = (*row[1:at], *new, *row[at + removed : -1])
            chance = self._follows.get((label, (row[at - 1], *new)[-1]), {}).get(row[at + removed])
            if (
                chance
                and _EDGE not in new
                and children not in ((), production.children, ((label, False),))
            ):
                found.append(production._replace(children=children))
                odds.append(chance)
        return random.choices(found, odds)[0] if found else None

    def heard(
        self, rate: float, random: Random, tree: Tree, brackets: range
    ) -> dict[int, Production]:
        """What the listener takes some of the brackets' rules for."""
        chosen = [at for at in brackets if at >= 0 and random.random() < rate]
        said = productions(tree, self.binarisation) if chosen else []
        return {at: heard for at in chosen if (heard := self.mutated(said[at], random))}
