"""A trace, and its forms: text, JSON and a page."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from gramarye.automata import Pair
from gramarye.automata.operations import replaced
from gramarye.base.files import PathLike, write_file
from gramarye.grammar.category import Category, subcategories
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.render import page
from gramarye.render.graph import Graph
from gramarye.render.picture import excess
from gramarye.render.text import counted

#: With more entries than this, a step shows only the words of its sentence.
_ENTRIES = 12


class Operation(NamedTuple):
    """A split or merge of a state; or, with several categories a word, a further one for it."""

    kind: Literal["split", "merge", "assign"]
    state: str
    into: Category

    def apply(self, automata: Pair) -> Pair:
        """The automata after it."""
        if self.kind == "merge" and str(self.into) not in automata.forward.states:
            return Pair(*(replaced(part, self.state, str(self.into)) for part in automata.parts))
        return {"split": automata.split, "merge": automata.merge, "assign": automata.assign}[
            self.kind
        ](self.state, self.into)

    def __str__(self) -> str:
        if self.kind == "assign":
            return f"give {self.state} the further category {self.into}"
        return f"{self.kind} {self.state} into {self.into}"


@dataclass(frozen=True, slots=True)
class ShownHypothesis:
    """A hypothesis after a step. Its ``automata`` are its parent's after the ``operations``."""

    number: int
    parent: int | None
    constraints: tuple[str, ...]
    operations: tuple[Operation, ...]
    lexicon: Lexicon
    automata: Pair
    changed: frozenset[str]

    @property
    def title(self) -> str:
        """Its name, and where it comes from."""
        if self.parent is None:
            return f"H{self.number}"
        return f"H{self.number}, " + (
            "unchanged" if self.parent == self.number else f"from H{self.parent}"
        )


@dataclass(frozen=True, slots=True)
class TraceStep:
    """The hypotheses after a sentence or, where that is None, the initial assignment.

    Unless ``exact``, not all were followed, and the counts are lower bounds. ``branches`` and
    ``deaths`` are about the hypotheses that the step before showed.
    """

    sentence: Sentence | None
    hypotheses: int
    exact: bool
    branched: int
    died: int
    shown: tuple[ShownHypothesis, ...]
    branches: tuple[tuple[int, int], ...]
    deaths: tuple[int, ...]

    @property
    def title(self) -> str:
        """The sentence with its line."""
        if self.sentence is None:
            return "Initial assignment"
        return f"Line {self.sentence.line}: {self.sentence.spoken}"

    def summary(self) -> list[str]:
        """The step in a few sentences."""
        bound = "" if self.exact else "at least "
        count = bound + counted(self.hypotheses, "hypothesis", "hypotheses")
        if not self.hypotheses:
            count = "no hypothesis is left" if self.exact else "all that were followed have died"
        lines = [count[0].upper() + count[1:] + "."]
        if self.branched or self.died:
            lines[0] += (
                f" Of the former, {bound}{self.branched:,} branched and {bound}{self.died:,} died."
            )
        if left_out := self.hypotheses - len(self.shown):
            lines.append(f"Showing {len(self.shown)}, and leaving out {bound}{left_out:,}.")
        fates = [f"H{number} branches into {bound}{ways:,}." for number, ways in self.branches]
        fates += [f"H{number} dies." for number in self.deaths]
        return [*lines, " ".join(fates)] if fates else lines

    def entries(self, shown: ShownHypothesis) -> list[tuple[str, Category]]:
        """The entries worth showing."""
        entries: list[tuple[str, Category]] = list(shown.lexicon)
        if len(entries) <= _ENTRIES or self.sentence is None:
            return entries
        return [entry for entry in entries if entry[0] in self.sentence.words]


@dataclass(frozen=True, slots=True)
class Trace:
    """The steps from the initial assignment on, and how many sentences come after the last."""

    steps: tuple[TraceStep, ...]
    untraced: int

    def _ending(self) -> list[str]:
        more = f"The trace leaves out {counted(self.untraced, 'later sentence')}."
        return [more] if self.untraced else []

    def __str__(self) -> str:
        lines = []
        for step in self.steps:
            lines += [step.title, *(f"  {line}" for line in step.summary())]
            for shown in step.shown:
                details = [", ".join(shown.constraints), *map(str, shown.operations)]
                if shown.parent != shown.number:
                    details += lexicon_file.write(step.entries(shown), {}).splitlines()
                lines += [f"  {shown.title}", *(f"      {line}" for line in details if line)]
            lines.append("")
        return "\n".join(lines + self._ending()).rstrip()

    def data(self) -> dict[str, Any]:
        """The JSON form."""
        steps = [
            {
                "line": step.sentence and step.sentence.line,
                **{
                    key: getattr(step, key)
                    for key in ("hypotheses", "exact", "branched", "died", "deaths")
                },
                "shown": [
                    {
                        "number": shown.number,
                        "parent": shown.parent,
                        "constraints": shown.constraints,
                        "operations": [
                            o._asdict() | {"into": str(o.into)} for o in shown.operations
                        ],
                        "grammar": [{"word": w, "category": str(c)} for w, c in shown.lexicon],
                    }
                    for shown in step.shown
                ],
            }
            for step in self.steps
        ]
        return {"steps": steps, "untraced": self.untraced}

    def html(self) -> str:
        """One page that needs no other file, and steps through the corpus."""
        slides = [
            page.Slide(
                step.title,
                step.summary() + (self._ending() if step is self.steps[-1] else []),
                [_card(step, shown) for shown in step.shown],
            )
            for step in self.steps
        ]
        legend = (
            "Yellow states changed in this step. Solid arrows read a word, and dashed ones call a "
            "state. Each state also calls itself on its way to F and from I, which is not drawn."
        )
        return page.slides("Learning as state splits and merges", legend, slides)

    def write(self, path: PathLike) -> None:
        """Save the page."""
        write_file(path, self.html())


def _card(step: TraceStep, shown: ShownHypothesis) -> page.Card:
    entries = step.entries(shown)
    graph: Graph | None = _graph(shown, entries)
    if graph and (excess(graph) or len(entries) > 2 * _ENTRIES):
        graph = None
    scope = "Lexicon" if len(entries) == len(shown.lexicon) else "This sentence's words"
    if graph is None:
        scope += ", too many to draw"
    remarks = [
        ("Constraints", shown.constraints),
        ("Splits and merges", list(map(str, shown.operations))),
        (scope, [f"{w} := {c}" for w, c in entries]),
    ]
    return page.Card(shown.title, remarks, graph)


def _graph(shown: ShownHypothesis, entries: list[tuple[str, Category]]) -> Graph:
    words = {word for word, _ in entries}
    names = set(map(str, subcategories(category for _, category in entries)))
    parts = []
    for part in shown.automata.parts:
        exits = set(map(part.self_call, part.states))
        kept = part.restricted_to(
            t for t in part.transitions if t.word in words or (t.call in names and t not in exits)
        )
        parts.append(
            replace(kept, states=[s for s in part.states if s in names or s in kept.states])
        )
    return Pair(*parts).graph(shown.changed)
