from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye import InputError, Note, treebank
from tests.samples import INPUTS
from tests.tree_samples import DEV, FAULTS, trained, tree_texts

GOLD = "(TOP (S (NP (D a) (N dog)) (VP (V ran) (PRT (P off))) (. .)))"
PARAMS = "DELETE_LABEL TOP\nDELETE_LABEL .\nDELETE_LABEL ''\nEQ_LABEL ADVP PRT\nCUTOFF_LEN 3\n"


def plain_brackets(tree):
    """From NLTK's tree, by the positions of its leaves."""
    tree = tree.to_nltk()
    leaves = tree.treepositions("leaves")
    return Counter(
        (tree[at].label(), frozenset(n for n, leaf in enumerate(leaves) if leaf[: len(at)] == at))
        for at in tree.treepositions()
        if at and at not in leaves and tree[at].height() > 2
    )


@given(tree_texts(tags="x", words="p", leaves=5), st.data())
def test_counts_match_a_plain_scorer(text, data):
    gold = treebank.tree(text)
    test = treebank.tree(data.draw(tree_texts(tags="x", words="p", leaves=5)))
    size = min(len(gold.words), len(test.words))
    gold, test = (t.keeping([at < size for at in range(len(t.words))]) for t in (gold, test))
    wanted, given_ = plain_brackets(gold), plain_brackets(test)
    crossing = sum(
        n for (_, a), n in given_.items() if any(a & b and a - b and b - a for _, b in wanted)
    )
    found = treebank.score(gold, test)
    assert (found.matched, found.gold, found.test, found.average_crossing) == (
        (wanted & given_).total(),
        wanted.total(),
        given_.total(),
        crossing,
    )


def test_collins_settings():
    test = "( (S (NP (D a) (V dog)) (VP (V ran) (ADVP (P off) (. .)))))"
    found = treebank.score(GOLD, test)
    assert (found.f1, found.exact_match, found.tagging_accuracy) == (100, 100, 75)


def test_a_failed_parse_counts_against_recall_except_as_evalb(cli, file):
    files = INPUTS / "two.mrg", INPUTS / "failed-parse.mrg"
    result = cli("treebank", "score", *files, "--json")
    assert [result.json[k] for k in ("recall", "precision", "failed", "sentences")] == [
        50,
        100,
        1,
        2,
    ]
    assert "1 failed parse" in result.err
    evalb = cli("treebank", "score", *files, "--params", file(PARAMS, "c.prm")).out
    assert "Number of Skip  sentence  =      1\n" in evalb
    assert "Bracketing Recall         = 100.00\n" in evalb
    assert "-- len<=3 --\nNumber of sentence        =      0\n" in evalb


def test_evalb_rows():
    tests = [
        "",
        "(D a) (N dog) (V ran) (P off)",
        GOLD.replace("dog", "cat"),
        GOLD.replace("TOP", "ROOT"),
        GOLD.replace("(. .)", "(N .)"),
    ]
    rows = treebank.score([GOLD] * 5, "\n".join(tests), params=PARAMS).rows
    assert [(row.status, len(row.matched), len(row.test)) for row in rows] == [
        ("skipped", 0, 0),
        ("valid", 0, 0),
        ("error", 0, 0),
        ("valid", 4, 5),
        ("error", 0, 0),
    ]


def test_a_quote_that_only_one_tree_deletes():
    gold, test = "(S (NP (N dogs) (POS ')) (N food))", "(S (NP (N dogs) ('' ')) (N food))"
    assert treebank.score(gold, test, params=PARAMS).errors == 1
    assert treebank.score(gold, test, params=PARAMS + "QUOTE_LABEL ''\nQUOTE_LABEL POS").f1 == 100


@pytest.mark.parametrize(
    ("test", "params", "message"),
    [
        (GOLD.replace("dog", "cat"), None, ':1: the parse has "cat" where the gold tree has "dog"'),
        (f"{GOLD}\n{GOLD}", None, "gold trees are 1 and the parses 2"),
        ("", None, "gold trees are 1 and the parses 0"),
        (GOLD, "\nLABELLED 1", ':2: "LABELLED" is not one of'),
        (GOLD.replace("(. .)", "(. .) (N x)"), None, 'longer than the gold tree: .* with "x"'),
    ],
)
def test_errors(test, params, message):
    with pytest.raises(InputError, match=message):
        treebank.score(GOLD, test, params=params)


@given(st.lists(st.sampled_from(["LABELED", "EQ_LABEL", "DELETE_LABEL", "0", "²", "S", "#", "\n"])))
@pytest.mark.filterwarnings("ignore::gramarye.Note")
def test_any_parameters_give_a_score_or_an_input_error(pieces):
    try:
        assert treebank.score(GOLD, GOLD, params=" ".join(pieces)).exact_match == 100
    except InputError as error:
        assert error.line


def test_unlabelled_spans_and_labels(cli, file):
    gold, test = (
        file(GOLD, "gold"),
        file(str(treebank.right_branching(treebank.tree(GOLD))), "test"),
    )
    assert cli("treebank", "score", gold, test, "--json").json["f1"] == 0
    assert cli("treebank", "score", gold, test, "--json", "--unlabelled").json["matched"] == 3
    spans = cli("treebank", "score", gold, test, "--json", "--spans").json
    assert (spans["matched"], spans["gold"], spans["right_branching"]) == (2, 3, spans["f1"])
    labels = cli("treebank", "score", gold, gold, "--json", "--by-label").json["labels"]
    assert (sorted(labels), labels["NP"]["f1"]) == (["NP", "PRT", "S", "VP"], 100)


def test_the_paired_bootstrap_tells_a_difference_from_none():
    good = treebank.score(DEV, trained("pcfg").parse_all(DEV))
    bad = treebank.score(DEV, map(treebank.right_branching, treebank.read(DEV)))
    gap = treebank.bootstrap(good, bad, samples=500)
    assert gap.p < 0.01 and gap.low < gap.f1 == good.f1 < gap.high
    assert treebank.bootstrap(good, good, samples=500).p == 1


def test_a_short_parse_is_called_short():
    with pytest.raises(InputError, match='shorter than the gold tree: it ends before "home"'):
        treebank.score(FAULTS / "short-gold.mrg", FAULTS / "short-test.mrg")


def test_spmrl_features_are_no_part_of_a_label_except_to_evalb():
    files = FAULTS / "spmrl-gold.mrg", FAULTS / "spmrl-test.mrg"
    found = treebank.score(*files)
    assert (found.f1, found.tagging_accuracy) == (100, 100)
    assert treebank.score(*files, params=PARAMS).f1 == 50  # The outer bracket and SENT.


@pytest.mark.parametrize("params", [None, PARAMS])
def test_a_word_with_a_no_break_space(params):
    assert treebank.score(FAULTS / "nbsp.mrg", FAULTS / "nbsp.mrg", params=params).f1 == 100


SMALL = "(TOP (S (NP (N a)) (VP (V b))))"


@pytest.mark.parametrize(
    ("gold", "test", "row"),
    [
        (f"( {SMALL})", SMALL, ("valid", 3, 4, 3)),
        (SMALL, f"( {SMALL})", ("valid", 3, 3, 4)),
        (SMALL, SMALL.replace("(V b)", "(V b) (X )"), ("error", 0, 0, 0)),
        (SMALL, SMALL.replace("(V b)", "(V b) (. ) (X)"), ("valid", 3, 3, 3)),
        (SMALL, SMALL.replace("(NP", "("), ("valid", 2, 3, 3)),
        (SMALL, SMALL[:-2], ("error", 0, 0, 0)),
        (SMALL, "(ROOT (NP (N a))) (ROOT (VP (V b)))", ("valid", 2, 3, 4)),
        (SMALL, "(TOP )", ("skipped", 0, 0, 0)),
    ],
)
def test_odd_trees_get_the_rows_that_the_evalb_program_prints(cli, file, gold, test, row):
    (found,) = treebank.score(gold, test, params=PARAMS).rows
    assert (found.status, len(found.matched), len(found.gold), len(found.test)) == row
    files = file(gold, "gold"), file(test, "test"), "--params", file(PARAMS, "prm")
    printed = cli("treebank", "score", *files, "--json").json
    assert (printed["matched"], printed["gold"], printed["test"]) == row[1:]


def test_parameters_are_read_as_the_evalb_program_reads_them():
    read = treebank.Parameters.read
    plain = read("LABELED 1")
    assert read("MAX_ERROR -1\nCUTOFF_LEN 40 # words\nLABELED 1x") == plain
    assert read("CUTOFF_LEN 7 # words\nDELETE_LABEL #") == replace(plain, cutoff=7, deleted={"#"})
    with pytest.warns(Note, match='extra-key.prm:2: "DELETE_WORD" is not one of'):
        assert read(FAULTS / "extra-key.prm") == plain
    for line in ("DELETE_LABEL TOP # root", "EQ_LABEL A B # same", " LABELED 0"):
        with pytest.warns(Note, match=":2: .* the line has no effect"):
            assert read(f"DEBUG 0\n{line}") == plain
    with pytest.warns(Note, match="takes a number"):
        assert read("CUTOFF_LEN many").cutoff == 0
