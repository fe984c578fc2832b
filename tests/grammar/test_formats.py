"""Corpus and lexicon files."""

import copy
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gramarye
from gramarye import Category, Corpus, InputError, Lexicon, Sentence, Type, automata
from gramarye.base.files import write_file
from tests.samples import BOTH, INPUTS, categories

words = st.text('ab#*\\:=(),<é"', min_size=1, max_size=3)
types = st.sampled_from(["e", "t", "<e,t>"]).map(Type.parse)


@given(st.lists(st.tuples(words, categories), min_size=1))
def test_a_lexicon_reads_back(entries):
    lexicon = Lexicon(entries, {"A": Type.parse("<e,t>")})
    assert Lexicon.parse(str(lexicon)) == lexicon == copy.deepcopy(lexicon)


@given(st.lists(st.tuples(words, types), min_size=1), st.booleans(), st.booleans())
def test_a_sentence_reads_back(tokens, with_types, negative):
    spelled, given_types = zip(*tokens, strict=True)
    assume(not (negative and ("*" in spelled or spelled[0][0] == ":")))
    sentence = Sentence(spelled, given_types if with_types else None, negative=negative)
    assert Corpus.of([sentence], input="typed" if with_types else "plain").sentences == (sentence,)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"aet,<>():*\\/# \n", "FA(", ":=", "::", ":e"])).map("".join))
def test_any_text_gives_a_result_or_our_error(text):
    for read in Corpus.of, Lexicon.parse:
        try:
            value = read(text)
        except InputError as error:
            assert error.source and str(error)
        else:
            assert len(value) <= text.count("\n") + 1


@pytest.mark.parametrize("name", ["windows.typed", "blackboard.typed"])
def test_other_spellings_of_the_papers_corpus(name):
    assert Corpus.read(INPUTS / name) == Corpus.of(BOTH)


def test_line_ends_accents_and_repeats(file):
    corpus = Corpus.read(file("cafe\u0301 x\r\rcaf\u00e9  x\r\n\ufeffy\u00a0z"))
    assert [(s.line, s.words) for s in corpus] == [(1, ("café", "x")), (4, ("y", "z"))]
    assert Lexicon.parse("cafe\u0301:=S").accepts("cafe\u0301")


def test_colons_and_brackets_in_words():
    (sentence,) = Corpus.of("(:<t, t> 8:30:e ::(e, t) ):<t,t>")
    assert sentence.words == ("(", "8:30", ":", ")")
    assert Corpus.of("at 8:30 :) http://x").kind == "plain"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a:e\n\xe9:e", r":2: not UTF-8"),
        ("a:e".encode("utf-16"), r":1: not UTF-8"),
        ("a:e".encode("utf-16-le"), r"U\+0000"),
        ("John:e runs", r":1: .*`input`"),
        ("runs:<e,t", r':1: .*lacks a closing ">"'),
        ("a:t\na:<e t>", r':2: .*lacks a ","'),
        ("a:t\n*:t", r":2: .*write \\\*"),
        ("a " * 100_000, "limit of 1,000 words"),
        ("a:e " * 100_000, "limit of 1,000 words"),
        ("a:" + "<e," * 10_000 + "t" + ">" * 10_000, "limit of 100"),
        ("FA(" * 10_000, "limit of 1,000 words"),
        ("FA(a, b)\nFA(a b)", r":2: FA\( needs two parts"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_corpora(file, content, message):
    with pytest.raises(InputError, match=message):
        Corpus.read(file(content))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a := S\nb = S", ":2: expected 'word := category'"),
        ("a := (S/S", 'lacks a closing "\\)"'),
        ("a := S\nS :: e", ":2: S already has the type t"),
        ("a := " + "(" * 10_000, "limit of 2,000"),
        ("# nothing", "no 'word := category' line"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_lexicons(text, message):
    with pytest.raises(InputError, match=message):
        Lexicon.parse(text)


def test_a_deep_category_needs_no_deep_stack():
    text = "(" * 1500 + "S/S" + ")/S" * 1500
    assert str(Category.parse(text)) == text
    assert gramarye.check(f"a := {text}").empty


def test_a_failed_write_leaves_the_old_file(file, monkeypatch):
    path = file("old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, "new")
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


KEYS = st.sampled_from(
    ["forward", "states", "initial", "final", "transitions", "from", "to", "word", "call"]
)
VALUES = st.recursive(
    st.sampled_from(["S", "F", "", None, 1]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(KEYS, VALUES)
def test_any_json_gives_an_automaton_or_our_error(tmp_path_factory, key, value):
    step = {"from": "S", "to": "F", "word": "a"}
    whole = {"states": ["S", "F"], "initial": "S", "final": "F", "transitions": [step]}
    (step if key in ("from", "to", "word", "call") else whole)[key] = value
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps({"forward": value if key == "forward" else whole}))
    try:
        found = automata.read(path)
    except InputError as error:
        assert error.source == str(path)
    else:
        found.write(path)
        assert automata.read(path) == found
