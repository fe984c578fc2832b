"""Word classes: a guess at which words have one category, from the words beside them.

Words are clustered bottom-up by the class-bigram model of Brown and others (1992), and the number
of classes is chosen by description length.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gramarye.base.budget import spend

Classes = list[list[str]]
_PASSES = 4


def guesses(sentences: Sequence[tuple[str, ...]]) -> list[Classes]:
    """Partitions of the words: the most likely one first, then ones a little finer and coarser."""
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
    numbers = {word: number for number, word in enumerate(words)}
    edge = len(words)
    follows = np.zeros((edge + 1, edge + 1))
    for sentence in sentences:
        path = [edge, *map(numbers.__getitem__, sentence), edge]
        np.add.at(follows, (path[:-1], path[1:]), 1)
    classes = [[number] for number in range(edge)]
    for still in reversed(range(_PASSES)):
        # Neighbours count by their classes of the pass before, which pools the rare ones.
        columns = [*classes, [edge]]
        contexts = np.stack(
            [side[:edge, c].sum(1) for side in (follows, follows.T) for c in columns], 1
        )
        levels = _merges(contexts)
        best = min(range(len(levels)), key=lambda level: _cost(follows, levels[level]))
        classes = levels[max(0, best - still)]
    near = [best + step for step in (0, -1, -2, -4, -8, 1, 2) if 0 < best + step < len(levels)]
    return [[[words[number] for number in members] for members in levels[level]] for level in near]


def _entropy(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The nats that it takes to code each row's events by their own frequencies."""
    totals = counts.sum(-1)
    nats: NDArray[np.float64] = totals * np.log(np.maximum(totals, 1))
    nats -= (counts * np.log(np.maximum(counts, 1))).sum(-1)
    return nats


def _merges(contexts: NDArray[np.float64]) -> list[list[list[int]]]:
    """From one class for each word to one in all, always joining the two that are most alike."""
    members = {row: [row] for row in range(len(contexts))}
    own = _entropy(contexts)
    losses = np.stack([_entropy(contexts + row) - own for row in contexts]) - own[:, None]
    np.fill_diagonal(losses, np.inf)
    levels = [list(members.values())]
    while len(members) > 1:
        spend(30 + contexts.size // 200)
        kept, gone = sorted(divmod(int(losses.argmin()), len(contexts)))
        members[kept] = members[kept] + members.pop(gone)
        contexts[kept] += contexts[gone]
        own[kept] = _entropy(contexts[[kept]])[0]
        others = [row for row in members if row != kept]
        losses[gone, :] = losses[:, gone] = np.inf
        joined = _entropy(contexts[others] + contexts[kept]) - own[others] - own[kept]
        losses[kept, others] = losses[others, kept] = joined
        levels.append(list(members.values()))
    return levels


def _cost(follows: NDArray[np.float64], classes: list[list[int]]) -> float:
    """The nats for the corpus under a model of pairs of classes, and for that model itself."""
    columns = [*classes, [len(follows) - 1]]
    starts = np.cumsum([0, *map(len, columns[:-1])])
    order = np.concatenate(columns)
    pairs = np.add.reduceat(np.add.reduceat(follows[np.ix_(order, order)], starts), starts, 1)
    uses = pairs.sum(1)
    spelling = (uses * np.log(np.maximum(uses, 1))).sum()
    return float(
        _entropy(pairs).sum() + spelling + np.log(pairs.sum()) / 2 * np.count_nonzero(pairs)
    )
