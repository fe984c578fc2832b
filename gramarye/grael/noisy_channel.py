"""GRAEL-2's mutation (De Pauw 2003, section 5): a channel that adds, deletes and replaces nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from gramarye.treebank.binarisation import PHRASE, TAG, Binarisation, Symbol
from gramarye.treebank.pcfg.rules import RuleTableBuilder
from gramarye.treebank.trees import Tree

#: A label, and whether it is a tag.
Child = tuple[str, bool]

#: What stands before a phrase's first child and after its last.
_EDGE: Child = ("", False)
#: Mutations drawn for one constituent, of which one is chosen by how natural it sounds.
_DRAWS = 6
#: The children that a mutation removes and adds: an addition, a deletion and a replacement.
_EDITS = ((0, 1), (1, 0), (1, 1))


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

    def rules(self, binarisation: Binarisation, builder: RuleTableBuilder) -> list[int]:
        """Its binary rules, which get numbers if they have none."""
        parent = Symbol(PHRASE, self.label, self.ancestors)
        below = binarisation.below(parent)
        symbols = (Symbol(TAG, a) if tag else Symbol(PHRASE, a, below) for a, tag in self.children)
        parts = [builder.symbol(symbol) for symbol in symbols]
        inner, rules = parts[0 if binarisation.leftward else -1], []
        if len(parts) == 1:
            return [builder.rule((builder.symbol(parent), inner, -1, ()))]
        for symbol, at in binarisation.factor(parent, [label for label, _ in self.children]):
            left, right = (inner, parts[at]) if binarisation.leftward else (parts[at], inner)
            inner = builder.symbol(symbol)
            rules.append(builder.rule((inner, left, right, ())))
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


class NoisyChannel:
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
        draws = [self._drawn(production, random) for _ in range(_DRAWS)]
        possible = [draw for draw in draws if draw is not None]
        if not possible:
            return None
        return random.choices([rule for rule, _ in possible], [odds for _, odds in possible])[0]

    def _drawn(self, production: Production, random: Random) -> tuple[Production, float] | None:
        """One random edit, with the chance that the child after it follows what it leaves."""
        label, row = production.label, (_EDGE, *production.children, _EDGE)
        at = random.randrange(1, len(row))
        removed, added = random.choice(_EDITS)
        if at + removed == len(row):
            return None
        followers = self._follows[label, row[at - 1]]
        new = random.choices(list(followers), list(followers.values()), k=added)
        before, after = (*row[:at], *new), row[at + removed :]
        children = (*before, *after)[1:-1]
        cycle = ((label, False),)
        if _EDGE in new or children in ((), production.children, cycle):
            return None
        chance = self._follows.get((label, before[-1]), {}).get(after[0])
        return (production._replace(children=children), chance) if chance else None

    def heard(
        self, rate: float, random: Random, tree: Tree, brackets: range
    ) -> dict[int, Production]:
        """What the listener takes some of the brackets' rules for. The root is never misheard."""
        chosen = [at for at in brackets if at >= 0 and random.random() < rate]
        said = productions(tree, self.binarisation) if chosen else []
        heard = {at: self.mutated(said[at], random) for at in chosen}
        return {at: rule for at, rule in heard.items() if rule is not None}
