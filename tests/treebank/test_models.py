import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramarye import InputError, treebank
from tests.tree_samples import DEV, TRAIN, trained

MODELS = ["pcfg", "pmpg", "latent"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for model in MODELS:
        trained(model).save(folder / model)
    return folder


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_model_parses_alike_and_training_repeats(cli, folder, tmp_path, model):
    for kind in ("words", "trees"):
        sentences = [t.words if kind == "words" else t for t in treebank.read(DEV)]
        assert list(treebank.parse(folder / model, sentences)) == list(
            trained(model).parse_all(sentences)
        )
    assert cli("treebank", "train", TRAIN, "--model", model, "-o", tmp_path / "again").code == 0
    assert (tmp_path / "again").read_bytes() == (folder / model).read_bytes()


@given(st.sampled_from(MODELS), st.floats(0, 0.999), st.booleans())
def test_damage_is_an_error_or_harmless(folder, model, place, cut):
    data = bytearray((folder / model).read_bytes())
    data[int(place * len(data))] ^= 0x55
    (folder / "damaged").write_bytes(data[: int(place * len(data))] if cut else data)
    try:
        treebank.load(folder / "damaged").save(folder / "saved")
    except InputError as error:
        assert "damaged:" in str(error)
    else:
        assert (folder / "saved").read_bytes() == (folder / model).read_bytes()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "spoil", [lambda a: a - 10**6, lambda a: a[:1], lambda a: a.astype(object)]
)
def test_arrays_that_do_not_fit_never_reach_a_kernel(folder, tmp_path, model, spoil):
    for part in zipfile.ZipFile(folder / model).namelist()[:-1]:

        def change(name, data, part=part):
            if name == part:
                np.save(out := io.BytesIO(), spoil(np.load(io.BytesIO(data))))
            return out.getvalue() if name == part else data

        with pytest.raises(InputError, match="damaged"):
            treebank.load(rewritten(folder / model, tmp_path / "spoilt", change))


def test_a_later_format_and_other_files(cli, folder, tmp_path):
    def later(name, data):
        return json.dumps(json.loads(data) | {"version": 2}) if name.endswith("json") else data

    model = rewritten(folder / "pcfg", tmp_path / "later", later)
    assert "version 2; upgrade" in cli("treebank", "parse", model, DEV).err
    assert "not a gramarye model" in cli("treebank", "parse", TRAIN, DEV).err
    assert "No such file" in cli("treebank", "parse", tmp_path / "none", DEV).err
