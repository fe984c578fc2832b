"""The learner that a curve measures, and the counts that it draws."""

import math
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gramarye
from gramarye.base.budget import MILLION
from gramarye.experiments.curves import results
from gramarye.experiments.curves.learner import Learner, hypothesis_of, most_plausible
from gramarye.grammar.language import sentences_by_length
from gramarye.solver.ranking.beam import Widening
from gramarye.testing import strategies
from tests.samples import PAPER, language

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@pytest.fixture
def no_pictures(monkeypatch):
    """The charts that would have been drawn."""
    drawn = []
    monkeypatch.setattr(results.plot, "curves", lambda lead, *_: drawn.append(lead) or {})
    return drawn


@settings(max_examples=25)
@given(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=3), st.integers(1, 2))
def test_the_learner_answers_as_the_space_does(corpus, k):
    learner = Learner(MILLION // 10, None)
    for size in range(1, len(corpus) + 1):
        space = gramarye.learn(corpus[:size], chars=True, k=k)
        status, found, _ = learner.conjecture(space)
        assert status == ("found" if space.is_consistent() else "none")
        if found:
            assert all(map(found.accepts, space.sentences))
            assert max(len(found[word]) for word in found.words) <= k
            own = hypothesis_of(space.problem, found, space.problem.positives)
            assert all(map(space.problem.lexicon(own).accepts, space.sentences))


def test_a_good_hypothesis_outlives_a_search_that_finds_nothing(monkeypatch):
    sentences = list(gramarye.generate(PAPER, max_length=7))
    learner = Learner(MILLION, None)
    space = gramarye.learn(sentences[:9])
    assert language(learner.conjecture(space).language, 6) == language(PAPER, 6)
    monkeypatch.setattr(Widening, "round", lambda _: iter(()))
    learner.rounds = 1
    space = space.add(sentences[9:])
    kept = learner.conjecture(space)
    assert kept.search == "heuristic" and language(kept.language, 6) == language(PAPER, 6)
    assert learner.has_missed(space, kept.language, PAPER) is False
    loose = gramarye.Lexicon.of({w: ["S", r"S\S"] for w in PAPER.words})
    assert learner.has_missed(space, loose, PAPER) is True


def test_words_that_a_narrow_beam_got_wrong_are_learned_anew(monkeypatch):
    adverb = r"(A\S)/(A\S)"
    target = gramarye.Lexicon.of({"a": "A", "v": r"A\S", "p": adverb, "q": adverb})
    stuck = gramarye.Lexicon.of({"a": "S", "v": r"S\S", "p": r"S\S", "q": r"S\S"})
    space = gramarye.learn(list(gramarye.generate(target, max_length=6)))
    start = hypothesis_of(space.problem, stuck, space.problem.positives)
    monkeypatch.setattr(Widening, "round", lambda _: iter([start]))
    found = Learner(MILLION, 1).conjecture(space).language
    assert language(stuck, 5) != language(found, 5) == language(target, 5)


def test_an_ambiguous_lexicon_is_judged_by_its_sentences():
    ambiguous = gramarye.Lexicon.of({"a": "S", "l": "S/S", "r": r"S\S"})
    larger = gramarye.Lexicon.of({"a": "S", "l": "S/S", "r": r"S\S", "b": "S"})
    lexicons, lengths = [larger, ambiguous], Counter({7: 100})
    assert most_plausible(lexicons, lengths, MILLION) is ambiguous
    unambiguous = gramarye.Lexicon.of({"a": "S", "l": "S/S", "r": "S/S"})
    assert sentences_by_length(ambiguous, 7)[7] == 7
    assert sentences_by_length(unambiguous, 7)[7] == 64
    assert most_plausible([unambiguous, ambiguous], lengths, MILLION) is ambiguous


@settings(max_examples=25)
@given(strategies.lexicons(4))
def test_sentences_by_length_are_those_listed(lexicon):
    listed = Counter(len(each.words) for each in gramarye.generate(lexicon, max_length=5))
    assert sentences_by_length(lexicon, 5) == [listed[length] for length in range(6)]


def test_k_bounds_the_categories(cli, file, tmp_path, no_pictures):
    options = "--orders", "given", "--seeds", 1, "--jobs", 1, "-o", tmp_path / "out", "--json"
    run = partial(cli, "experiment", file("a b\nb a"), *options)
    rows = run("--k", "1,2").json["rows"]
    left = [row["hypotheses_log10"] and round(10 ** row["hypotheses_log10"]) for row in rows]
    assert left == [2, None, 2, 10]
    assert [(row["class"], row["status"]) for row in rows[1::2]] == [
        ("rigid", "none"),
        ("2-valued", "found"),
    ]
    for wrong in "0", "least", "1,-2":
        assert run("--k", wrong).code == 2


def test_the_papers_claim_is_drawn_with_counts_and_marked_estimates(tmp_path, no_pictures):
    corpus = gramarye.Corpus.of(
        [
            "John:e runs:<e,t>",
            "a:<<e,t>,<<e,t>,t>> man:<e,t> runs:<e,t> fast:<<e,t>,<e,t>>",
            "p:e " + " ".join(f"{word}:<e,e>" for word in "qrstuv") + " w:<e,t>",
        ]
    )
    options = {"orders": ["given"], "seeds": 1, "patience": 0.2}
    rows = gramarye.experiment(corpus, tmp_path, classes=["rigid", "typed"], **options)
    rigid, typed = no_pictures[0].lines.values()
    assert [round(10 ** rigid[n].value) for n in (1, 2)] == [2, 66]
    assert [mark.value for mark in typed.values()] == [0, 0, 0]
    assert [mark.estimated for mark in rigid.values()] == [False, False, True]
    assert rigid[3].low <= math.log10(66 * 54912) <= rigid[3].high
    assert rows[2]["hypotheses_log10"] is None and rows[2]["size_log10"] is None
    assert results.summary(rows)[1][5].startswith("about 6.")


def test_a_mean_of_some_runs_says_so():
    def left(*counts):
        row = dict.fromkeys(results.COLUMNS) | {"class": "rigid", "sentences": 1}
        rows = [row | {"seed": n, "hypotheses_log10": each} for n, each in enumerate(counts)]
        return results.summary(rows)[1][5]

    assert (left(1, 3), left(1, 3, None), left(1, None, None)) == ("2.0", "2.0 in 2/3 runs", "-")
