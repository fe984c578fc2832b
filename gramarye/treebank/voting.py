"""Any parsers as one, by a vote on each bracket."""

from collections import Counter
from collections.abc import Sequence

from gramarye.treebank.archive import State
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Bracket, Tree


def majority(trees: Sequence[Tree]) -> Tree:
    """The brackets that more than half of the trees have. No two of those can cross.

    >>> from gramarye.treebank import read
    >>> print(majority(read("(S (A (X a)) (X b)) (S (A (X a)) (B (X b))) (S (X a) (C (X b)))")))
    (S (A (X a)) (X b))
    """
    trees = [tree for tree in trees if not tree.fallback] or trees
    votes: Counter[tuple[Bracket, int]] = Counter()
    depths: Counter[tuple[Bracket, int]] = Counter()
    for tree in trees:
        copies: Counter[Bracket] = Counter()
        above: Counter[tuple[int, int]] = Counter()
        for bracket in tree.brackets:
            votes[bracket, copies[bracket]] += 1
            depths[bracket, copies[bracket]] += above[bracket[1:]]
            copies[bracket] += 1
            above[bracket[1:]] += 1
    won = [key for key, count in votes.items() if 2 * count > len(trees)]
    won.sort(key=lambda key: (key[0][1], -key[0][2], depths[key] / votes[key]))
    tags = tuple(
        Counter(c).most_common(1)[0][0] for c in zip(*(t.tags for t in trees), strict=True)
    )
    brackets = tuple(bracket for bracket, _ in won)
    first, whole = trees[0], (0, len(tags))
    if first.brackets and first.brackets[0][1:] == whole and not (won and brackets[0][1:] == whole):
        # The members agree that the sentence is a phrase, if not on its label.
        tops = Counter(t.brackets[0] for t in trees if t.brackets and t.brackets[0][1:] == whole)
        brackets = (tops.most_common(1)[0][0], *brackets)
    return Tree(first.words, tags, brackets, first.root)


class Vote(Parser):
    """Gives the brackets that most of its members give."""

    kind = "vote"

    def __init__(self, members: Sequence[Parser]) -> None:
        self.members = members

    def tree(self, sentence: Sentence) -> Tree:
        """The majority's tree."""
        return majority([member.tree(sentence) for member in self.members])

    def state(self) -> State:
        """What a model file holds."""
        return {"members": [{"kind": member.kind, **member.state()} for member in self.members]}
