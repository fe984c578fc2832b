"""``score``, by hand on a small bank, and its renaming against trying every one."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gramarye import Basic, InputError, Lexicon, Over, Under, convert, score
from gramarye.exchange.scoring import renaming

BANK = r"""We|X|NP row|X|S\NP
We|X|NP row|X|(S\NP)/NP boats|X|N
They|X|NP row|X|S\NP
row|X|S/NP we|X|NP
We|X|NP sail|X|(S\NP)/PP off|X|PP
no|X|PR no|X|PR"""
LEXICON = r"""we := e
row := e\S
boats := e
sail := (e\S)/e
off := e
unseen := e
e :: e"""


def test_a_bank(cli, file):
    command = "score", file(LEXICON, "lexicon"), file(BANK), "--from", "supertags"
    result = cli(*command, "--json").json
    assert (result["precision"], result["recall"]) == (60, 37.5)
    assert (result["coverage"], result["accuracy"]) == (20, pytest.approx(100 * 2 / 12))
    assert result["causes"] == {"missing type": 2, "unknown word": 1, "missing category": 1}
    assert result["failures"][0] == {
        "line": 2,
        "cause": "missing type",
        "word": "row",
        "category": r"(NP\S)/NP",
    }
    assert (result["renaming"], result["skipped"], result["typed"]) == ({"e": "NP"}, [6], True)
    assert "1 of 5 sentences are derived" in cli(*command).out


def test_words_alone_and_guesses():
    found = score(LEXICON, BANK, "supertags", ignore_types=True)
    assert (found.coverage, found.bank.right_tokens) == (40, 3)
    assert {(str(gold), str(own)) for gold, own, _ in found.bank.confusions} == {
        (r"(NP\S)/PP", r"(NP\S)/NP"),
        ("PP", "NP"),
    }
    assert "unknown word" not in score(LEXICON, BANK, "supertags", guess=True).causes


@pytest.mark.parametrize("types", [None, "montague", "NP i"])
def test_a_banks_own_lexicon_is_right(types):
    lexicon = convert(BANK, "supertags", "lexicon", types=types).lexicon
    found = score(lexicon, BANK, "supertags")
    assert (found.precision, found.recall, found.accuracy, found.coverage) == (100,) * 4


def test_a_lexicon_has_no_coverage():
    found = score({"a": "A", "b": "B"}, {"a": "B", "b": "B", "c": "S"})
    assert (found.precision, round(found.recall), found.coverage) == (50, 33, None)
    with pytest.raises(InputError, match="are for a bank"):
        score(LEXICON, LEXICON, guess=True)
    with pytest.raises(InputError, match="if this is a bank"):
        score(LEXICON, BANK)


def test_a_renaming_that_is_not_proved_best_says_so(monkeypatch):
    monkeypatch.setattr(renaming, "RENAMING_STEPS", 1)
    found = score({"a": "A"}, {"a": "B"})
    assert not found.optimal and "reached its limit" in found.notes[0]


CATEGORIES = st.recursive(
    st.sampled_from("SABC").map(Basic),
    lambda parts: st.builds(Over, parts, parts) | st.builds(Under, parts, parts),
    max_leaves=3,
)
LEXICONS = st.lists(st.tuples(st.sampled_from("uvw"), CATEGORIES), min_size=1, max_size=12)


@settings(max_examples=200)
@given(LEXICONS, LEXICONS)
def test_no_renaming_does_better(entries, gold):
    def right(order):
        names = dict(zip("SABC", ["S", *order], strict=True))
        renamed = {(w, own.replace(lambda basic: Basic(names[basic.name]))) for w, own in entries}
        return len(renamed & set(gold))

    found = score(Lexicon(entries), Lexicon(gold))
    assert found.right_entries == max(map(right, permutations("ABC")))


def test_a_banks_weights_make_its_commonest_analysis_the_likeliest():
    bank = "a|X|S/A b|X|A\n" + "a|X|B b|X|S\\B\n" * 3
    lexicon = convert(bank, "supertags", "lexicon", weights=True).text
    assert sorted(Lexicon.parse(lexicon).weights.values()) == [1, 1, 3, 3]
    assert score(lexicon, bank, "supertags", ignore_types=True).accuracy == 75
