"""The files that 0.2.0 wrote."""

import shutil

import pytest

from gramarye.grael.environment import Environment
from tests.tree_samples import RELEASED

MODELS = ["ccm", "committee", "discovered", "latent", "mi", "pcfg", "pmpg"]


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_parses_as_it_did(cli, name):
    result = cli("treebank", "parse", RELEASED / f"{name}.model", RELEASED / "sentences.mrg")
    assert (result.code, result.out) == (0, (RELEASED / f"{name}.parsed").read_text())


def test_every_released_model_is_tested():
    assert sorted(path.stem for path in RELEASED.glob("*.model")) == MODELS


def test_a_released_checkpoint_goes_on_from_its_agents(cli, tmp_path, monkeypatch):
    arguments = "grael", "optimize", RELEASED / "train.mrg", "--validation", RELEASED / "dev.mrg"
    arguments += "--model", "pcfg", "--agents", 4, "--rounds", 6, "--patience", 6, "--json", "-o"
    whole = cli(*arguments, tmp_path / "whole.model").json
    shutil.copyfile(RELEASED / "stopped.model.checkpoint", tmp_path / "stopped.model.checkpoint")
    monkeypatch.setattr(Environment, "founder", None)
    resumed = cli(*arguments, tmp_path / "stopped.model", "--resume").json
    assert [r["fitness"] for r in resumed["rounds"]] == [r["fitness"] for r in whole["rounds"]]
    assert (tmp_path / "stopped.model").read_bytes() == (tmp_path / "whole.model").read_bytes()
    assert not (tmp_path / "stopped.model.checkpoint").exists()
