"""CCG derivations as AB ones: the analyses of known constructions, and any tree at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gramarye import InputError, convert
from gramarye.exchange.banks import search
from gramarye.exchange.banks.categories import category
from tests.samples import INPUTS

TV = r"(S\NP)/NP"
ADVERB = r"(S\NP)\(S\NP)"


def changes(sentence):
    """The words that get another category, and the rules that were used."""
    tokens = [token.split("|") for token in sentence.split()]
    result = convert(" ".join(f"{word}|X|{own}" for word, own in tokens), "supertags", "lexicon")
    bank = {word: category(own) for word, own in tokens}
    assert result.lexicon.accepts([word for word in bank if word in result.lexicon])
    new = {word: str(own) for word, own in result.lexicon if own is not bank[word]}
    return new, result.recategorised


@pytest.mark.parametrize(
    ("sentence", "new", "rules"),
    [
        (r"young|N/N otters|N swim|S\NP", {"young": "NP/N"}, ["bare noun"]),
        (
            r"we|NP row|S\NP and|conj sail|S\NP",
            {"and": r"((NP\S)\(NP\S))/(NP\S)"},
            ["coordination"],
        ),
        (r"we|NP row|S\NP ,|, they|NP sail|S\NP", {",": r"(S\S)/S"}, ["coordination"]),
        (
            r"his|NP/(N/PP) left|N/N arm|N/PP hurts|S\NP",
            {"left": "(N/PP)/(N/PP)"},
            ["composition"],
        ),
        (
            rf"we|NP are|{TV} not|{ADVERB} them|NP",
            {"not": r"((NP\S)/NP)\((NP\S)/NP)"},
            ["crossed composition"],
        ),
        (rf"who|S/(S/NP) we|NP saw|{TV}", {"we": r"(S/NP)/((NP\S)/NP)"}, ["type-raising"]),
        (
            rf"we|NP rub|({TV})/PR it|NP off|PR",
            {"rub": r"((NP\S)/PR)/NP"},
            ["type-raising"],
        ),
        (
            rf"a|NP/N man|N named|{TV} Bo|NP left|S\NP",
            {"named": r"(N\N)/NP"},
            ["type-changing"],
        ),
        (
            rf"er|NP es|NP nicht|{ADVERB} weiß|(S\NP)\NP",
            {"nicht": r"(NP\(NP\S))/(NP\(NP\S))"},
            ["crossed composition", "turned modifier"],
        ),
        (rf"hug|{TV} him|NP", {"hug": "S/NP"}, ["other root"]),
    ],
)
def test_each_rule_changes_one_word(sentence, new, rules):
    assert changes(sentence) == (new, dict.fromkeys(rules, 1))


def test_two_adverbs_get_the_same_category():
    new, _ = changes(rf"we|NP are|{TV} still|{ADVERB} not|{ADVERB} them|NP")
    assert new == dict.fromkeys(["still", "not"], r"((NP\S)/NP)\((NP\S)/NP)")


def test_bare_noun_phrases_of_an_auto_file(cli):
    command = "convert", INPUTS / "faults/bare-np.auto", "--from", "auto", "--to", "typed", "--json"
    result = cli(*command).json
    assert result["text"] == "otters:e swim:<e,t>\nyoung:<n,e> otters:n swim:<e,t>\n"
    assert (result["recategorised"], result["skipped"]) == ({"bare noun": 2}, [])


def test_each_sentence_that_is_left_out_has_a_cause(cli, file):
    bank = file("hi|X|S\nthe|X|NP/N\na|X|PR b|X|PR\n.|.|.")
    result = cli("convert", bank, "--from", "supertags", "--to", "plain", "--json").json
    assert result["causes"] == [
        {"line": 2, "cause": "it reduces to NP/N, which is no sentence"},
        {"line": 3, "cause": "no rule joins its phrases PR and PR"},
        {"line": 4, "cause": "it has only punctuation"},
    ]


def test_a_search_that_is_cut_short_does_not_say_that_there_is_no_derivation(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_STEPS", 10)
    with pytest.raises(InputError, match="passed its limit"):
        convert(r"young|X|N/N otters|X|N swim|X|S\NP", "supertags", "plain")


def leaf(own, word="w"):
    return f"(<L {own} X X {word} {own}>)"


def node(own, *children):
    return f"(<T {own} 0 {len(children)}> {' '.join(children)} )"


def test_ccgbanks_coordination_and_punctuation():
    conjunct = node("NP[conj]", leaf(",", ","), leaf("NP", "they"))
    clause = node("S", node("NP", leaf("NP", "we"), conjunct), leaf(r"S\NP", "row"))
    result = convert(node("S", clause, leaf(".", ".")), "auto", "typed")
    assert result.text == "we:e ,:<e,<e,e>> they:e row:<e,t>\n"


LABELS = st.sampled_from(["S", "N", "NP", "conj", "NP[conj]", "N/N", r"S\NP", "S/NP", TV, ADVERB])
#: A derivation whose labels follow no rule, and its brackets.
ANY_TREES = st.recursive(
    LABELS.map(lambda own: (leaf(own), "w")),
    lambda trees: (
        st.builds(lambda own, only: (node(own, only[0]), only[1]), LABELS, trees)
        | st.builds(
            lambda own, a, b: (node(own, a[0], b[0]), f"({a[1]}, {b[1]})"), LABELS, trees, trees
        )
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(ANY_TREES)
def test_any_derivation_keeps_its_tree(tree):
    text, brackets = tree
    (sentence,) = convert(text, "auto", "structures").corpus
    assert str(sentence).replace("FA(", "(").replace("BA(", "(") == brackets
    assert convert(text, "auto", "lexicon").lexicon.accepts(sentence)


@st.composite
def ccg_sentences(draw, goal=("S",), depth=3):
    """The words' categories in a CCG derivation. A goal is a result and then its arguments."""
    rules = ["word", "forward", "backward", "coordination", "composition"]
    rule = draw(st.sampled_from(rules)) if depth else "word"
    middle = draw(st.sampled_from(["NP", "PP", "S"]))
    if rule == "word" or (rule == "composition" and len(goal) == 1):
        return ["".join(goal)]
    left, right = {
        "forward": ((*goal, f"/{middle}"), (middle,)),
        "backward": ((middle,), (*goal, f"\\{middle}")),
        "coordination": (goal, goal),
        "composition": ((*goal[:-1], f"/{middle}"), (middle, goal[-1])),
    }[rule]
    between = ["conj"] if rule == "coordination" else []
    return draw(ccg_sentences(left, depth - 1)) + between + draw(ccg_sentences(right, depth - 1))


@settings(max_examples=200)
@given(ccg_sentences())
def test_the_search_finds_a_derivation_where_there_is_one(categories):
    text = " ".join(f"w{at}|X|{own}" for at, own in enumerate(categories))
    (sentence,) = convert(text, "supertags", "structures").corpus
    assert len(sentence.words) == len(categories)
    assert convert(text, "supertags", "lexicon").lexicon.accepts(sentence)


def test_a_long_sentence_gets_the_analysis_of_its_clauses():
    clause = rf"young|X|N/N otters|X|N are|X|{TV} not|X|{ADVERB} a|X|NP/N pest|X|N"
    one, many = (
        convert(" and|X|conj ".join([clause] * times), "supertags", "lexicon") for times in (2, 12)
    )
    assert many.lexicon == one.lexicon
