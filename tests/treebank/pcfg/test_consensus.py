from hypothesis import given, settings

from gramarye import treebank
from gramarye.treebank.pcfg.consensus import Consensus, elected
from gramarye.treebank.training import TrainingOptions
from tests.tree_samples import treebanks


def consensus(trees):
    return Consensus.trained(treebank.read(trees), TrainingOptions(vertical=1))


def test_a_bracket_wins_by_the_votes_of_parses_that_each_lose():
    left = [f"(S (A (X x) ({label} (Y y))) (Z z))" for label in "CDE"]
    trees = left * 2 + ["(S (X x) (B (Y y) (Z z)))"] * 3
    assert str(treebank.train(trees, vertical=1).parse("x y z")) == trees[-1]
    assert str(consensus(trees).parse("x y z")) == "(S (A (X x) (Y y)) (Z z))"


def test_of_two_crossing_brackets_the_likelier_stays():
    votes = {("S", 0, 3): 0.3, ("T", 0, 3): 0.2, ("A", 0, 2): 0.45, ("B", 1, 3): 0.55}
    assert elected(votes | {("C", 0, 1): 0.39}, 3) == {(1, 3): ["B"], (0, 3): ["S"]}


def test_a_unary_chain_keeps_its_order_whatever_the_votes():
    trees = ["(S (A (B (X x))) (Y y))"] * 3 + ["(S (B (X x)) (Y y))"] * 2
    assert str(consensus(trees).parse("x y")) == trees[0]


def test_a_sentence_without_a_parse_gets_a_fallback():
    assert consensus("(S (X x) (Y y))").parse("y x x", ["Y", "X", "X"]).fallback


@settings(max_examples=40)
@given(treebanks())
def test_it_has_every_majority_bracket_and_none_below_the_quorum(trees):
    parser, words = consensus(trees), trees[0].words
    tree = parser.parse(words)
    votes = {b: n for b, n in parser.posteriors(words).items() if b[0] in "AB"}
    assert treebank.tree(str(tree)) == tree
    assert all(votes[b] > 0.39 for b in tree.brackets if b[1:] != (0, len(words)))
    for (label, i, j), count in votes.items():
        rivals = [n for (_, a, b), n in votes.items() if a < i < b < j or i < a < j < b]
        if count > max([0.4, *rivals]) + 0.01:
            assert (label, i, j) in tree.brackets
