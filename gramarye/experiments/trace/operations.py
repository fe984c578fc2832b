"""The splits and merges of states that lead from a hypothesis to an instance (Tellier, 3.2)."""

from typing import Literal, NamedTuple

from gramarye.automata import Pair
from gramarye.automata.operations import replaced
from gramarye.grammar.category import Basic, Category, aligned

#: The category in each place of the initial assignment, or None where a word has no use for it.
Places = list[tuple[str, Category | None]]


class Operation(NamedTuple):
    """A split or merge of a state; or, with several categories a word, a further one for it."""

    kind: Literal["split", "merge", "assign"]
    state: str
    into: Category

    def apply(self, automata: Pair) -> Pair:
        """The automata after it."""
        if self.kind == "split":
            return automata.split(self.state, self.into)
        if self.kind == "assign":
            return automata.assign(self.state, self.into)
        if str(self.into) in automata.forward.states:
            return automata.merge(self.state, self.into)
        return Pair(*(replaced(part, self.state, str(self.into)) for part in automata.parts))

    def __str__(self) -> str:
        if self.kind == "assign":
            return f"give {self.state} the further category {self.into}"
        return f"{self.kind} {self.state} into {self.into}"


def transform(automata: Pair, before: Places, after: Places) -> tuple[list[Operation], Pair]:
    """The operations that turn the automata of ``before`` into those of ``after``, and those."""
    done = []
    for operation in _operations(before, after):
        # A split that makes no new state ends in a merge, and is told as one.
        if operation.kind == "split" and str(operation.into) in automata.forward.states:
            operation = operation._replace(kind="merge")
        automata = operation.apply(automata)
        done.append(operation)
    return done, automata


def _operations(before: Places, after: Places) -> list[Operation]:
    """What became of each basic state. Splits come first, since they make states to merge into."""
    images: dict[Category, Category] = {}
    assignments = []
    for (word, old), (_, new) in zip(before, after, strict=True):
        if old and new:
            images |= {state: image for state, image in aligned([(old, new)]) if state is not image}
        elif new:
            assignments.append(Operation("assign", word, new))
    splits, merges = [], []
    for state, image in images.items():
        if isinstance(image, Basic):
            merges.append(Operation("merge", str(state), image))
        else:
            splits.append(Operation("split", str(state), image))
    return splits + merges + assignments
