"""The categories that ``explain`` gives each word, against brute force."""

import pytest
from hypothesis import given

import gramarye
from gramarye.base.budget import step_limit
from gramarye.solver.rigid import candidates, z3_engine
from tests.oracles.checks import mostly, scaled, seeds
from tests.oracles.rigid import canonical, subsumes
from tests.oracles.rigid_cases import learn
from tests.oracles.terms import read
from tests.samples import EXAMPLES
from tests.solver.rigid.test_brute_force import (
    bounded_cases,
    consistent_cases,
    every_engine,
    spelled,
)

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
cases = mostly(consistent_cases, bounded_cases.filter(lambda oracle: oracle.hypotheses))
MANY = [str(s) for s in gramarye.generate(EXAMPLES / "english.cg", sample=60)]


def alone(term):
    """A category up to renaming."""
    return canonical({"w": [term]})


def check_candidates(found, oracle):
    for entry in found.entries:
        true = {alone(term) for each in oracle.hypotheses for term in dict(each)[entry.word]}
        given = [alone(read(text)) for text in entry.candidates]
        assert len(set(given)) == len(given) and set(given) <= true
        assert set(given) == true if entry.complete else len(given) >= min(len(true), 5)
        sizes = [text.count("/") + text.count("\\") for text in entry.candidates]
        assert sizes == sorted(sizes)


@every_engine
@scaled(12)
@given(cases, seeds)
def test_a_small_space_has_complete_lists_and_true_witnesses(engine, oracle, seed):
    found = learn(oracle, engine=engine, seed=seed).explain(max_length=3)
    check_candidates(found, oracle)
    assert all(entry.complete for entry in found.entries)
    assert found.unique == (len(oracle.most_general) == 1) == (found.witnesses is None)
    if found.witnesses:
        pair = list(map(spelled, found.witnesses))
        assert set(pair) <= oracle.hypotheses
        assert not any(all(subsumes(each, one) for one in pair) for each in oracle.hypotheses)


@pytest.mark.parametrize("engine", ["auto", "z3"])
@scaled(16)
@given(cases, seeds)
def test_the_searches_for_each_word(engine, oracle, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(z3_engine, "_LISTING_STEPS", 0)
        if seed % 2 and not oracle.max_categories:
            patch.setattr(z3_engine, "SMALL", -1)
        patch.setattr(candidates, "_FIRST_STEPS", 200)
        found = learn(oracle, engine=engine, seed=seed).explain(max_length=3)
    check_candidates(found, oracle)
    assert found.unique == (len(oracle.most_general) == 1)
    assert engine == "z3" or all(entry.complete for entry in found.entries)


def test_an_explanation_that_is_cut_short_has_what_is_proved():
    with pytest.raises(gramarye.Unknown) as raised, step_limit(1_000_000):
        gramarye.learn(MANY).explain()
    partial = raised.value.partial
    assert partial.unique is False and partial.witnesses[0] != partial.witnesses[1]
    assert all(entry.candidates and not entry.complete for entry in partial.entries)
    entry = partial.entries[0]
    assert gramarye.learn(MANY, known={entry.word: entry.candidates[-1]}).is_consistent()


def test_explain_prints_candidates_and_witnesses(cli, file):
    corpus = file(["a b", "a a b b"])
    found = cli("explain", corpus, "--k", 2, "--json").json
    assert not found["unique"] and len(found["witnesses"]) == 2
    assert all(e["complete"] and e["candidates"][:2] == ["x1", "S"] for e in found["entries"])
    assert "all 2       x1, S/x1" in cli("explain", file(["a b"])).out
