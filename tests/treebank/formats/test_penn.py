import unicodedata

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye import InputError, treebank
from gramarye.treebank.sentences import read_sentences
from tests.samples import INPUTS
from tests.tree_samples import FAULTS, ODD_TREES


@given(ODD_TREES)
def test_trees_read_back_equal_here_and_in_nltk(text):
    tree = treebank.tree(text.replace("\\", "\\ "))
    assert treebank.tree(str(tree)) == tree
    assert nltk.Tree.fromstring(str(tree)) == tree.to_nltk()
    assert treebank.tree(tree.to_nltk()) == tree
    assert treebank.tree(tree.to_nltk().pformat(margin=10).replace("\\", "\\ ")) == tree


@given(st.text("()ab -\n\t#/\r\x00", max_size=30))
@pytest.mark.filterwarnings("ignore::gramarye.Note")
def test_any_text_gives_trees_or_an_input_error(text):
    for read in (treebank.read, read_sentences, lambda t: read_sentences(t, "tagged")):
        try:
            found = read(text)
        except InputError as error:
            assert error.line
        else:
            assert all(word and "(" not in word for each in found for word in each.words)


def test_an_outer_bracket_keeps_all_its_children():
    first, second = treebank.read(INPUTS / "outer-bracket.mrg")
    assert [child.label() for child in first.to_nltk()] == ["INTJ", "."]
    assert second.root == "ROOT"


def test_traces_and_function_tags_go():
    (tree,) = treebank.read(INPUTS / "traces.mrg")
    clean = "( (S (NP (PRP We)) (VP (VBD hoped) (S (VP (TO to) (VP (VB sail))))) (. .)))"
    assert str(tree) == clean
    assert treebank.score(INPUTS / "traces.mrg", clean).f1 == 100


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("truncated", "truncated.mrg:2: the tree that opens here is never closed"),
        ("empty-leaf", "empty-leaf.mrg:2: HYPH has no word"),
        ("no-tags", "no-tags.mrg:1: the words have no part-of-speech tags"),
    ],
)
def test_a_broken_treebank_is_named_and_the_model_is_untouched(cli, file, name, message):
    model = file("old", "model")
    result = cli("treebank", "train", INPUTS / f"{name}.mrg", "-o", model)
    assert (result.code, model.read_text()) == (2, "old")
    assert message in result.err


def test_a_tree_that_lacks_a_bracket_does_not_swallow_the_next():
    with pytest.raises(InputError, match=":1: the tree that opens here"):
        treebank.read("(ROOT (S (A a))\n(ROOT (S (A a))))")


def test_files_as_people_save_them(tmp_path):
    clean = "(S (NP (N café)) (V ferme))"
    text = f"\ufeff*x* banner *x*\r\n# id (1)\r\n\r\n{clean}\r\n".replace(" (V", "\r\n\t(V")
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "1.mrg").write_bytes(unicodedata.normalize("NFD", text).encode())
    (tmp_path / "README").write_text("About these trees")
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    assert treebank.read(tmp_path) == [treebank.tree(clean)]


def test_deep_trees_are_read_scored_and_trained_on():
    deep = "(A " * 5000 + "(X x)" + ")" * 5000
    tree = treebank.tree(deep)
    assert (str(tree), treebank.tree(tree.to_nltk())) == (deep, tree)
    assert treebank.score(deep, deep).matched == 5000
    assert treebank.train(deep).parse("x").brackets[0] == ("A", 0, 1)
    with pytest.raises(InputError, match="limit of 20,000"):
        treebank.read("(A " * 10**6)


def test_a_no_break_space_is_part_of_a_word_only_inside_it():
    tree = treebank.tree(FAULTS / "nbsp.mrg")
    assert tree.words[0] == "3\xa01/2"
    assert treebank.train(tree).parse(tree.words) == tree
    assert treebank.tree("(S\xa0(N\xa0a\xa0)\xa0(PU \u3000))").words == ("a", "\u3000")


def test_punctuation_without_a_tag():
    tree = treebank.tree(FAULTS / "bare-punctuation.ptb")
    assert tree.words == ("A", "lontra", "nada", ".")
    assert tree.tags == (">N+art", "H+n", "P+v-fin", ".")
    with pytest.raises(InputError, match=", has no word"):
        treebank.read("(S (N a) (, ))")


@pytest.mark.parametrize(
    "trees",
    [
        FAULTS / "raw-bracket.mrg",
        "(S (-LRB- () (N a) (-RRB- )))",
        "(S (N a) (-RRB- )))",
        "(S (N Acme(r)))",
    ],
)
def test_a_raw_bracket_is_told_its_escape(trees):
    with pytest.raises(InputError, match="written -LRB- or -RRB-"):
        treebank.read(trees)


def test_two_outer_brackets_are_kept_as_written_and_cleaned_to_one():
    text = "( (TOP (S (N a))))"
    assert str(treebank.tree(text, clean=False)) == text
    assert str(treebank.tree(text)) == "(TOP (S (N a)))"
