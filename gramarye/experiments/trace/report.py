"""A trace, and its forms: text, JSON and a page."""

from dataclasses import dataclass
from typing import Any

from gramarye.base.files import PathLike, write_file
from gramarye.experiments.trace.slides import trace_page
from gramarye.experiments.trace.steps import ShownHypothesis, TraceStep
from gramarye.grammar.formats import lexicon_file
from gramarye.render.text import counted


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
        return {"steps": list(map(_step_data, self.steps)), "untraced": self.untraced}

    def html(self) -> str:
        """One page that needs no other file: an overview, and then each step."""
        return trace_page(self.steps, self._ending())

    def write(self, path: PathLike) -> None:
        """Save the page."""
        write_file(path, self.html())


def _step_data(step: TraceStep) -> dict[str, Any]:
    branching = step.branching
    return {
        "line": step.sentence and step.sentence.line,
        "parses": branching and branching.parses,
        "combinations": branching and branching.combinations,
        "clashes": branching and branching.clashes,
        "repeats": branching and branching.repeats,
        "excluded": step.excluded,
        "hypotheses": step.hypotheses,
        "exact": step.exact,
        "branched": step.branched,
        "died": step.died,
        "deaths": step.deaths,
        "shown": list(map(_hypothesis_data, step.shown)),
    }


def _hypothesis_data(shown: ShownHypothesis) -> dict[str, Any]:
    return {
        "number": shown.number,
        "parent": shown.parent,
        "constraints": shown.constraints,
        "operations": [each._asdict() | {"into": str(each.into)} for each in shown.operations],
        "grammar": [{"word": word, "category": str(category)} for word, category in shown.lexicon],
    }
