"""The outcome of a society's run: its chosen parser, and the evidence for the choice."""

from dataclasses import dataclass, field
from typing import Any

from gramarye.base.files import PathLike, write_file
from gramarye.grael import report, selection
from gramarye.grael.records import Agent, Discovery, Round
from gramarye.grael.settings import Settings
from gramarye.render import page
from gramarye.treebank.evaluation.parseval import Score
from gramarye.treebank.parser import Parser

#: The name of the parser that ``discover`` had before GRAEL-1 went on from it.
FIRST_STAGE = "GRAEL-2"
_IN_PROSE = {
    "fittest": "the fittest agent",
    "committee": "the committee",
    FIRST_STAGE: "GRAEL-2's parser, which GRAEL-1 did not match on validation,",
}


@dataclass(frozen=True, repr=False)
class Outcome:
    """The society at its halting point."""

    system: str
    settings: Settings
    #: ``fittest``, and where the run had them ``committee``, ``baseline`` and ``GRAEL-2``.
    parsers: dict[str, Parser]
    #: The same on all the validation trees. Without gold trees, it is agreement with the inducer.
    scores: dict[str, Score]
    #: The name of the output, and that of the last stage's parser. Only ``GRAEL-2`` can beat it.
    chosen: str
    final: str
    #: Whether the validation trees were gold trees.
    gold: bool
    stages: list[list[Round]]
    lineage: list[Agent]
    discovered: list[Discovery] = field(default_factory=list)

    @property
    def parser(self) -> Parser:
        """The output: the best parser on validation among those that the settings allow."""
        return self.parsers[self.chosen]

    @property
    def rounds(self) -> list[Round]:
        """Every round that was played."""
        return [each for stage in self.stages for each in stage]

    @property
    def halted(self) -> int:
        """The round that the parser comes from."""
        stage = self.stages[0] if self.chosen == FIRST_STAGE else self.stages[-1]
        return selection.peak(stage).number

    @property
    def beats_baseline(self) -> bool | None:
        """Whether it beats the parser trained directly on validation, if that is known."""
        if not self.gold:
            return None
        return self.scores[self.chosen].f1 > self.scores["baseline"].f1

    def summary(self) -> list[str]:
        """The run in a few sentences."""
        games, founders = sum(each.games for each in self.rounds), self.settings.agents
        output = _IN_PROSE[self.chosen]
        lines = [
            f"{self.system}: {founders} agents played {games:,} games and had "
            f"{len(self.lineage) - founders} children.",
            f"The output is {output} after round {self.halted} of {self.rounds[-1].number}.",
        ]
        improving = self.settings.rounds > 0 and self.halted == self.rounds[-1].number
        if improving and selection.out_of_rounds(self.stages[-1], self.settings):
            lines.append("The rounds ran out while the society was still improving on validation.")
        if not self.gold:
            lines.append(
                "With no gold trees, the scores are agreement with the inducer, not accuracy."
            )
        return lines

    def table(self) -> list[list[str]]:
        """The validation scores. Without gold trees there is no baseline to measure."""
        return [["Validation", "F1", "Exact match", "Zero crossing"]] + [
            [name, *(f"{figure:.2f}" for figure in (s.f1, s.exact_match, s.zero_crossing))]
            for name, s in self.scores.items()
        ]

    def rules(self) -> list[list[str]]:
        """The rules discovered, as a table."""
        rows = ([each.rule, str(each.agents), str(each.validation)] for each in self.discovered)
        return [["Rule", "Agents", "In validation"], *rows]

    def as_json(self) -> dict[str, Any]:
        """All but the parsers, as plain values."""
        return {
            "system": self.system,
            "chosen": self.chosen,
            "halted": self.halted,
            "beats_baseline": self.beats_baseline,
            "gold": self.gold,
            "validation": {name: score.as_json() for name, score in self.scores.items()},
            "rounds": [vars(each) for each in self.rounds],
            "discovered": [vars(each) for each in self.discovered],
            "settings": self.settings.described(),
        }

    def save_report(self, path: PathLike) -> None:
        """Write a self-contained page with fitness over time, the lineage and the halting point."""
        tables = {"Scores": self.table()}
        if self.discovered:
            tables["Rules discovered"] = self.rules()
        settings = self.settings.described().items()
        tables["Settings"] = [
            ["Setting", "Value"],
            *([name, str(value)] for name, value in settings),
        ]
        pictures = {
            "Fitness over time": report.fitness(self.stages),
            "Lineage": report.lineage(self.stages, self.lineage),
        }
        write_file(path, page.report(self.system, self.summary(), pictures, tables))

    def __repr__(self) -> str:
        return f"<{self.system}: {self.chosen}, validation F1 {self.scores[self.chosen].f1:.2f}>"
