"""The language game (De Pauw 2003, section 3 and Figure 1).

A listener parses a speaker's sentence. After a lost game the speaker shares the minimal correct
substructure, and the listener learns from it: how it does so is in ``agents/``.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from gramarye.grael.noisy_channel import Production
from gramarye.grael.records import Genes
from gramarye.treebank.trees import Tree


@dataclass(frozen=True)
class Substructure:
    """A constituent of the speaker's tree, with all that is under it."""

    #: The tree, its number in the treebank, and the constituent's bracket or -1 for the root.
    whole: Tree
    number: int
    top: int
    #: The brackets whose rule the listener heard as another.
    misheard: dict[int, Production] = field(default_factory=dict)

    @property
    def span(self) -> tuple[int, int]:
        """Its first word, and the word after its last."""
        return (0, len(self.whole.words)) if self.top < 0 else self.whole.brackets[self.top][1:]

    @property
    def brackets(self) -> range:
        """The indices of its brackets."""
        end, brackets = self.span[1], self.whole.brackets
        inside = (at for at in range(self.top + 1, len(brackets)) if brackets[at][1] >= end)
        return range(self.top, next(inside, len(brackets)))

    def __str__(self) -> str:
        return str(self.whole if self.top < 0 else self.whole.subtree(self.top))


class Listener(ABC):
    """An agent while it plays. Sentences come by their number in the treebank."""

    @abstractmethod
    def parse(self, number: int) -> Tree:
        """Its tree for the words and tags of a sentence."""

    @abstractmethod
    def learn(self, shared: Substructure) -> int:
        """Take in a correction of the last parse. Gives the number of rules that were new."""

    @abstractmethod
    def genes(self) -> Genes:
        """All that it knows, once the games of a round are over."""


def minimal_substructure(correct: Tree, parse: Tree, tried: int | None = None) -> int:
    """The lowest constituent of the correct tree that holds every difference, or -1 for the root.

    If that is ``tried``, which was shared already and did not suffice, its parent is taken.
    """
    wrong = set(correct.brackets).symmetric_difference(parse.brackets)
    if not wrong:
        return -1
    start, end = min(i for _, i, _ in wrong), max(j for _, _, j in wrong)
    # From the root down, the constituents that cover all the differences, to the first wrong one.
    path = [-1]
    for index, bracket in enumerate(correct.brackets):
        if bracket[1] <= start and end <= bracket[2]:
            path.append(index)
            if bracket in wrong:
                break
    if path[-1] == tried and len(path) > 1:
        path.pop()
    return path[-1]


@dataclass(frozen=True)
class Game:
    """The listener's parses, and the substructure that the speaker shared after each wrong one."""

    correct: Tree
    parses: list[Tree]
    shared: list[Substructure]
    new_rules: int

    @property
    def won(self) -> bool:
        """Whether the listener arrived at the speaker's tree."""
        return self.parses[-1] == self.correct

    def __str__(self) -> str:
        lines = [f"speaker:  {' '.join(self.correct.words)}"]
        for attempt, parse in enumerate(self.parses):
            lines.append(f"listener: {parse}")
            if attempt < len(self.shared):
                lines.append(f"shared:   {self.shared[attempt]}")
        return "\n".join([*lines, "understood" if self.won else "not understood"])


def play(
    correct: Tree,
    number: int,
    listener: Listener,
    attempts: int,
    channel: Callable[[Tree, range], dict[int, Production]] | None = None,
) -> Game:
    """One game over a tree of the treebank, perhaps through a noisy channel."""
    parses: list[Tree] = []
    shared: list[Substructure] = []
    new_rules = 0
    for _ in range(attempts):
        parses.append(listener.parse(number))
        if parses[-1] == correct:
            break
        top = minimal_substructure(correct, parses[-1], shared[-1].top if shared else None)
        part = Substructure(correct, number, top)
        shared.append(part)
        if channel:
            part.misheard.update(channel(correct, part.brackets))
        new_rules += listener.learn(part)
    return Game(correct, parses, shared, new_rules)
