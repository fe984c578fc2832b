"""The example treebank, random trees, and a plain way to list all parses."""

from functools import cache

from hypothesis import strategies as st

from gramarye import treebank
from tests.samples import EXAMPLES, INPUTS

TRAIN, DEV, TEST = (EXAMPLES / "harbour" / f"{name}.mrg" for name in ("train", "dev", "test"))
FAULTS, RELEASED = INPUTS / "faults", INPUTS / "released" / "v1"


def tree_texts(labels="AB", tags="xy", words="pq", leaves=4):
    leaf = st.builds("({} {})".format, st.sampled_from(tags), st.sampled_from(words))

    def phrases(children):
        joined = st.lists(children, min_size=1, max_size=4).map(" ".join)
        return st.builds("({} {})".format, st.sampled_from(labels), joined)

    return phrases(st.recursive(leaf, phrases, max_leaves=leaves)).map("(ROOT {})".format)


def treebanks(**options):
    return st.lists(tree_texts(**options), min_size=2, max_size=6).map(treebank.read)


@cache
def trained(model):
    return treebank.train(TRAIN, model)


def derivations(forest):
    """Each tree of a forest, as nested (edge, children)."""
    trees = {}
    for number, (item, rule, left, right) in enumerate(forest.edges.tolist()):
        lefts = [()] if rule == -2 else [(tree,) for tree in trees[left]]
        rights = [()] if right < 0 else [(tree,) for tree in trees[right]]
        trees.setdefault(item, []).extend((number, a + b) for a in lefts for b in rights)
    return trees[len(forest.items) - 1]


def edges_of(tree):
    return [tree[0], *(edge for child in tree[1] for edge in edges_of(child))]
