"""Nouns and prepositional phrases as basic categories, although verbs have their type."""

import pytest

import gramarye
from gramarye import Lexicon

NOUNS = ["walk", *(f"noun{n}" for n in range(40))]
GOLD = Lexicon.of(
    {
        **dict.fromkeys(NOUNS, "N"),
        "sleep": r"NP\S",
        **dict.fromkeys(["wait", "look"], r"(NP\S)/PP"),
        "walk": ["N", r"NP\S"],
        "we": "NP",
        "the": "NP/N",
        "old": "N/N",
        "do": r"(NP\S)/(NP\S)",
        "at": ["PP/NP", r"((NP\S)\(NP\S))/NP"],
    }
)
TYPES = {"we": "e", "the": "<<e,t>,e>", "at": "<e,<e,t>>", "AT": "<e,<<e,t>,<e,t>>>"}
TYPES |= dict.fromkeys(["old", "do", "wait", "look"], "<<e,t>,<e,t>>")


def corpus(nouns):
    sentences = ["we walk", "we do sleep", "we sleep AT the walk", "the old noun0 sleep"]
    sentences += [f"we {verb} at the {noun}" for verb in ("wait", "look") for noun in nouns]
    return [
        " ".join(f"{word.lower()}:{TYPES.get(word, '<e,t>')}" for word in sentence.split())
        for sentence in sentences
    ]


def test_a_noun_that_is_a_verb_too_does_not_make_verbs_of_the_others():
    best = gramarye.learn(corpus(NOUNS), k="any").best()
    assert (best.value, best.optimal, best.split) == (0, True, 1)
    found = gramarye.score(best.hypothesis.lexicon, GOLD)
    assert (found.precision, found.recall) == (100, 100)
    assert len(best.hypothesis.derivations) == len(corpus(NOUNS))


@pytest.mark.parametrize(
    ("nouns", "options"), [(NOUNS[:5], []), (NOUNS, ["--no-split"]), (NOUNS, ["--k", "1"])]
)
def test_the_fewest_entries_stand_in_a_small_corpus_or_on_request(cli, file, nouns, options):
    result = cli("learn", file(corpus(nouns)), "--k", "any", "--best", "--json", *options).json
    assert result["split"] is None
    assert [e["category"] for e in result["grammar"] if e["word"] == "walk"] == [r"e\S"]


def test_the_summary_gives_both_numbers(cli, file):
    printed = cli("learn", file(corpus(NOUNS)), "--k", "any", "--best").out
    assert "0 extra entries.\n# Telling nouns from verbs then added 1 entry;" in printed
