"""A sentence's parses in order of probability."""

import heapq
import math
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from gramarye.base.deadline import time_left
from gramarye.treebank.kernels.arrays import WORD, Array
from gramarye.treebank.pcfg import outside
from gramarye.treebank.pcfg.cky import CkyChart


def derivations(filled: CkyChart, arguments: tuple[Any, ...]) -> Iterator[tuple[Array, float]]:
    """Each derivation in a chart of best parses, with its log probability, best first.

    The chart says exactly what each choice of an edge loses against the best. So a derivation is
    a run of choices, finished by best edges, and each choice queues the next best in its place.
    """
    index, root = arguments[0], (0, 0, len(filled.shift) - 1)
    if not (top := outside.value(filled, *root)):
        return
    room, ticket = outside.scratch(filled, index, arguments[3]), count()

    @cache
    def edges(item: tuple[int, int, int]) -> list[tuple[float, int, int]]:
        found = outside.incoming(filled, *arguments, item, room).tolist()  # type: ignore[call-arg]
        found.sort(key=lambda edge: -edge[2])
        return [(math.log(found[0][2]) - math.log(v), int(rule), int(k)) for rule, k, v in found]

    # The items that wait and the nodes that are made are linked lists, which the queue shares.
    queue: list[tuple[float, int, int, Any, Any]] = [(0.0, next(ticket), 0, (root, None), None)]
    while queue and time_left():
        loss, _, rank, waiting, made = heapq.heappop(queue)
        while waiting:
            (_, i, j), rest = waiting
            choices, rule = edges(waiting[0]), WORD
            if rank + 1 < len(choices):
                worse = loss + choices[rank + 1][0] - choices[rank][0]
                heapq.heappush(queue, (worse, next(ticket), rank + 1, waiting, made))
            if choices:
                _, rule, k = choices[rank]
                _, left, right = index.rules[rule].tolist()
                rest = (left, i, k), (((right, k, j), rest) if k < j else rest)
            made, waiting, rank = ((rule, *waiting[0]), made), rest, 0
        nodes = []
        while made:
            node, made = made
            nodes.append(node)
        yield np.array(nodes[::-1]), math.log(top) + filled.shift[-1].item() - loss
