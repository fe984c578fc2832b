import pytest

from gramarye import InputError, treebank
from tests.tree_samples import TRAIN, trained


def test_inspection_shows_the_prepositions_apart(cli, tmp_path):
    trained("latent").save(tmp_path / "model")
    states = cli("treebank", "inspect", tmp_path / "model", "IN", "--json").json["states"]
    assert {state["words"][0][0] == "of" for state in states} == {True, False}
    assert sum(state["count"] for state in states) == pytest.approx(TRAIN.read_text().count("(IN"))
    assert "IN-" in cli("treebank", "inspect", tmp_path / "model", "PP").out
    with pytest.raises(InputError, match="no latent states"):
        treebank.inspect(trained("pcfg"))
