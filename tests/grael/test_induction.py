import pytest

from gramarye import grael, treebank
from tests.tree_samples import DEV, TRAIN

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@pytest.mark.parametrize("variant", ["3a", "3b", "3ab-2"])
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_induction_reads_no_brackets(tmp_path, variant, preset):
    trees = treebank.read(TRAIN)[:50]
    flat = [" ".join(map("/".join, zip(t.words, t.tags, strict=True))) for t in trees]
    options = {"variant": variant, "preset": preset, "agents": 3, "rounds": 1}
    grael.induce(trees, tmp_path / "a", **options)
    grael.induce(flat, tmp_path / "b", input="tagged", **options)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert len(treebank.load(tmp_path / "a").parse("we saw the ferry .").words) == 5


def test_the_default_inducer_beats_right_branching_and_is_replaceable():
    scores = grael.induce(TRAIN, validation=DEV, rounds=1).scores
    assert scores["committee"].f1 > scores["right-branching"].f1

    def branching(sentences):
        return treebank.train(map(treebank.right_branching, sentences))

    outcome = grael.induce(TRAIN, inducer=branching, validation=DEV, rounds=1, agents=2)
    assert outcome.system == "GRAEL-3A"
    assert outcome.scores["fittest"].f1 == outcome.scores["right-branching"].f1
