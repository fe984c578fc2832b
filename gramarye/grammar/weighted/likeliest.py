"""The derivations of a sentence in order of probability, where each word's category has a score."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import TypeAlias

from gramarye.grammar.category import Category
from gramarye.grammar.chart import Packed, Semiring, Step, bottom_up
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.sentence import Application, Rule

#: The log-probability that each word of a sentence adds with each of its categories.
Scores: TypeAlias = Sequence[Mapping[Category, float]]
#: A category at a word, or a rule with its two parts.
Tree: TypeAlias = "Category | tuple[Rule, Tree, Tree]"
#: How many derivations there are, the score of the likeliest, and that derivation.
Tally: TypeAlias = tuple[int, float, Tree]
#: A list that shares its tail with others: the head and the rest, or None.
_Nodes: TypeAlias = "tuple[Packed, _Nodes] | None"
_Choices: TypeAlias = "tuple[Packed | Step, _Choices] | None"

#: Scores that differ by less are equal, whatever the order in which they were added up.
_DIGITS = 9


def _joined(rule: Rule, item: Category, left: Tally, right: Tally) -> Tally:
    return left[0] * right[0], left[1] + right[1], (rule, left[2], right[2])


def _either(first: Tally, second: Tally) -> Tally:
    better = second if round(second[1] - first[1], _DIGITS) > 0 else first
    return first[0] + second[0], better[1], better[2]


#: Counting and Viterbi parsing in one pass over the chart.
TALLYING: Semiring[Tally] = Semiring(_joined, _either)


def derivation_of(tree: Tree, words: Sequence[str]) -> Derivation:
    """A tree as a derivation of these words."""
    categories: list[Category] = []
    applications = []
    starts = []
    waiting: list[Tree | Rule] = [tree]
    while waiting:
        top = waiting.pop()
        if isinstance(top, tuple):
            rule, left, right = top
            waiting += rule, right, left
        elif isinstance(top, Category):
            starts.append(len(categories))
            categories.append(top)
        else:
            split = starts.pop()
            applications.append(Application(top, starts[-1], split, len(categories)))
    return Derivation(tuple(words), tuple(categories), tuple(applications))


def likeliest_first(root: Packed, words: Sequence[str], scores: Scores) -> Iterator[Derivation]:
    """Each derivation in a packed chart whose leaves are labelled by their position.

    This is A* search from the root down (Pauls and Klein 2009). A partial derivation is ranked by
    its loss: how far its choices fall short of each node's best.
    """
    best: dict[Packed, float] = {}
    for node in bottom_up(root):
        ways = [best[left] + best[right] for _, left, right in node.steps]
        best[node] = max(ways) if ways else scores[node.label][node.item]
    newest_first = count(0, -1)
    agenda: list[tuple[float, int, _Nodes, _Choices]] = [(0.0, 0, (root, None), None)]
    while agenda:
        loss, _, open_nodes, choices = heappop(agenda)
        if open_nodes is None:
            yield derivation_of(_tree(choices), words)
            continue
        node, others = open_nodes
        if not node.steps:
            heappush(agenda, (loss, next(newest_first), others, (node, choices)))
        for step in reversed(node.steps):
            lost = round(best[node] - best[step.left] - best[step.right], _DIGITS)
            opened = step.left, (step.right, others)
            heappush(agenda, (loss + lost, next(newest_first), opened, (step, choices)))


def _tree(choices: _Choices) -> Tree:
    """The tree of some steps and leaves, which are listed from the last word back to the root."""
    trees: list[Tree] = []
    while choices is not None:
        choice, choices = choices
        if isinstance(choice, Packed):
            trees.append(choice.item)
        else:
            trees.append((choice.rule, trees.pop(), trees.pop()))
    return trees[0]
