"""Lexicons to and from NLTK's CCG lexicons and context-free grammars."""

from itertools import product

import nltk
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.ccg import chart as ccg
from nltk.ccg.lexicon import fromstring

import gramarye
from gramarye import Basic, Lexicon, Over, Under, convert
from tests.samples import INPUTS, PAPER

FAULTS = INPUTS / "faults"
NAMES = st.sampled_from(["S", "S", "B1", "B", "var", "Ñ", "x1"]).map(Basic)
CATEGORIES = st.recursive(
    NAMES, lambda c: st.builds(Over, c, c) | st.builds(Under, c, c), max_leaves=4
)


def lexicons(words):
    return st.lists(st.tuples(words, CATEGORIES), min_size=1, max_size=6).map(Lexicon)


def strings(words, longest):
    return [s for size in range(1, longest + 1) for s in product(sorted(words), repeat=size)]


def nltk_accepts(text):
    parser = ccg.CCGChartParser(fromstring(text), ccg.ApplicationRuleSet)
    return lambda words: any(True for _ in parser.parse(words))


@given(lexicons(st.sampled_from(["a", "#", "-", "=>", "a::", ":-", ":", "%23", "*", "é"])))
def test_lexicons_read_back_equal(lexicon):
    for format_ in ("nltk", "result-first", "lexicon"):
        assert (
            convert(convert(lexicon, "lexicon", format_).text, format_, "lexicon").lexicon
            == lexicon
        )
    theirs = fromstring(convert(lexicon, "lexicon", "nltk").text)
    assert sum(map(len, theirs._entries.values())) == len(lexicon)


def test_nltk_parses_with_a_learned_lexicon():
    lexicon = (
        gramarye.learn(gramarye.generate(PAPER, max_length=4, typed=True)).hypothesis().lexicon
    )
    text = convert(lexicon, "lexicon", "nltk").text
    accepts = nltk_accepts(text)
    assert (
        [s for s in strings(lexicon.words, 3) if accepts(s)]
        == [s for s in strings(lexicon.words, 3) if lexicon.accepts(s)]
        != []
    )
    assert convert(text, "nltk", "lexicon").lexicon == lexicon


def test_families_features_and_var_keep_nltks_language():
    text = r"""
        :- Z, NP, S  # Z is the start
        IV :: Z\NP[sg]
        he => NP[sg,m] {he}
        they => NP[pl]
        runs => IV
        saw => Z\NP/NP
        and => var\.,var/.,var
    """
    lexicon, accepts = convert(text, "nltk", "lexicon").lexicon, nltk_accepts(text)
    cases = [
        *strings(lexicon.words, 3),
        ("he", "runs", "and", "runs"),
        ("he", "saw", "they", "and", "they"),
    ]
    assert [lexicon.accepts(s) for s in cases] == [accepts(s) for s in cases]
    assert lexicon.accepts("he runs") and not lexicon.accepts("they runs")


def test_the_hint_for_a_result_first_lexicon_works(cli):
    lexicon = INPUTS / "steedman.cg"
    hint = cli("parse", lexicon, stdin="John runs").err
    assert f"gramarye convert {lexicon} --from result-first --to lexicon" in hint
    assert Lexicon.parse(
        cli("convert", lexicon, "--from", "result-first", "--to", "lexicon").out
    ).accepts("John runs")


@settings(max_examples=40)
@given(lexicons(st.sampled_from(["a", "it's"])))
def test_a_lexicon_and_its_cfg_have_the_same_parses(lexicon):
    parser = nltk.ChartParser(nltk.CFG.fromstring(convert(lexicon, "lexicon", "cfg").text))
    for words in strings(lexicon.words, 4):
        assert len(list(parser.parse(words))) == lexicon.count_parses(words)


BODIES = st.lists(st.sampled_from(["S", "A", "B", "A", "'a'", "'b'"]), max_size=3)
RULES = st.lists(st.tuples(st.sampled_from("SAB"), BODIES), min_size=1, max_size=7)


@settings(max_examples=300)
@given(RULES, st.sampled_from("SA"))
def test_a_cfg_and_its_lexicon_have_the_same_language(rules, start):
    rules = [*rules, ("A", ["'a'"]), ("B", ["'b'"])]
    language = {"S": set(), "A": set(), "B": set(), "'a'": {"a"}, "'b'": {"b"}}
    while True:
        before = sum(map(len, language.values()))
        for head, body in rules:
            made = {""}
            for symbol in body:
                made = {a + b for a in made for b in language[symbol] if len(a + b) <= 5}
            language[head] |= made
        if before == sum(map(len, language.values())):
            break
    language[start].discard("")
    assume(language[start])
    text = f"%start {start}\n" + "\n".join(f"{head} -> {' '.join(body)}" for head, body in rules)
    lexicon = convert(text, "cfg", "lexicon").lexicon
    assert {"".join(s) for s in strings("ab", 5) if lexicon.accepts(s)} == language[start]


def test_an_optional_word():
    lexicon = convert(FAULTS / "optional.cfg", "cfg", "lexicon").lexicon
    assert {s.spoken for s in gramarye.generate(lexicon, max_length=6)} == {"we row", "we row hard"}


def test_many_optional_words_make_a_small_lexicon():
    rules = [f"A{n} -> 'w{n}' | ''" for n in range(30)]
    result = convert(
        "\n".join(["S -> " + " ".join(f"A{n}" for n in range(30)), *rules]), "cfg", "lexicon"
    )
    assert len(result.lexicon) < 2000 and "the empty sentence" in result.notes[0]
    for one, other in product(range(30), repeat=2):
        assert result.lexicon.accepts(f"w{one} w{other}") == (one < other)


def test_a_dropped_modality_gets_a_note():
    result = convert(":- S, NP\nwe => NP\nrow => S\\,NP", "nltk", "lexicon")
    assert result.lexicon.accepts("we row")
    (note,) = result.notes
    assert "modality" in note and note.endswith("3")
