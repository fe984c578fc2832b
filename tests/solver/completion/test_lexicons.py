"""Completing a lexicon, as a user does it."""

import subprocess
import sys

import pytest

import gramarye
from gramarye import Lexicon
from tests.samples import EXAMPLES

SMALL, SEED = EXAMPLES / "small.txt", EXAMPLES / "small.seed.cg"
SEED_OF_WALK = r"""
John := NP
Mary := NP
can  := (NP\S)/(NP\S)
the  := NP/N
walk := N
"""


@pytest.fixture(scope="module")
def best():
    return gramarye.learn(SMALL, known=SEED, k="any").best()


def entries(lexicon):
    return {f"{word} := {category}" for word, category in lexicon}


def test_a_few_known_words_give_most_of_the_gold_lexicon(best):
    lexicon, gold = best.hypothesis.lexicon, Lexicon.read(EXAMPLES / "small.gold.cg")
    assert len(lexicon) <= 46 and len(set(lexicon) & set(gold)) >= 34
    assert all(parsed.accepted for parsed in gramarye.parse(lexicon, SMALL))
    assert (best.measure, best.optimal) == ("likelihood", False)


def test_weights_count_the_uses_and_shares_rank_the_entries(best):
    lexicon = best.hypothesis.lexicon
    assert sum(lexicon.weights.values()) == len(SMALL.read_text().split())
    for word in lexicon.words:
        shares = [lexicon.shares[word, category] for category in lexicon[word]]
        assert shares == sorted(shares, reverse=True) and sum(shares) < 1 + 1e-6


def test_a_word_seen_once_is_sure_only_if_its_place_leaves_no_choice():
    corpus = ["John sleeps", "the dog sleeps", "John likes the river", "John sees badgers"]
    lexicon = gramarye.learn(corpus, known=SEED, k="any").best().hypothesis.lexicon
    shares = {word: share for (word, _), share in lexicon.shares.items()}
    assert shares["badgers"] < 0.9 < shares["river"]


def test_the_saved_lexicon_has_the_weights_and_json_the_shares(cli, best, tmp_path):
    options = "--known", SEED, "--k", "any", "--best", "--json"
    grammar = cli("learn", SMALL, *options, "-o", tmp_path / "g.cg").json["grammar"]
    assert Lexicon.read(tmp_path / "g.cg").weights == best.hypothesis.lexicon.weights
    expected = list(best.hypothesis.lexicon.shares.values())
    assert [entry["share"] for entry in grammar] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("engine", ["auto", "z3"])
def test_the_best_keeps_to_every_option(engine):
    corpus = [*SMALL.read_text().splitlines(), "*John eats slowly", "*the dog is the cat"]
    space = gramarye.learn(corpus, known=SEED, k=2, assume="x1 = S/NP", engine=engine)
    with pytest.raises(gramarye.Inconsistent):
        space.best()
    space = gramarye.learn(corpus, known=SEED, k=3, assume=r"x3 = _\S", engine=engine)
    hypothesis = space.best().hypothesis
    lexicon = hypothesis.lexicon
    assert all(p.accepted != p.sentence.negative for p in gramarye.parse(lexicon, corpus))
    assert max(len(lexicon[word]) for word in lexicon.words) <= 3
    assert set(Lexicon.read(SEED)) <= set(lexicon)
    assert hypothesis.substitution["x3"].endswith(r"\S")


def test_known_categories_are_preferred_to_new_ones():
    found = gramarye.learn(["the dog sleeps", "every cow sleeps"], known=SEED).hypothesis()
    assert {"every := NP/N", "cow := N"} <= entries(found.lexicon)


def test_a_conflict_names_its_cure_and_extend_reports_the_gain(cli, file):
    corpus, known = file(["John can walk", "Mary can walk"]), file(SEED_OF_WALK, "seed.cg")
    refused = cli("learn", corpus, "--known", known)
    assert refused.code == 1 and "--extend would resolve this" in refused.out
    found = cli("learn", corpus, "--known", known, "--extend", "--json").json
    assert found["extended"] == [{"word": "walk", "category": r"NP\S"}]
    assert "#   walk := NP\\S" in cli("learn", corpus, "--known", known, "--extend").out


def test_a_conflict_that_no_gain_resolves_does_not_offer_one(cli, file):
    corpus, known = file(["John runs", "*John runs"]), file(SEED_OF_WALK, "seed.cg")
    for more in [], ["--extend"]:
        refused = cli("learn", corpus, "--known", known, *more)
        assert refused.code == 1 and "would resolve" not in refused.out


def test_one_gain_serves_several_sentences():
    known = {"a": "A", "b": "A", "c": "A", "v": "B"}
    space = gramarye.learn(["a v", "b v", "c v"], known=known, extend=True)
    assert entries(space.extended(space.hypothesis())) == {r"v := A\S"}


def test_categories_come_from_a_file(cli, file):
    corpus = file(["John runs", "John runs fast"])
    listed = file(["# The categories", "NP", r"NP\S  # a verb", r"(NP\S)\(NP\S)"], "list.txt")
    found = Lexicon.parse(cli("learn", corpus, "--categories", listed).out)
    assert entries(found) == {"John := NP", r"runs := NP\S", r"fast := (NP\S)\(NP\S)"}
    short = cli("learn", corpus, "--categories", file(["NP", r"NP\S"], "short.txt"), "--json")
    assert (short.code, short.json["conflict"]) == (1, [2])
    broken = cli("learn", corpus, "--categories", file(["NP", "NP/"], "broken.txt"))
    assert broken.code == 2 and "broken.txt:2" in broken.err


def test_the_solver_completes_what_no_candidate_derives():
    corpus = ["John sleeps", "swaps John Mary John Mary"]
    with gramarye.watch() as method:
        lexicon = gramarye.learn(corpus, known=SEED, k="any", extend=True).hypothesis().lexicon
    assert list(map(str, lexicon["swaps"])) == ["(((S/NP)/NP)/NP)/NP"]
    assert method.z3_lines == {2}


def test_a_repair_drops_what_the_known_words_cannot_derive():
    corpus = ["John sleeps", "sleeps John", "the cow sleeps", "dog the sleeps", "*Mary sleeps"]
    assert gramarye.learn(corpus, known=SEED, repair=True).dropped == [2, 4, 5]


@pytest.mark.parametrize("options", [{"extend": True}, {"categories": ["NP", r"NP\S"]}])
def test_no_count_ignores_an_option_that_it_cannot_state(options):
    space = gramarye.learn(["John runs"], known=SEED, **options)
    for question in space.count, space.estimate, space.explain, space.forced, space.is_unique:
        with pytest.raises(gramarye.InputError, match="only to find one grammar"):
            question()


def test_small_runs_do_not_import_numba():
    code = (
        "import sys, gramarye; from pathlib import Path; corpus, seed = map(Path, sys.argv[1:]); "
        "gramarye.learn(corpus, known=seed, k='any').best(); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, SMALL, SEED]).returncode == 0
