"""The commands under ``gramarye grael``."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import gramarye
from gramarye.base.files import write_file
from gramarye.base.outputs import Writes
from gramarye.cli.command import streams
from gramarye.cli.options import Common, Scheduler, numbers
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.cli.treebanks import MODEL_KINDS, InputOption, Shape
from gramarye.render.text import counted, table

if TYPE_CHECKING:
    from gramarye.grael import Outcome

Train = Annotated[Path, Argument(metavar="TRAIN", help="A treebank file or folder.")]
Validation = Annotated[Path, Option(metavar="DEV", help="Held-out trees, for fitness and halting.")]
ModelOutput = Annotated[
    Path,
    Option("--output", "-o", metavar="MODEL", help="Where the model goes."),
    Writes(beside=(".checkpoint", ".checkpoint.previous")),
]

_SHOWN_RULES = 20


def _count(help: str) -> Any:
    return Option(metavar="N", help=help)


def _share(help: str) -> Any:
    return Option(metavar="0..1", help=help)


@dataclass(frozen=True)
class Society(Shape):
    """The options of every society. One that is left out is the preset's choice."""

    preset: Annotated[
        Literal["default", "paper"], Option(help="paper runs the system as published.")
    ] = "default"
    model: Annotated[str | None, Option(metavar=MODEL_KINDS, help="The agents' parser.")] = None
    agents: Annotated[int | None, _count("The size of the society.")] = None
    rounds: Annotated[int | None, _count("The most rounds of games; 0 is plain bagging.")] = None
    games: Annotated[int | None, _count("Games that an agent listens to in a round.")] = None
    attempts: Annotated[int | None, _count("A listener's parses in one game.")] = None
    longest: Annotated[int | None, _count("The longest sentence in a game.")] = None
    life: Annotated[int | None, _count("Games without a new rule that end a life.")] = None
    patience: Annotated[int | None, _count("Rounds without progress before the halt.")] = None
    overlap: Annotated[float | None, _share("The others' trees that a founder knows.")] = None
    emphasis: Annotated[float | None, _share("What a shared rule counts for, if known.")] = None
    game_weight: Annotated[float | None, _share("The share of game F-score in fitness.")] = None
    size_weight: Annotated[float | None, _count("Fitness lost for twice the size.")] = None
    speed_weight: Annotated[float | None, _count("Fitness lost for twice the work.")] = None
    choice: Annotated[
        Literal["best", "fittest", "committee"] | None, Option(help="Which parser is the output.")
    ] = None
    jobs: Annotated[int, _count("Cores to use.")] = os.cpu_count() or 1
    scheduler: Scheduler = None
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")] = False
    report: Annotated[
        Path | None, Option(metavar="PAGE.html", help="Write a report."), Writes()
    ] = None

    def keywords(self, common: Common) -> dict[str, Any]:
        """As keyword arguments, with the seed."""
        return {**self.options(), "seed": common.seed}


def _show(outcome: "Outcome", output: Path, common: Common) -> None:
    if common.json:
        emit_json(outcome.as_json())
    else:
        emit("\n".join([*outcome.summary(), "", *table(outcome.table())]))
        if outcome.discovered:
            count = counted(len(outcome.discovered), "rule")
            emit(f"\n{count} discovered; --rules saves them all.\n")
            emit("\n".join(table(outcome.rules()[: 1 + _SHOWN_RULES])))
    tell(f"saved {output}")


def optimize(
    train: Train, validation: Validation, output: ModelOutput, society: Society, common: Common
) -> None:
    """GRAEL-1: optimise a grammar with a society of agents.

    Example: gramarye grael optimize train.mrg --validation dev.mrg -o best.model
    """
    options = society.keywords(common)
    _show(gramarye.grael.optimize(train, validation, output, **options), output, common)


def discover(
    train: Train,
    validation: Validation,
    output: ModelOutput,
    society: Society,
    common: Common,
    mutation: Annotated[float | None, _share("The chance that a shared rule is misheard.")] = None,
    alone: Annotated[bool, Option("--alone", help="GRAEL-2 with no GRAEL-1 after it.")] = False,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Save the rules discovered, as a table."), Writes()
    ] = None,
) -> None:
    """GRAEL-2, then GRAEL-1: discover rules that the treebank lacks.

    Example: gramarye grael discover train.mrg --validation dev.mrg -o wider.model
    """
    options = society.keywords(common)
    found = gramarye.grael.discover(
        train, validation, output, mutation=mutation, alone=alone, **options
    )
    if rules:
        write_file(rules, "\n".join([*table(found.rules()), ""]))
    _show(found, output, common)


@streams
def worst_case(
    train: Train,
    test: Annotated[Path, Argument(metavar="TEST", help="Test trees.")],
    common: Common,
) -> None:
    """Print the test trees that need a rule that the training trees lack.

    Example: gramarye grael worst-case train.mrg test.mrg
    """
    for tree in gramarye.grael.worst_case(train, test):
        if common.json:
            emit_json({"tree": str(tree)})
        else:
            emit(str(tree))


def induce(
    sentences: Annotated[Path, Argument(metavar="SENTENCES", help="One sentence a line.")],
    output: ModelOutput,
    society: Society,
    common: Common,
    input: InputOption = None,
    inducer: Annotated[
        str | None,
        Option(metavar="ccm|mi", help="Constituents and contexts, or mutual information."),
    ] = None,
    variant: Annotated[
        Literal["3a", "3b", "3ab-2"] | None,
        Option(case_sensitive=False, help="The paper's variant."),
    ] = None,
    validation: Annotated[Path | None, Option(metavar="DEV", help="Gold trees, if any.")] = None,
) -> None:
    """GRAEL-3: induce a grammar from sentences without trees.

    Example: gramarye grael induce train.mrg --input trees -o induced.model
    """
    options = society.keywords(common)
    options |= {"input": input, "inducer": inducer, "variant": variant, "validation": validation}
    _show(gramarye.grael.induce(sentences, output, **options), output, common)


def tables(
    train: Train,
    validation: Validation,
    test: Annotated[Path, Option("--test", metavar="TEST", help="The trees to score on.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FOLDER", help="Where results go."),
        Writes(holding=("tables.md", "tables.csv", "runs", "runs/*")),
    ],
    society: Society,
    common: Common,
    seeds: Annotated[int, _count("Runs of each row.")] = 1,
    sizes: Annotated[
        str, Option(metavar="N,…", help="The societies of Table 1.")
    ] = "5,10,20,50,100",
    only: Annotated[str, Option(metavar="N,…", help="Which tables to make.")] = "1,2,3",
) -> None:
    """Rebuild the paper's three tables on a treebank.

    Example: gramarye grael tables train.mrg --validation dev.mrg --test test.mrg --only 2 -o tables
    """
    options = society.keywords(common)
    options |= {"seeds": seeds, "sizes": numbers("--sizes", sizes), "only": numbers("--only", only)}
    found = gramarye.grael.tables(train, validation, test, output, **options)
    if common.json:
        emit_json({"tables": found})
    else:
        emit("\n\n".join("\n".join([title, *table(rows)]) for title, rows in found.items()))
    tell(f"saved tables.md and tables.csv in {output}")
