"""Inclusion, rivals and the smallest language."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gramarye
from gramarye import Lexicon
from gramarye.solver.explanation import decision
from gramarye.solver.ranking import inclusion
from gramarye.testing import assert_learns, assert_unique
from tests.oracles import typed_cases as typed_oracle
from tests.samples import PAPER, language, lexicons, typed

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
NINE = list(gramarye.generate(PAPER, max_length=6))


@pytest.mark.parametrize("listed", [0, 3000])
@settings(max_examples=80)
@given(lexicons("ab"), lexicons("ab"), st.booleans())
def test_compare_agrees_with_brute_force(listed, one, other, nested):
    other = Lexicon([*other, *one]) if nested else other
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inclusion, "_LISTED", listed)
        found = gramarye.compare(one, other, max_length=6)
    a, b = language(one, 6), language(other, 6)
    assert found.relation == (
        "equal" if a == b else "subset" if a < b else "superset" if a > b else "incomparable"
    )
    for witness, only in (found.only_first, a - b), (found.only_second, b - a):
        assert witness in {s for s in only if len(s) == min(map(len, only))} or {
            witness,
            *only,
        } == {None}


def test_the_papers_hypotheses_by_language(cli, file):
    space = gramarye.learn(NINE)
    groups = space.languages(most_general=True, max_length=6)
    assert sum(map(len, groups)) == 30 and max(map(len, groups)) == 28
    assert [len(g) for g in space.languages(most_general=True, minimal=True, max_length=6)] == [28]
    records = cli(
        "list", file(map(str, NINE)), "--most-general", "--minimal", "--max-length", 6, "--json"
    ).records
    assert [record["group"] for record in records] == [1] * 28
    assert not space.is_unique("language", max_length=6)


@settings(max_examples=40)
@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=3))
def test_the_best_of_a_small_rigid_space_is_proved_smallest(corpus):
    space = gramarye.learn(corpus, chars=True)
    assume(space.is_consistent())
    best = space.best(max_length=5, rounds=6)
    assert best.optimal and best.hypothesis in set(space.hypotheses())
    sizes = [len(language(each.lexicon, 5)) for each in space.hypotheses()]
    assert best.value == len(language(best.hypothesis.lexicon, 5)) == min(sizes)


@settings(max_examples=25)
@given(st.lists(typed_oracle.sentences, min_size=1, max_size=3))
def test_the_best_of_a_small_typed_space_is_proved_smallest(corpus):
    space = gramarye.learn(typed_oracle.lines(corpus))
    assume(space.is_consistent())
    best = space.best(max_length=4, rounds=2)
    assert best.optimal and best.value == min(
        len(language(h.language, 4)) for h in space.hypotheses()
    )


def test_open_slashes_follow_the_forced_ones():
    corpus = [f"j:e v{n}:<e,<e,t>> j:e" for n in range(50)]
    corpus += [f"v{n}:<e,<e,t>> j:e q:<<e,t>,t>" for n in range(3)]
    corpus += ["j:e r:<e,t>", "r:<e,t> q:<<e,t>,t>"]
    best = gramarye.learn(corpus).best(rounds=3)
    assert not best.optimal and best.measure == "likelihood"
    assert {str(best.hypothesis.lexicon[f"v{n}"][0]) for n in range(50)} == {r"(e\S)/e"}


def test_learn_best(cli, file):
    found = cli("learn", file(map(str, NINE)), "--best", "--max-length", 6, "--json").json
    assert (found["optimal"], found["measure"], found["value"]) == (True, "count", 9)
    assert_learns(NINE, PAPER, max_length=6, best=True)
    learned = gramarye.learn(NINE, best=True).hypothesis().lexicon
    assert gramarye.compare(learned, PAPER, max_length=6).relation == "equal"


def test_rivals_get_a_deciding_sentence(cli, file):
    space = gramarye.learn(typed("John loves Mary", "John runs", "John runs fast"))
    one, other = space.rivals()
    found = decision(space, [one, other], 8)
    verdicts = [each.language.accepts(found.sentence.labels) for each in (one, other)]
    assert verdicts == [found.derived_by == 1, found.derived_by == 2]
    with pytest.raises(AssertionError, match="it would decide"):
        assert_unique(space)
    found = cli("explain", file("John runs"), "--json").json["decision"]
    assert (found["sentence"], len(found["differences"])) == (None, 2)
    assert "same sentences up to 8 words" in cli("explain", file("John runs")).out
