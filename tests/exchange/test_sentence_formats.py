"""Banks and samples, as corpora and lexicons."""

import pytest

from gramarye import Corpus, Lexicon, convert
from tests.samples import INPUTS

FAULTS = INPUTS / "faults"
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
the\tthe\tthe\tDEF\tnp/n\tO\t[]
"""
AUTO = r"""ID=a.1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 0 2> (<T S[dcl] 1 2> (<L S/S RB RB Now S_1/S_1>) (<T S[dcl] 0 2> (<T S[dcl] 1 2> (<T NP 0 1> (<L N NN NN rain N>) ) (<L S[dcl]\NP VBZ VBZ falls S[dcl]\NP_2>) ) (<L S\S RB RB here S_3\S_3>) ) ) (<L . . . . .>) )
"""  # noqa: E501


def test_the_bank_in_two_commands(cli, file, tmp_path):
    result = cli("convert", file(PMB), "--from", "pmb", "--to", "typed", "-o", tmp_path / "out")
    assert "left out 1 of 2 sentences with no derivation" in result.err
    assert (tmp_path / "out").read_text() == (
        "Tom:e sees:<e,<e,t>> #:e\n"
        "# line 9 is left out: who Tom the (no rule joins its phrases S/(S/NP), NP and NP/N)\n"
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
        (
            r"# a|b|comment" "\n" r"a|b|X|NP ,|,|, c|V|S[b]\NP",
            "supertags",
            "structures",
            "BA(a|b, c)",
        ),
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


def test_own_types_and_montagues(cli, file):
    bank = file(r"a|D|NP/N man|N|N looks|V|(S\NP)/PP up|P|PP")
    command = "convert", bank, "--from", "supertags", "--to", "typed"
    assert cli(*command).out == "a:<n,e> man:n looks:<pp,<e,t>> up:pp\n"
    assert cli(*command, "--types", "montague").out == (
        "a:<<e,t>,e> man:<e,t> looks:<<e,t>,<e,t>> up:<e,t>\n"
    )


def test_keep_lower_and_types():
    result = convert(PMB, "pmb", "typed", keep=True, lower=True, types="np :: i")
    assert result.text.splitlines()[1] == "who:<<i,t>,t> tom:i the:<n,i>"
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


@pytest.mark.parametrize(
    ("name", "source", "to", "expected"),
    [
        ("pmb3.conll", "pmb", "typed", "otters:e swim:<e,t>\n"),
        ("pound.stagged", "supertags", "plain", "\\# 200 went\n"),
        ("ja-features.auto", "auto", "typed", "亀:e が:<e,e> 泳ぐ:<e,t>\n"),
        ("extended.auto", "auto", "structures", "BA(we, rowed)\n"),
        ("four-fields.stagged", "supertags", "typed", "we:e row:<e,t>\nthey:e sail:<e,t>\n"),
        ("abbadingo.dat", "abbadingo", "plain", "a b\na a b b\n*b a\n"),
        ("ud.conllu", "conllu", "plain", "we row\n"),
    ],
)
def test_other_tools_files(cli, file, name, source, to, expected):
    saved_on_windows = "\ufeff" + (FAULTS / name).read_text("utf-8").replace("\n", "\r\n")
    for path in FAULTS / name, file(saved_on_windows):
        result = cli("convert", path, "--from", source, "--to", to, "--lower")
        assert (result.code, result.out) == (0, expected)


@pytest.mark.parametrize("gap", ["\t", " "])
def test_release_3_of_the_pmb_with_a_hashtag_and_with_no_slash(gap):
    rows = ["# raw sent = #Row won a big race", "#Row|row|ORG|np|O|[]", r"won|win|EPS|s\np|O|[]"]
    assert convert("\n".join(rows).replace("|", gap), "pmb", "plain").text == "\\#Row won\n"
    assert convert("Hi|hi|GRE|s:intj|O|[]".replace("|", gap), "pmb", "typed").text == "Hi:t\n"


def test_a_supertaggers_further_fields():
    result = convert(
        r"We|we|PRP|O|NP and/or|and/or|VBP|O|S\NP" "\nHi|hi|UH|O|S", "supertags", "typed"
    )
    assert result.text == "We:e and/or:<e,t>\nHi:t\n"
    assert result.notes == ["took field 5 of 5 as the category"]


def test_tagged_text_may_start_with_a_pound_sign():
    assert convert("# and/or a comment\n#/# 200/CD", "tagged", "plain").text == "\\# 200\n"
    assert "a comment needs a space" in convert("#row/N won/V", "tagged", "plain").notes[0]


@pytest.mark.parametrize("table", ["PRP e\nVBP <e,t>", "PRON e\nVERB <e,t>"])
def test_conllu_takes_a_table_of_either_kind_of_tag(table):
    assert convert(FAULTS / "ud.conllu", "conllu", "typed", types=table).text == "We:e row:<e,t>\n"


def test_the_contests_empty_and_unlabelled_strings():
    result = convert("5 2\n1 0\n-1 1 0\n0 2 0 1\n1 1 1", "abbadingo", "plain")
    assert (result.text, result.sentences, result.skipped) == ("*0 1\n1\n", 4, [2, 3])
    assert len(result.notes) == 3 and "promises 5 strings" in result.notes[0]
    assert convert("2 2\n2 0 1\n1 1", "abbadingo", "plain").text == "0 1\n1\n"
