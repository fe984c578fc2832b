"""The lambda term of a derivation, in each form that shows one."""

import pytest

from gramarye import Lexicon
from tests.samples import PAPER


def derivation(lexicon, sentence):
    return next(Lexicon.of(lexicon).derivations(sentence))


@pytest.mark.parametrize(
    ("lexicon", "sentence", "meaning"),
    [
        ({"John": "T", "Mary": "T", "loves": r"(T\S)/T"}, "John loves Mary", "loves(Mary)(John)"),
        ({"John": "T", "Mary": "T", "loves": r"T\(S/T)"}, "John loves Mary", "loves(John)(Mary)"),
        (PAPER, "a man runs fast", "a(man)(fast(runs))"),
        ({"yes": "S"}, "yes", "yes"),
        ({"(": "S/B", ")": "B"}, "( )", '"("(")")'),
    ],
)
def test_the_functor_is_applied_to_its_argument(lexicon, sentence, meaning):
    assert derivation(lexicon, sentence).meaning == meaning


def test_text_and_pictures_show_it(tmp_path):
    found = derivation(PAPER, "a man runs fast")
    assert found.proof().endswith("\nmeaning: a(man)(fast(runs))")
    found.draw(tmp_path / "tree.tex")
    for picture in (tmp_path / "tree.tex").read_text(), found._repr_svg_():
        assert "a(man)(fast(runs))" in picture


def test_a_long_meaning_does_not_stop_a_picture():
    found = derivation({"really" * 5: "S/S", "yes": "S"}, ["really" * 5] * 20 + ["yes"])
    assert len(found.meaning) > 600 and "…" in found._repr_svg_()
