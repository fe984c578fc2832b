import shutil

import pytest

from gramarye import InputError, Note, treebank
from gramarye.treebank.sentences import read_sentences
from tests.tree_samples import FAULTS, RELEASED, TRAIN

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


def test_corpus_search_ids_codes_and_empty_elements_are_no_words(cli, tmp_path):
    model = tmp_path / "model"
    result = cli("treebank", "train", FAULTS / "id-nodes.psd", "-o", model, "--json")
    assert result.json["trees"] == 3
    assert "3 ID nodes, 1 CODE node and 1 empty element" in result.err
    for sentences, count in (("id-nodes.txt", 2), ("id-nodes.psd", 3)):
        records = cli("treebank", "parse", model, FAULTS / sentences, "--json").records
        assert [record["fallback"] for record in records] == [False] * count
    parses = list(treebank.parse(model, FAULTS / "id-nodes.psd"))
    assert treebank.score(FAULTS / "id-nodes.psd", parses).f1 == 100


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (
            "( (IP (NP;*SBJ* (N;{A} a)) (NP *が*) (WNP-1 0) (NUM 0) (SYM *)) (ID 1;JP))",
            "( (IP (NP (N a)) (NUM 0) (SYM *)))",
        ),
        (
            "( (IP (CODE {COM:x}) (N a-b-a-b) (NP *T*-1) (V bjó-búa) (. .-.)) (ID 1,2))",
            "( (IP (N a-b) (V bjó) (. .)))",
        ),
        (
            "/*\na (note\n*/\n( (VERSION (FORMAT dash)))\n"
            "( (IP (N half-way) (V is)) (METADATA (AUTHOR x)) (ID 1))",
            "( (IP (N half-way) (V is)))",
        ),
        (
            "( (S (sn (da La el) (nc ola ola)) (sn.e *0*) (v llegó llegar) (Fp . .)))",
            "( (S (sn (da La) (nc ola)) (v llegó) (Fp .)))",
        ),
        (
            "(S (NP (D the the) (N otters otter)) (V swam swim))",
            "(S (NP (D the) (N otters)) (V swam))",
        ),
    ],
)
def test_what_is_dropped(written, meant):
    with pytest.warns(Note, match="dropped"):
        assert str(treebank.tree(written)) == meant


@pytest.mark.parametrize("text", ["(S (N *a*) (C 0) (ID x))", "( (S (N *a*) (ID x) (CODE 0)))"])
def test_a_penn_file_keeps_words_that_look_like_those(text):
    assert str(treebank.tree(text)) == text


def test_words_without_tags_are_not_taken_for_lemmas():
    with pytest.raises(InputError, match="no part-of-speech tags"):
        treebank.read("(S (NP the ferry) (VP left early))")


def test_a_folder_gets_one_note(tmp_path):
    for name in "abc":
        shutil.copy(FAULTS / "id-nodes.psd", tmp_path / name)
    with pytest.warns(Note, match="and 1 more: .* 9 ID nodes") as notes:
        assert len(treebank.read(tmp_path)) == 9
    assert len(notes) == 1


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (FAULTS / "discontinuous.dbr", "discontinuous trees"),
        ("(S (VP (VB 0) (PRT 2)) (NP (PRP 1)))\tpick it up", "discontinuous trees"),
        (FAULTS / "alpino-style.xml", "treebank in XML"),
        ("%% word tag\n#BOS 1\nWir PPER -- SB 500\n#EOS 1", "NEGRA export"),
        (FAULTS / "ud.conllu", "this is CoNLL-U"),
        (RELEASED / "pcfg.model", "a gramarye model or checkpoint"),
    ],
)
def test_an_error_says_what_the_file_is(trees, message):
    with pytest.raises(InputError, match=message):
        treebank.train(trees)
    with pytest.raises(InputError, match=message):
        treebank.score("(S (N a))", trees)


@pytest.mark.parametrize("path", [FAULTS / "alpino-style.xml", RELEASED / "pcfg.model"])
def test_such_a_file_is_not_parsed_as_words(path):
    with pytest.raises(InputError, match="this is a"):
        read_sentences(path)


def test_trees_between_sgml_tags_are_read():
    assert len(treebank.read("<DOC>\n<sentence id=1>\n( (S (N a)))\n</sentence>\n</DOC>")) == 1


def test_a_model_in_the_folder_does_not_break_the_next_training(tmp_path):
    shutil.copy(TRAIN, tmp_path)
    shutil.copy(RELEASED / "stopped.model.checkpoint", tmp_path)
    treebank.train(tmp_path).save(tmp_path / "b.mrg")
    assert treebank.read(tmp_path) == treebank.read(TRAIN)
