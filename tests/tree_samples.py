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


ODD_TREES = tree_texts(
    ["S", "NP+X", "Ü|<a>", "@b^"], ["$", "-LRB-", "N-N"], ["a/b", "\\", "#", "猫"], 8
)


def treebanks(**options):
    return st.lists(tree_texts(**options), min_size=2, max_size=6).map(treebank.read)


@cache
def trained(model):
    return treebank.train(TRAIN, model)
