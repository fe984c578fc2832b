"""Estimates of the size of a plain space, against counts."""

import math
from random import Random
from statistics import fmean

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import gramarye
from gramarye.solver.rigid import estimation, successors
from gramarye.solver.rigid.depth_first import DepthFirstSearch
from gramarye.solver.rigid.sampling import Sampler, thinned
from tests.oracles.checks import mostly, scaled
from tests.oracles.rigid_cases import learn
from tests.samples import BOTH
from tests.solver.rigid.test_brute_force import bounded_cases, consistent_cases

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
TWELVE = "a b c d e f g h i j k l"


@scaled(40)
@given(mostly(consistent_cases, bounded_cases), st.booleans(), st.sampled_from([1, 200]))
def test_a_beam_that_drops_nothing_gives_the_count(oracle, most_general, few):
    assume(oracle.hypotheses)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(successors, "FEW", few)
        sampler = Sampler(DepthFirstSearch(learn(oracle).problem), 0, most_general)
        size = math.exp(sampler.logarithm(10**6))
    wanted = len(oracle.most_general if most_general else oracle.hypotheses)
    assert sampler.is_exact and size == pytest.approx(wanted) and len(sampler.met) == wanted


def test_thinning_keeps_the_expected_weight_of_each_item():
    weights, random = dict(enumerate([1, 50, 2, 1, 7, 3, 20])), Random(0)
    samples = [thinned(weights, 4, random) for _ in range(4000)]
    assert {len(sample) for sample in samples} == {4}
    means = [fmean(sample.get(item, 0) for sample in samples) for item in weights]
    assert means == pytest.approx(list(weights.values()), rel=0.12)


@pytest.mark.parametrize(
    ("corpus", "count"),
    [([TWELVE[:15]], 429 * 2**7), (["a b c d", "f b g", "h i d", "j k l"], None)],
)
def test_the_interval_holds_the_count(corpus, count):
    space = gramarye.learn(corpus)
    found, count = space.estimate(), count or space.count()
    assert 0 < found.at_least < found.low < count < found.high < 3 * found.low
    assert found == gramarye.learn(corpus).estimate()


def test_a_small_space_gets_its_count():
    for corpus, count in (["John runs", "a man runs fast"], 66), (["a b", "b a"], 0):
        found = gramarye.learn(corpus).estimate()
        assert found.at_least == found.low == found.estimate == found.high == count


def test_erratic_estimates_give_a_wide_interval():
    assert estimation.summarised([0, 1, *[-math.inf] * 14]) is None
    assert estimation.summarised([0, 1, 2, 3, 4, 12]).span > math.log(10_000)


def test_a_typed_space_has_no_estimate():
    with pytest.raises(gramarye.InputError, match="plain"):
        gramarye.learn(BOTH).estimate()


def test_count_marks_an_estimate_as_one(cli, file, monkeypatch):
    monkeypatch.setattr(estimation, "_WORK_BEFORE_ESTIMATE", 4000)
    monkeypatch.setattr(estimation, "_NARROW", 5)
    result = cli("count", file([TWELVE]), "--json")
    assert result.code == 3 and "estimate, not a count" in result.err
    assert result.json["status"] == "unknown" and "count" not in result.json
    found = {key: int(value) for key, value in result.json["partial"].items()}
    assert 1000 <= found["at_least"] < found["low"] < 58786 * 2**11 < found["high"]


def test_a_count_goes_on_after_its_estimate(monkeypatch):
    monkeypatch.setattr(estimation, "_WORK_BEFORE_ESTIMATE", 50)
    assert gramarye.learn(["John runs", "a man runs fast"]).count() == 66


def test_count_can_be_asked_for_an_estimate_alone(cli, file):
    found = cli("count", file([TWELVE[:15]]), "--estimate", "--json").json
    assert "count" not in found and int(found["low"]) < 54912 < int(found["high"])
    assert "stochastic enumeration" in found["method"]["algorithms"]
