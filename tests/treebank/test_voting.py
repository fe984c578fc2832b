import statistics

from hypothesis import given
from hypothesis import strategies as st

from gramarye import treebank
from gramarye.treebank.voting import majority
from tests.tree_samples import tree_texts


@given(st.lists(tree_texts(tags="x", words="p", leaves=6), min_size=1, max_size=5))
def test_the_vote_has_just_the_brackets_of_a_majority(texts):
    trees = treebank.read(texts)
    size = min(len(tree.words) for tree in trees)
    trees = [tree.keeping([at < size for at in range(len(tree.words))]) for tree in trees]
    voted = majority(trees)
    assert treebank.tree(str(voted)) == voted
    for bracket in {b for tree in (*trees, voted) for b in tree.brackets if b[1:] != (0, size)}:
        copies = [tree.brackets.count(bracket) for tree in trees]
        assert voted.brackets.count(bracket) == statistics.median_low(copies)


def test_tags_a_disputed_top_and_fallbacks():
    trees = treebank.read("(A (N a)) (B (V a)) (C (V a))" + " (NOPARSE (N a))" * 4)
    assert str(majority(trees)) == "(A (V a))"
    assert majority(trees[3:]).fallback
