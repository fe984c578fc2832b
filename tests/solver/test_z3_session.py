"""Z3 reports a timeout and Ctrl-C alike as unknown; neither may pass for an answer."""

import os
import signal
import sys
import threading
from itertools import combinations

import pytest

from gramarye import Unknown
from gramarye.base.budget import within_budget
from gramarye.base.deadline import time_limit
from gramarye.encodings.smtlib import asserted, declared, disjunction
from gramarye.solver.z3_session import Session


@pytest.fixture
def pigeons():
    rows = [[f"p{pigeon}.{hole}" for hole in range(17)] for pigeon in range(18)]
    apart = [f"(not (and {a} {b}))" for c in zip(*rows, strict=True) for a, b in combinations(c, 2)]
    names = [name for row in rows for name in row]
    return Session("QF_UF", script=declared(names) + asserted([*map(disjunction, rows), *apart]))


def test_a_timeout_raises_unknown(pigeons):
    with pytest.raises(Unknown, match="time limit"), time_limit(0.2):
        pigeons.check()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stays_an_interrupt(pigeons):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt), time_limit(30):
        pigeons.check()


def test_a_budget_of_steps_ends_a_check_and_is_no_interrupt(pigeons):
    assert within_budget(20_000, pigeons.check) is None
    assert pigeons.check(["p0.0", "p1.0"]) is False
