"""What the tests of plain and of typed learning against brute force have in common.

``GRAMARYE_TEST_SCALE=100 pytest tests/solver`` tries 100 times as many examples.
"""

import math
import os
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import settings
from hypothesis import strategies as st

import gramarye

#: Seconds for each question. Each needs a tiny part of that, so one that uses them up never ends.
TIMEOUT = 30

directions = st.sampled_from([None, None, None, None, "forward", "backward"])
seeds = st.integers(0, 5)


def scaled(examples):
    """The settings of a test that tries so many examples, times ``GRAMARYE_TEST_SCALE``."""
    scale = float(os.environ.get("GRAMARYE_TEST_SCALE", 1))
    return settings(max_examples=math.ceil(examples * scale))


def mostly(usual, rare):
    """The first strategy two times in three, and else the second."""
    return st.sampled_from([usual, usual, rare]).flatmap(lambda strategy: strategy)


def rarely(options):
    """Mostly none of these options, so that a case has only a few kinds at once."""
    return mostly(st.just(()), options)


def once_each(items):
    """The set of these items, of which no two may be equal."""
    items = list(items)
    assert len(items) == len(set(items))
    return set(items)


def best_of(space):
    """The hypothesis of one round of ``best``."""
    return space.best(rounds=1).hypothesis


def check_no_grammar(space):
    """Questions that need a grammar must say that there is none."""
    for question in space.hypothesis, space.constraints, space.forced:
        with pytest.raises(gramarye.Inconsistent):
            question()


def check_conflict(space, oracle):
    """The conflict must have no grammar, and have one without any of its lines."""
    conflict = once_each(space.conflict())
    others = [line for line in range(1, len(oracle.corpus) + 1) if line not in conflict]
    assert not replace(oracle, dropped=tuple(others)).hypotheses
    for line in conflict:
        assert replace(oracle, dropped=(*others, line)).hypotheses
    assert space.explain().cause


def check_drop(space, oracle):
    """No fewer lines may do than those dropped. Gives the oracle of the rest, if there is one."""
    lines = range(1, len(oracle.corpus) + 1)
    subsets = (dropped for size in range(len(lines) + 1) for dropped in combinations(lines, size))
    least = next((each for each in subsets if replace(oracle, dropped=each).hypotheses), None)
    if least is None:
        with pytest.raises(gramarye.Inconsistent):
            space.drop()
        return None
    rest = replace(oracle, dropped=tuple(space.drop()))
    assert rest.hypotheses
    assert len(rest.dropped) == len(least)
    return rest
