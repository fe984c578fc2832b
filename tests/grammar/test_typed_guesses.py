"""What ``parse`` guesses from types."""

import pytest

from gramarye import Lexicon, parse

WEIGHTED = Lexicon.parse(r"""
we := e 500
they := e 500
row := e\S 1
sail := e\S 500
hop := e\S 1
go := S/e 1
come := S/e 1
and := (S\S)/S 1
e :: e
""")


def guessed(sentence, lexicon=WEIGHTED):
    (parsed,) = parse(lexicon, [sentence], guess=True)
    if not parsed.accepted:
        return None
    return {parsed.sentence.words[at]: str(parsed.categories[at]) for at in parsed.guessed}


@pytest.mark.parametrize(
    ("sentence", "guesses"),
    [
        ("we:e row:<e,t>", {}),
        ("we:e swim:<e,t>", {"swim": r"e\S"}),
        ("swim:<e,t> we:e", {"swim": "S/e"}),
        ("we:e sail:<e,<e,t>> they:e", {"sail": r"(e\S)/e"}),
        ("we:e they:e see:<e,<e,t>>", {"see": r"e\(e\S)"}),
        ("the:<n,e> ship:n sail:<e,t>", None),
    ],
)
def test_a_new_token_takes_a_category_of_its_type(sentence, guesses):
    assert guessed(sentence) == guesses


def test_one_rare_token_may_take_a_second_category():
    assert guessed("row:<e,t> we:e") == {"row": "S/e"}
    assert guessed("sail:<e,t> we:e") is None
    assert guessed("row:<e,t> we:e and:<t,<t,t>> hop:<e,t> they:e") is None
    assert guessed("row:<e,t> we:e", Lexicon(WEIGHTED, WEIGHTED.types)) is None
