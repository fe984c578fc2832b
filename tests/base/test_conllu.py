import pytest

from gramarye import InputError
from gramarye.base import conllu
from tests.samples import INPUTS
from tests.tree_samples import trained


def row(number, word, upos="X", xpos="_"):
    return "\t".join([str(number), word, "_", upos, xpos, *"_____"]) + "\n"


def read(text):
    return list(conllu.sentences(text, "a.conllu"))


def test_words_and_tags():
    text = (INPUTS / "faults" / "ud.conllu").read_text()
    assert conllu.recognised(text)
    assert read(text) == read("\ufeff" + text.strip().replace("\n", "\r\n"))
    assert read(text) == [(2, ("We", "row"), ("PRP", "VBP"))]


def test_contractions_and_empty_nodes_are_no_words():
    text = row("1-2", "du") + row(1, "de", "ADP") + row(2, "le", "DET", "D") + row("2.1", "est")
    assert conllu.recognised(text)
    assert read(text + "\n\n" + row(1, "10 000", "_") + row(2, "#", "_")) == [
        (2, ("de", "le"), ("ADP", "DET")),
        (7, ("10_000", "#"), None),
    ]


@pytest.mark.parametrize("text", ["1 more thing", "# a\n1\tWe row", "We\trow\ta\tb\tc", ""])
def test_other_texts_are_not_recognised(text):
    assert not conllu.recognised(text)


@pytest.mark.parametrize("command", ["treebank parse model", "grael induce -o induced", "learn"])
@pytest.mark.parametrize(
    "text", ["A title\n" + row(1, "a"), "# text = a\n" + row(1, "a").expandtabs()]
)
def test_a_damaged_file_is_not_read_as_words(cli, file, tmp_path, monkeypatch, command, text):
    monkeypatch.chdir(tmp_path)
    trained("pcfg").save("model")
    result = cli(*command.split(), file(text))
    assert result.code == 2 and "CoNLL-U" in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1, "a") + row(2, "b").replace("\t", " "), "a.conllu:2: CoNLL-U has 10 columns"),
        (row(1, "a") + row(1, "b"), ":2: word 2 has the ID .*an empty line must end"),
        (row(1, ""), ":1: the word's form is empty"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
