import shutil

import pytest

from gramarye import InputError, Note, treebank
from gramarye.treebank.sentences import InputSentence, read_sentences
from tests.tree_samples import FAULTS, trained


def test_sentences():
    assert read_sentences("1/2/CD (/(", "tagged") == [
        InputSentence(("1/2", "-LRB-"), ("CD", "-LRB-"))
    ]
    assert read_sentences("(S (A a))") == [InputSentence(("a",), ("A",))]
    assert read_sentences("( see below )") == [InputSentence(("-LRB-", "see", "below", "-RRB-"))]
    with pytest.raises(InputError, match=':2: "b" has no tag'):
        read_sentences("a/A\nb", "tagged")


def test_conllu_gives_its_words_and_tags(cli, tmp_path):
    path, tagged = FAULTS / "ud.conllu", InputSentence(("We", "row"), ("PRP", "VBP"))
    (tmp_path / "bank").mkdir()
    shutil.copy(path, tmp_path / "bank")
    for given in (path, path.read_text(), tmp_path / "bank"):
        assert read_sentences(given) == read_sentences(given, "tagged") == [tagged]
    assert read_sentences(path, "words") == [InputSentence(tagged.words)]
    treebank.train("(S (PRP We) (VBP row))").save(tmp_path / "model")
    assert cli("treebank", "parse", tmp_path / "model", path).out == "(S (PRP We) (VBP row))\n"


@pytest.mark.parametrize("model", ["pcfg", "latent"])
def test_a_line_over_the_limit_is_refused_alone(cli, file, tmp_path, model):
    trained(model).save(tmp_path / "model")
    lines = file(["we saw Dover .", "a " * 100_000, "we saw the ferry ."])
    result = cli("treebank", "parse", tmp_path / "model", lines, "--json", "--retag")
    assert result.code == 3
    assert [record["fallback"] for record in result.records] == [False, True, False]
    assert result.records[1]["tree"] == f"(ROOT (NOPARSE{' (X a)' * 100_000}))"
    assert result.err.count("corpus.txt:2: not parsed, being longer than the limit") == 1
    assert "400 words" in result.err and "had no parse" not in result.err


def test_the_limit_from_python():
    parser, long = treebank.train("(S (A a))"), [("a", "A")] * 401
    with pytest.warns(Note, match="<sentences>:2: not parsed"):
        short, flat = treebank.parse(parser, ["a", long])
    assert (str(short), str(flat)) == ("(S (A a))", f"(NOPARSE{' (A a)' * 401})")
    with pytest.raises(InputError, match="limit for parsing, 400"):
        parser.parse(long)
