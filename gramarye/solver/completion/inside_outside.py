"""The inside-outside algorithm (Baker 1979) and Viterbi parsing for AB grammars, on arrays.

Categories are numbers. Each token has some options, which are categories with a score, and a
derivation weighs the exponential of its words' scores. For each edge of a sentence's forest:

    inside[parent] += inside[left] * inside[right]
    share(edge)     = share[parent] * inside[left] * inside[right] / inside[parent]

These functions are plain Python that numba can compile. Small jobs run them as they are.
"""

from math import exp, inf, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
#: An application: the items of its result, its functor and its argument.
_Edge = tuple[int, int, int]

BASIC, FORWARD, BACKWARD = 0, 1, 2
#: What a sentence has in place of its log-probability if its forest is past the limit of edges.
TOO_LARGE = inf


class CategoryTable(NamedTuple):
    """The slash, argument and result of each category. Number 0 is the axiom."""

    slash: Ints
    argument: Ints
    result: Ints


class Lattice(NamedTuple):
    """Sentences whose tokens each have some options."""

    #: Where each sentence's tokens start, and each token's options, with the ends appended.
    sentence_starts: Ints
    token_starts: Ints
    #: The category and the score of each option.
    categories: Ints
    scores: Floats
    #: For each token, the start, end and slash of the application that splits before it, if the
    #: sentence has a given structure, and else zeros.
    given: Ints


class Posteriors(NamedTuple):
    """What parsing finds. Every array is filled in place."""

    #: The log-probability of each sentence, which is minus infinity if it has no derivation.
    sentences: Floats
    #: The probability that each option is the one used.
    shares: Floats
    #: Whether each option is used in the likeliest derivation.
    chosen: Flags


class _Forest(NamedTuple):
    """The items of one sentence, its options first, and the edges that build the others."""

    categories: list[int]
    edges: list[_Edge]
    #: Each category's item among the arguments at hand, and in the cell being filled, or -1.
    arguments: list[int]
    results: list[int]


def parse_sentences(
    table: CategoryTable, lattice: Lattice, numbers: Ints, most_edges: int, found: Posteriors
) -> None:
    """Parse the sentences with these numbers."""
    arguments, results = [-1] * len(table.slash), [-1] * len(table.slash)
    for number in numbers:
        first, last = lattice.sentence_starts[number], lattice.sentence_starts[number + 1]
        start, end = lattice.token_starts[first], lattice.token_starts[last]
        options = [int(category) for category in lattice.categories[start:end]]
        forest = _Forest(options, [(0, 0, 0) for _ in range(0)], arguments, results)
        root = _fill(forest, table, lattice, first, last, most_edges)
        if root < 0:
            found.sentences[number] = TOO_LARGE if len(forest.edges) > most_edges else -inf
            continue
        edges = _useful(forest, root)
        inside, best_edges = _inside(edges, len(forest.categories), lattice.scores[start:end])
        found.sentences[number] = inside[root]
        _outside(edges, root, inside, found.shares[start:end])
        _mark_best(edges, root, best_edges, found.chosen[start:end])


def _fill(
    forest: _Forest, table: CategoryTable, lattice: Lattice, first: int, last: int, most_edges: int
) -> int:
    """Build a forest by CYK. Gives the item of the axiom over the whole sentence, or else -1."""
    size, offset = int(last - first), lattice.token_starts[first]
    # The items from word i up to word j are those from starts[i * size + j - 1] up to its end.
    starts, ends = [0] * (size * size), [0] * (size * size)
    for at in range(size):
        starts[at * size + at] = int(lattice.token_starts[first + at] - offset)
        ends[at * size + at] = int(lattice.token_starts[first + at + 1] - offset)
    for width in range(2, size + 1):
        for i in range(size - width + 1):
            j = i + width
            cell = i * size + j - 1
            starts[cell] = len(forest.categories)
            for k in range(i + 1, j):
                one, other = i * size + k - 1, k * size + j - 1
                if starts[one] == ends[one] or starts[other] == ends[other]:
                    continue
                left, right = (starts[one], ends[one]), (starts[other], ends[other])
                if _is_allowed(lattice.given, first + k, i, j, FORWARD):
                    _apply(forest, table, left, right, FORWARD)
                if _is_allowed(lattice.given, first + k, i, j, BACKWARD):
                    _apply(forest, table, right, left, BACKWARD)
            ends[cell] = len(forest.categories)
            for item in range(starts[cell], ends[cell]):
                forest.results[forest.categories[item]] = -1
            if len(forest.edges) > most_edges:
                return -1
    for item in range(starts[size - 1], ends[size - 1]):
        if forest.categories[item] == 0:
            return item
    return -1


def _is_allowed(given: Ints, token: int, start: int, end: int, slash: int) -> bool:
    """Whether an application that splits before a token keeps to the given structure."""
    if given[token, 2] == BASIC:
        return True
    return bool(given[token, 0] == start and given[token, 1] == end and given[token, 2] == slash)


def _apply(
    forest: _Forest,
    table: CategoryTable,
    functors: tuple[int, int],
    arguments: tuple[int, int],
    slash: int,
) -> None:
    """Apply the items of one cell to those of the next, by one rule."""
    categories, edges, at_hand, results = forest
    slashes, wanted, gives = table
    for item in range(arguments[0], arguments[1]):
        at_hand[categories[item]] = item
    for head in range(functors[0], functors[1]):
        functor = categories[head]
        if slashes[functor] == slash and at_hand[wanted[functor]] >= 0:
            result = int(gives[functor])
            if results[result] < 0:
                results[result] = len(categories)
                categories.append(result)
            edges.append((results[result], head, at_hand[wanted[functor]]))
    for item in range(arguments[0], arguments[1]):
        at_hand[categories[item]] = -1


def _useful(forest: _Forest, root: int) -> list[_Edge]:
    """The edges that some derivation of the root has, each after those below it."""
    needed = [False] * len(forest.categories)
    needed[root] = True
    for number in range(len(forest.edges) - 1, -1, -1):
        parent, functor, argument = forest.edges[number]
        if needed[parent]:
            needed[functor] = needed[argument] = True
    return [edge for edge in forest.edges if needed[edge[0]]]


def _inside(edges: list[_Edge], items: int, scores: Floats) -> tuple[list[float], list[int]]:
    """The logarithm of each item's total weight, and the top edge of its best derivation."""
    inside = [-inf] * items
    for option, score in enumerate(scores):
        inside[option] = float(score)
    best, best_edges = inside.copy(), [-1] * items
    for number, (parent, functor, argument) in enumerate(edges):
        weight = inside[functor] + inside[argument]
        high, low = max(weight, inside[parent]), min(weight, inside[parent])
        inside[parent] = high if low == -inf else high + log1p(exp(low - high))
        weight = best[functor] + best[argument]
        if weight > best[parent] + 1e-9:
            best[parent], best_edges[parent] = weight, number
    return inside, best_edges


def _outside(edges: list[_Edge], root: int, inside: list[float], options: Floats) -> None:
    """Hand the root's share down the edges, and note what reaches each option."""
    shares = [0.0] * len(inside)
    shares[root] = 1.0
    for number in range(len(edges) - 1, -1, -1):
        parent, functor, argument = edges[number]
        share = shares[parent] * exp(inside[functor] + inside[argument] - inside[parent])
        shares[functor] += share
        shares[argument] += share
    for option in range(len(options)):
        options[option] = shares[option]


def _mark_best(edges: list[_Edge], root: int, best_edges: list[int], chosen: Flags) -> None:
    """Mark the options of the likeliest derivation."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if best_edges[item] < 0:
            chosen[item] = True
        else:
            waiting.append(edges[best_edges[item]][1])
            waiting.append(edges[best_edges[item]][2])


#: What :func:`parse_sentences` calls, for the compiler.
STEPS = (_fill, _is_allowed, _apply, _useful, _inside, _outside, _mark_best)
