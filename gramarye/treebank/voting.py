"""A committee of any parsers, by a majority vote on each bracket (Henderson and Brill 1999)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Self, TypeVar

from gramarye.treebank.archive import Stored, check_fit
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Bracket, Tree, outer_first

T = TypeVar("T")


def majority(trees: Sequence[Tree]) -> Tree:
    """The brackets that more than half of the trees have. No two of those can cross.

    >>> from gramarye.treebank import read
    >>> print(majority(read("(S (A (X a)) (X b)) (S (A (X a)) (B (X b))) (S (X a) (C (X b)))")))
    (S (A (X a)) (X b))
    """
    trees = [tree for tree in trees if not tree.fallback] or trees
    first, brackets = trees[0], _majority_brackets(trees)
    whole = (0, len(first.words))
    if _top_span(first.brackets) == whole and _top_span(brackets) != whole:
        # The members agree that the sentence is a phrase, if not on its label.
        tops = [tree.brackets[0] for tree in trees if _top_span(tree.brackets) == whole]
        brackets.insert(0, _commonest(tops))
    tags = tuple(map(_commonest, zip(*(tree.tags for tree in trees), strict=True)))
    return Tree(first.words, tags, tuple(brackets), first.root)


def _majority_brackets(trees: Sequence[Tree]) -> list[Bracket]:
    """Parents first. Brackets over one span come in the order of their mean depth there."""
    # A unary chain may repeat a bracket, so each copy is a candidate of its own.
    depths: dict[tuple[Bracket, int], list[int]] = defaultdict(list)
    for tree in trees:
        copies: Counter[Bracket] = Counter()
        above: Counter[tuple[int, int]] = Counter()
        for bracket in tree.brackets:
            depths[bracket, copies[bracket]].append(above[bracket[1:]])
            copies[bracket] += 1
            above[bracket[1:]] += 1
    won = [
        (bracket, fmean(own)) for (bracket, _), own in depths.items() if 2 * len(own) > len(trees)
    ]
    won.sort(key=lambda each: (*outer_first(each[0][1:]), each[1]))
    return [bracket for bracket, _ in won]


def _top_span(brackets: Sequence[Bracket]) -> tuple[int, int] | None:
    return brackets[0][1:] if brackets else None


def _commonest(items: Iterable[T]) -> T:
    return Counter(items).most_common(1)[0][0]


class Vote(Parser):
    """Gives the brackets that most of its members give."""

    kind = "vote"

    def __init__(self, members: Sequence[Parser]) -> None:
        self.members = members

    def tree(self, sentence: InputSentence) -> Tree:
        """The majority's tree."""
        return majority([member.tree(sentence) for member in self.members])

    def state(self) -> Stored:
        """What a model file holds."""
        return {"members": [{"kind": member.kind, **member.state()} for member in self.members]}

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The committee that a model file holds."""
        from gramarye.treebank.registry import restored_parser  # The registry lists this class.

        check_fit(state["members"])
        return cls([restored_parser(member) for member in state["members"]])

    def outer_label(self) -> str | None:
        """That of its first member."""
        return self.members[0].outer_label()
