from itertools import product

import nltk
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.ccg import chart as ccg
from nltk.ccg.lexicon import fromstring

import gramarye
from gramarye import Basic, Corpus, InputError, Lexicon, Over, Under, convert
from tests.samples import INPUTS, PAPER

PMB = """\
# newdoc id = p1
# tok:gold\ttok:gold\tsym:gold\tsem:gold\tcat:gold\tsns:gold\trol:gold
Tom\tTom\ttom\tPER\tn\tO\t[]
sees\tsees\tsee\tENS\t(s:dcl\\np)/np\tO\t[]
#\t#\t#\tNIL\tnp\tO\t[]
.\t.\t.\tNIL\t.\tO\t[]

# newdoc id = p2
who\twho\twho\tQUE\ts:wq/(s:dcl/np)\tO\t[]
Tom\tTom\ttom\tPER\tnp\tO\t[]
sees\tsees\tsee\tENS\t(s:dcl\\np)/np\tO\t[]
"""
AUTO = r"""ID=a.1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 0 2> (<T S[dcl] 1 2> (<L S/S RB RB Now S_1/S_1>) (<T S[dcl] 0 2> (<T S[dcl] 1 2> (<T NP 0 1> (<L N NN NN rain N>) ) (<L S[dcl]\NP VBZ VBZ falls S[dcl]\NP_2>) ) (<L S\S RB RB here S_3\S_3>) ) ) (<L . . . . .>) )
"""  # noqa: E501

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


def test_the_bank_in_two_commands(cli, file, tmp_path):
    result = cli("convert", file(PMB), "--from", "pmb", "--to", "typed", "-o", tmp_path / "out")
    assert "1 of 2 sentences do not reduce to S by application alone" in result.err
    assert (tmp_path / "out").read_text() == (
        "Tom:e sees:<e,<e,t>> #:e\n# line 9 is left out: who Tom sees\n"
    )
    assert cli("learn", tmp_path / "out", "--repair").code == 0


@pytest.mark.parametrize(
    ("text", "source", "to", "expected"),
    [
        (PMB, "pmb", "plain", "Tom sees #"),
        (PMB.replace("\t", " ").replace("\n", "\r\n"), "pmb", "structures", "BA(Tom, FA(sees, #))"),
        (PMB.replace("\n\n", "\n\t\t\t\n"), "pmb", "lexicon", "Tom  := NP"),
        (AUTO, "auto", "structures", "FA(Now, BA(BA(rain, falls), here))"),
        (AUTO, "auto", "typed", "Now:<t,t> rain:e falls:<e,t> here:<t,t>"),
        (r"#|#|x" "\n" r"a|b|X|NP ,|,|, c|V|S[b]\NP", "supertags", "structures", "BA(a|b, c)"),
    ],
)
def test_banks(text, source, to, expected):
    result = convert(text, source, to)
    assert result.text.splitlines()[0] == expected
    assert (
        result.lexicon == Lexicon.parse(result.text)
        if to == "lexicon"
        else result.corpus == Corpus.of(result.text)
    )


def test_keep_lower_and_types():
    result = convert(PMB, "pmb", "typed", keep=True, lower=True, types="np :: i")
    assert result.text.splitlines()[1] == "who:<<i,t>,t> tom:i sees:<i,<i,t>>"
    assert (result.sentences, result.skipped) == (2, [9])


@pytest.mark.parametrize(
    "table",
    [
        "N e\nV <e,t>\nV <e, <e,t>>\n, -",
        'N,e\r\nV,"<e,t>"\r\nV,"<e,<e,t>>"\r\n",",-',
        "sep=;\nN;e;a name\n;;\nV;<e,t>;\nV\t<e,<e,t>>\n, :: -",
    ],
)
def test_tagged_text_takes_the_types_that_fit(table):
    text = "Ann/N sleeps/V\nAnn/N ,/, sees/V Bob/N\nAnn/N Bob/N"
    result = convert(text, "tagged", "typed", types=table)
    assert (str(result.corpus), result.skipped) == (
        "Ann:e sleeps:<e,t>\nAnn:e sees:<e,<e,t>> Bob:e\n",
        [3],
    )
    assert convert(text, "tagged", "lexicon", types=table).lexicon.accepts("Bob sees Ann")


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


BODIES = st.lists(st.sampled_from(["S", "A", "B", "A", "'a'", "'b'"]), min_size=1, max_size=3)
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
    assume(language[start])
    text = f"%start {start}\n" + "\n".join(f"{head} -> {' '.join(body)}" for head, body in rules)
    lexicon = convert(text, "cfg", "lexicon").lexicon
    assert {"".join(s) for s in strings("ab", 5) if lexicon.accepts(s)} == language[start]


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("S -> 'a' A\nA -> 'b' |", "cfg", ":2: A has an empty rule"),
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
        convert(text, source, "lexicon")
    assert message in str(error.value)


PIECES = [
    *[
        "S",
        "N",
        "a",
        "/",
        "\\",
        "(",
        ")",
        "|",
        "[",
        "]",
        "'",
        '"',
        "#",
        "%",
        "{",
        ",",
        ":-",
        "=>",
        "::",
        ":=",
        "->",
        "(<T",
        "(<L",
        ">)",
        "0",
        "var",
    ],
    " ",
    "\n",
    "\t",
]


@settings(max_examples=300)
@given(
    st.sampled_from(["", ":- S, N\na => ", "S -> ", "a|b|", "a\ta\ta\ta\t", "a := ", "a/"]),
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
)
def test_any_text_gives_a_lexicon_or_an_input_error(start, text):
    for source in ("pmb", "auto", "supertags", "tagged", "lexicon", "result-first", "nltk", "cfg"):
        try:
            types = f"S t\n{text}" if source == "tagged" else None
            result = convert(start + text, source, "lexicon", types=types)
        except InputError as error:
            assert error.cause
        else:
            assert Lexicon.parse(result.text) == result.lexicon
