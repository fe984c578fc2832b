"""Lexicons with weights, the order of derivations, and parsing with types and guesses."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gramarye
from gramarye import Category, InputError, Lexicon
from gramarye.grammar.weighted import probabilities
from tests.samples import language, lexicons

ATTACHMENT = r"""
I         := NP                  9
saw       := (NP\S)/NP           9
stars     := NP                  9
with      := (NP\NP)/NP          {}
with      := ((NP\S)\(NP\S))/NP  {}
telescopes := NP
"""
TYPED = r"""
John := e
walk := e\S
walk := n
a    := e/n
e :: e
n :: n
"""


def categories(parsed):
    return " ".join(map(str, parsed.categories))


@pytest.mark.parametrize(
    ("line", "category", "weight"),
    [
        ("a := N 12", "N", 12),
        ("a := (N/N)\t0.5  # 61%", "N/N", 0.5),
        ("a := N  # to check", "N", None),
        ("a := N/ 12", "N/12", None),
        ("a := 12", "12", None),
        ("a := # 3", "#", 3),
        ("a := N\\ #", "N\\#", None),
        ("a := N 2\na := N 1e1", "N", 12),
    ],
)
def test_a_weight_follows_the_category(line, category, weight):
    lexicon = Lexicon.parse(line)
    entry = "a", Category.parse(category)
    assert (list(lexicon), lexicon.weights.get(entry)) == ([entry], weight)
    assert Lexicon.parse(str(lexicon)).weights == lexicon.weights


@pytest.mark.parametrize("weight", ["-1", "0,5", "61%", "1e999"])
def test_a_bad_weight_is_named(weight):
    with pytest.raises(InputError, match=r"(?s):2.*a weight is a number of uses"):
        Lexicon.parse(f"a := N\nb := N {weight}")


@given(lexicons())
def test_scores_add_up_to_the_probability_under_a_pcfg(lexicon):
    derivations = [d for text in language(lexicon, 4) for d in lexicon.derivations(text)]
    nodes = Counter(c for d in derivations for c in (*d.categories, *d.results()))

    def functors(derivation):
        reached = list(derivation.categories)
        for rule, start, split, _ in derivation.structure:
            yield (functor := reached[start if rule == "FA" else split])
            reached[start] = functor.result

    applied = Counter(functor for d in derivations for functor in functors(d))
    scores = probabilities.category_scores(Counter(c for d in derivations for c in d.categories))
    extra = probabilities.UNSEEN
    for each in derivations:
        rules = [(applied[f] + extra) / (nodes[f.result] + extra) for f in functors(each)]
        leaves = [1 / (nodes[category] + extra) for category in each.categories]
        expected = sum(map(math.log, rules + leaves))
        assert sum(scores[category] for category in each.categories) == pytest.approx(expected)


@given(lexicons(), st.data())
def test_derivations_come_likeliest_first(plain, data):
    weights = {entry: data.draw(st.integers(0, 9)) for entry in plain}
    lexicon = Lexicon(plain, weights=weights)
    for text in sorted(language(plain, 4))[:8]:
        (parsed,) = gramarye.parse(lexicon, [text])
        for found in list(lexicon.derivations(text)), list(parsed.derivations()):
            assert Counter(found) == Counter(plain.derivations(text))
            scores = [
                sum(lexicon.scores(w)[c] for w, c in zip(d.words, d.categories, strict=True))
                for d in found
            ]
            assert scores == pytest.approx(sorted(scores, reverse=True))
        assert parsed.parses == plain.count_parses(text)


@pytest.mark.parametrize(
    ("weights", "category"), [((5, 0), r"(NP\NP)/NP"), ((0, 5), r"((NP\S)\(NP\S))/NP")]
)
def test_weights_decide_an_attachment(cli, file, weights, category):
    lexicon = file(ATTACHMENT.format(*weights), "g.cg")
    (record,) = cli("parse", lexicon, "--json", stdin="I saw stars with telescopes").records
    assert (record["parses"], record["categories"][3]) == ("2", category)


def test_types_are_respected_unless_they_are_ignored():
    corpus = ["John:e walk:<e,t>", "John:e walk:n"]
    first, second = gramarye.parse(TYPED, corpus)
    assert (first.accepted, second.accepted, second.categories) == (True, False, None)
    assert all(parsed.accepted for parsed in gramarye.parse(TYPED, corpus, ignore_types=True))


def test_a_lexicon_without_types_ignores_those_of_a_corpus():
    with pytest.warns(gramarye.Note, match="types are ignored"):
        (parsed,) = gramarye.parse({"John": "T", "runs": r"T\S"}, ["John:e runs:<e,t>"])
    assert parsed.accepted


def test_a_guess_follows_the_type_and_the_place(cli, file):
    lexicon = file(TYPED, "g.cg")
    corpus = file(["a:<n,e> dog:n barks:<e,t>", "dog:n a:<n,e> barks:e"])
    assert not any(record["accepted"] for record in cli("parse", lexicon, corpus, "--json").records)
    found, rejected = cli("parse", lexicon, corpus, "--json", "--guess").records
    assert (found["categories"], found["guessed"]) == (["e/n", "n", r"e\S"], [1, 2])
    assert (rejected["categories"], rejected["guessed"]) == (None, [])


def test_a_guess_follows_the_ending():
    verbs = dict.fromkeys(["walked", "talked", "barked"], r"NP\S")
    names = dict.fromkeys(["Anna", "Hanna", "Donna"], "NP")
    lexicon = verbs | names | {"Odd": r"S/(NP\S)", "then": r"S/NP"}
    (parsed,) = gramarye.parse(lexicon, ["Jenna jumped"], guess=True)
    assert (categories(parsed), parsed.unknown) == (r"NP NP\S", ("Jenna", "jumped"))
