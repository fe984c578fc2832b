"""One unbiased estimate of the size of a plain space, from a random part of its search tree.

This is stochastic enumeration (Rubinstein 2013), which extends Knuth's (1975) one random path to
a beam. The beam goes through the tree of the depth-first search. Each node has a weight, the number
of paths that it stands for, and the weights of those that are dropped pass to those that are kept.
Several paths may end in one hypothesis, so its weight is divided by the number of its own paths.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeVar

from gramarye.base.budget import spend
from gramarye.grammar.terms import TermList
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.shift_reduce import Configuration, ShiftReduce
from gramarye.solver.rigid.subsumption import Variants, is_admitted, maps_into, subsumes
from gramarye.solver.rigid.successors import Constraint

T = TypeVar("T")
#: How many sentences have had their parses chosen, and the hypothesis of those parses.
Node = tuple[int, TermList]

_FEWEST_LEAVES = 16


class _Sweep(ABC):
    """A breadth-first pass through a part of the search tree, which adds up the paths."""

    def __init__(self, search: DepthFirstSearch) -> None:
        self.search = search
        self.problem = search.problem

    @abstractmethod
    def kept_nodes(self, nodes: dict[Node, float]) -> dict[Node, float]:
        """The nodes to go on with."""

    @abstractmethod
    def kept_configurations(
        self, parser: ShiftReduce, configurations: dict[Configuration, float]
    ) -> dict[Configuration, float]:
        """The same within a sentence that has many parses."""

    def kept_changes(self, constraint: Constraint, changes: list[TermList]) -> list[TermList]:
        """The same for the changes that a sentence with few parses makes."""
        return changes

    def leaves(self) -> dict[TermList, float]:
        """The hypotheses at which the pass ends, with their weights."""
        size = len(self.search.order)
        assert self.problem.start is not None
        nodes: dict[Node, float] = {(0, self.problem.start): 1}
        while (least := min((depth for depth, _ in nodes), default=size)) < size:
            spend(2 * len(nodes))
            for node in [each for each in nodes if each[0] == least]:
                weight = nodes.pop(node)
                for child, paths in self._children(*node):
                    nodes[child] = nodes.get(child, 0) + weight * paths
            nodes = self.kept_nodes(nodes)
        return {hypothesis: weight for (_, hypothesis), weight in nodes.items()}

    def _children(self, depth: int, hypothesis: TermList) -> Iterator[tuple[Node, float]]:
        """The children of a node. Where a sentence has many parses, each parse is a path."""
        search, terms = self.search, hypothesis.terms()
        if search.derived_negative(terms):
            return
        outcomes = search.outcomes(depth, terms)
        if outcomes[-1].derived:
            yield (len(search.order), hypothesis), 1
        elif outcomes[-1].changes == []:
            return
        seen = {hypothesis}
        for at, outcome in enumerate(outcomes, depth):
            constraint = search.order[at]
            if outcome.changes is None:
                parser = search.memory.parser(hypothesis, constraint.sentence)
                found = parser.weighted(partial(self.kept_configurations, parser))
                yield from (((at + 1, h), w) for h, w in found.items() if h != hypothesis)
            elif outcome.changes:
                for change in self.kept_changes(constraint, outcome.changes):
                    child = search.memory.changed(hypothesis, constraint, change)
                    if child not in seen or not outcome.derived:
                        seen.add(child)
                        yield (at + 1, child), 1


class _Generalisations(_Sweep):
    """The part of the tree that leads to one hypothesis, or to those that are more general."""

    def __init__(self, search: DepthFirstSearch, goal: TermList) -> None:
        super().__init__(search)
        self._goal = goal
        self._leads_there = maps_into(self.problem, goal)

    def kept_nodes(self, nodes: dict[Node, float]) -> dict[Node, float]:
        return {node: weight for node, weight in nodes.items() if self._leads_there(node[1])}

    def kept_configurations(
        self, parser: ShiftReduce, configurations: dict[Configuration, float]
    ) -> dict[Configuration, float]:
        pairs = configurations.items()
        return {each: w for each, w in pairs if self._leads_there(parser.slots_of(each))}

    def kept_changes(self, constraint: Constraint, changes: list[TermList]) -> list[TermList]:
        if self.problem.has_sets:
            return changes
        spend(5 + 2 * len(changes))
        own = self._goal.part(constraint.slots)
        return [change for change in changes if change.match(own) is not None]


class _Beam(_Sweep):
    """A random part of the tree, which holds about ``width`` nodes at a time."""

    def __init__(self, search: DepthFirstSearch, width: int, random: Random) -> None:
        super().__init__(search)
        self._width, self._random = width, random
        self._nodes = 1
        #: The logarithm of the factor that has been taken out of all weights, lest they overflow.
        self.scale = 0.0
        #: Whether nothing has been dropped.
        self.is_whole = True

    def kept_nodes(self, nodes: dict[Node, float]) -> dict[Node, float]:
        kept = self.thinned(nodes, self._width)
        self._nodes = len(kept)
        if (most := max(kept.values(), default=0)) < 1e100:
            return kept
        self.scale += math.log(most)
        return {node: weight / most for node, weight in kept.items()}

    def kept_configurations(
        self, parser: ShiftReduce, configurations: dict[Configuration, float]
    ) -> dict[Configuration, float]:
        return self.thinned(configurations, 8 + 2 * self._width // self._nodes)

    def thinned(self, weights: dict[T, float], size: int) -> dict[T, float]:
        """A sample of weighted items."""
        self.is_whole &= len(weights) <= size
        return thinned(weights, size, self._random)


def thinned(weights: dict[T, float], size: int, random: Random) -> dict[T, float]:
    """At most so many items, each with its old weight as the expectation of its new one.

    Heavy items all stay, and the light ones are sampled at even steps of their total weight
    (Fearnhead and Clifford 2003).
    """
    if len(weights) <= size:
        return weights
    spend(len(weights))
    step = _threshold(sorted(weights.values()), size)
    kept, ahead = {}, step * random.random()
    for item, weight in weights.items():
        if weight >= step:
            kept[item] = weight
        elif (ahead := ahead - weight) < 0:
            kept[item] = step
            ahead += step
    return kept


def _threshold(ascending: Sequence[float], size: int) -> float:
    """The t at which the sum of min(1, weight / t) is ``size``, which is below their number."""
    heavy = size - 1
    light = math.fsum(ascending[: len(ascending) - heavy])
    while heavy and ascending[-heavy] < light / (size - heavy):
        light += ascending[-heavy]
        heavy -= 1
    return light / (size - heavy)


class Sampler:
    """Independent estimates of the number of hypotheses of a problem that has some."""

    def __init__(self, search: DepthFirstSearch, seed: int, most_general: bool) -> None:
        self._search, self._problem = search, search.problem
        self._random = Random(seed)
        self._most_general = most_general
        #: For each leaf met so far, the share of a hypothesis that one path to it is.
        self._shares: dict[TermList, float] = {}
        #: The hypotheses that have been met, each once.
        self.met: set[TermList] = set()
        self._variants = Variants(search.problem)
        #: Whether the last estimate dropped nothing, and so is the count.
        self.is_exact = False

    def logarithm(self, width: int) -> float:
        """The logarithm of one estimate. It is minus infinity if the whole beam died."""
        beam = _Beam(self._search, width, self._random)
        leaves = beam.thinned(beam.leaves(), max(_FEWEST_LEAVES, width // 4))
        for leaf in leaves:
            if leaf not in self._shares:
                self._shares[leaf] = self._share(leaf)
        self.is_exact = beam.is_whole
        total = sum(weight * self._shares[leaf] for leaf, weight in leaves.items())
        return beam.scale + math.log(total) if total else -math.inf

    def _share(self, leaf: TermList) -> float:
        problem = self._problem
        if not is_admitted(problem, leaf):
            return 0
        paths = 0.0
        for other, weight in _Generalisations(self._search, leaf).leaves().items():
            if other == leaf:
                paths += weight
            elif not problem.has_sets or subsumes(problem, other, leaf):
                if problem.has_sets and subsumes(problem, leaf, other):
                    paths += weight
                elif self._most_general:
                    return 0
        self.met.add(self._variants.first_of(leaf))
        return 1 / paths
