"""The commands, by name."""

from typing import Annotated

import typer

import gramarye
from gramarye.cli import experiments, grammars, learning, pictures
from gramarye.cli.command import command

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _version(asked: bool) -> None:
    if asked:
        print(f"gramarye {gramarye.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn categorial grammars from sentences.

    Exit codes: 0 answered, 1 no grammar exists or the languages differ, 2 bad input, 3 unknown.
    """


for function in (
    learning.learn,
    learning.list_,
    learning.count,
    learning.explain,
    learning.export,
    grammars.parse,
    grammars.generate,
    grammars.check,
    pictures.automaton,
    pictures.trace,
    experiments.compare,
    experiments.teach,
    experiments.ask,
    experiments.experiment,
):
    app.command(function.__name__.rstrip("_"))(command(function))
