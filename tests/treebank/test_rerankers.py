import pytest

from gramarye import treebank
from tests.tree_samples import TEST, trained


def test_memory_and_states_learn_what_a_pcfg_cannot():
    """In the example treebank, the preposition decides where its phrase goes."""
    scores = {
        m: treebank.score(TEST, trained(m).parse_all(TEST)) for m in ("pcfg", "pmpg", "latent")
    }
    assert scores["pcfg"].f1 < min(scores["pmpg"].f1, scores["latent"].f1)


@pytest.mark.parametrize("model", ["pcfg", "pmpg", "latent"])
@pytest.mark.parametrize("text", ["(X x)", "( (X x) (Y y))", "(S (S (S x)))"])
def test_the_smallest_treebanks(model, text):
    tree = treebank.tree(text)
    parser = treebank.train(text, model)
    assert parser.parse(tree.words).words == tree.words
    assert parser.parse("u v w").fallback
