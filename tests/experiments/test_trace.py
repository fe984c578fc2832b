"""The numbers of a trace's branching, against trying each combination."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gramarye
from gramarye.encodings.rigid.parses import parses_of
from tests.samples import typed

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")
TWO = ["John runs", "a man runs fast"]
KEYS = "parses", "combinations", "clashes", "repeats", "excluded", "hypotheses"


def numbers(corpus, **options):
    last = gramarye.trace(corpus, **options).data()["steps"][-1]
    return tuple(last[key] for key in KEYS)


def test_the_papers_branching_in_each_form(cli, file):
    assert numbers(TWO) == (40, 80, 14, 0, 0, 66)
    assert "= 80 combinations, of which 14 clash.\n  66 hyp" in cli("trace", file(TWO)).out
    overview = gramarye.trace(TWO).html().split("</section>")[0]
    assert re.findall(r"<td>(\d+)</td>", overview)[-5:] == ["2", "40", "80", "14", "66"]
    assert ">14 that clash</text>" in overview and ">40 left</text>" in overview


@settings(max_examples=60)
@given(
    st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=3),
    st.sampled_from([None, "forward"]),
)
def test_clashes_and_repeats_are_those_of_trying_each_parse(corpus, direction):
    space = gramarye.learn(corpus, chars=True, direction=direction)
    problem, held = space.problem, {space.problem.start}
    for step in gramarye.trace(space).steps[1:]:
        parses = parses_of(problem, step.sentence, 40, "to try")
        tried = [problem.extended(each, [parse]) for each in held for parse in parses]
        held = set(tried) - {None}
        found = step.branching
        assert (found.combinations, found.clashes) == (len(tried), tried.count(None))
        assert found.repeats == len(tried) - tried.count(None) - len(held)


def test_types_negatives_and_second_categories():
    assert numbers(typed("John loves Mary", "a man loves Mary")) == (1, 2, 1, 0, 0, 1)
    assert numbers(["a b", "*b a"]) == (None, None, None, None, 0, 2)
    assert numbers(["a", "*a b", "a b b"]) == (8, 8, 7, 0, 1, 0)
    assert numbers(["a a"]) == (2, 2, 2, 0, 0, 0)
    assert numbers(["a a"], k=2) == (2, 2, 0, 0, 0, 2)


def test_clashes_that_were_not_all_met_are_not_counted():
    corpus = ["a b c d e f g h i", "a b"]
    _, first, second = gramarye.trace(corpus).steps
    assert str(first.branching) == "1 hypothesis × 366,080 parses = 366,080 combinations."  # noqa: RUF001
    assert str(second.branching).startswith("At least") and second.branching.clashes is None
