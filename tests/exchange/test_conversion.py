"""What holds for every format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gramarye import Corpus, InputError, Lexicon, convert
from gramarye.exchange.formats import FORMATS, SOURCES
from tests.exchange.test_sentence_formats import AUTO
from tests.samples import EXAMPLES


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("S -> 'a' A\nA -> 'b c'", "cfg", ':2: "b c" is not a single word'),
        (":- S\na => var", "nltk", "every entry has var"),
        ("S ->", "cfg", "S derives no sentence"),
        ("hi|UH|S|O", "supertags", "has a field 4"),
        ("2 2\n1 1 a\n1 3 a b", "abbadingo", ':3: the length is "3"'),
        ("2 2\n1 1 a\n7 2 a b", "abbadingo", ":3: expected a label"),
        ("1 1 a", "abbadingo", ":1: expected the number of strings"),
        ("1 2\n-1 1 a", "abbadingo", "a test set"),
        ("1\tWe\twe", "conllu", ":1: CoNLL-U has 10 columns"),
        ("S -> 'a'\nA => 'b'", "cfg", ":2: Expected an arrow"),
        ("S -> S 'a'", "cfg", "S derives no sentence"),
        (":- S\na => S/NP", "nltk", ':2: "NP" is neither'),
        ("a\tb", "pmb", ":1: expected five columns"),
        (AUTO[:-2], "auto", ":2: a derivation is one line"),
        ("a|X|NP\nb|S/", "supertags", ':2: "b|S/" is not'),
        ("a|X|S/(NP", "supertags", ":1: the category lacks"),
        ("a := " + "S/" * 10**4 + "S", "result-first", "limit of 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_errors(text, source, message):
    with pytest.raises(InputError) as error:
        convert(text, source, "plain" if source in ("abbadingo", "conllu") else "lexicon")
    assert message in str(error.value)


PIECES = [*"SNa01/\\()|[]'\"#%{, \n\t", ":-", "=>", "::", ":=", "->", "(<T", "(<L", ">)", "var"]
STARTS = ["", ":- S, N\na => ", "S -> ", "a|b|", "a\ta\ta\ta\t", "a := ", "a/", "1 2\n1 "]


@settings(max_examples=300)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_converts_or_gives_an_input_error(start, text):
    for source in SOURCES:
        to = "plain" if source == "abbadingo" else "lexicon"
        types = f"S t\n{text}" if source in ("tagged", "conllu") else None
        try:
            result = convert(start + text, source, to, types=types)
        except InputError as error:
            assert error.cause
        else:
            if to == "plain":
                assert Corpus.of(result.text, input="plain") == result.corpus
            else:
                assert Lexicon.parse(result.text) == result.lexicon


def test_a_call_overwrites_neither_its_file_nor_its_table(file):
    text, table = file("it/N rains/V"), file("N e\nV <e,t>", "table")
    for output in text, str(table):
        with pytest.raises(InputError, match="it is the input"):
            convert(text, "tagged", "typed", output, types=table)
    assert (text.read_text(), table.read_text()) == ("it/N rains/V", "N e\nV <e,t>")


def test_the_help_and_the_manual_have_every_format(cli):
    help_, manual = (
        cli("convert", "--help").out,
        (EXAMPLES.parent / "docs/exchange.md").read_text("utf-8"),
    )
    for name, format_ in FORMATS.items():
        assert format_.summary in help_ and f"`{name}`" in manual


def test_an_option_is_a_keyword_in_python_and_a_flag_in_the_shell(cli):
    with pytest.raises(InputError, match="needs `types`,"):
        convert("it/N", "tagged", "typed")
    assert "needs --types," in cli("convert", "-", "--from", "tagged", "--to", "typed").err
