from hypothesis import given
from hypothesis import strategies as st

from gramarye import treebank
from tests.tree_samples import ODD_TREES, tree_texts


@given(ODD_TREES, st.integers(1, 3), st.none() | st.integers(0, 2), st.booleans(), st.booleans())
def test_binarisation_is_reversible(text, vertical, horizontal, collapse, leftward):
    tree = treebank.tree(text)
    nodes = treebank.Binarisation(vertical, horizontal, collapse, leftward).apply(tree)
    assert treebank.restore(nodes, tree.words) == tree


@given(tree_texts(leaves=8), st.integers(1, 3), st.none() | st.integers(1, 2))
def test_markovisation_is_nltks(text, vertical, horizontal):
    tree = treebank.tree(text)
    theirs = tree.to_nltk()
    theirs.chomsky_normal_form(horzMarkov=horizontal, vertMarkov=vertical - 1)
    ours = treebank.Binarisation(vertical, horizontal).apply(tree)
    assert sorted(str(n.symbol) for n in ours) == sorted(t.label() for t in theirs.subtrees())
