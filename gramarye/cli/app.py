"""The commands, by name."""

from collections.abc import Callable
from typing import Annotated

import typer

import gramarye
from gramarye.cli import (
    exchange,
    experiments,
    grammars,
    learning,
    pictures,
    societies,
    spaces,
    treebanks,
)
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
    """Learn categorial grammars from sentences, and treebank grammars by evolution.

    Exit codes: 0 answered, 1 no grammar exists or the languages differ, 2 bad input, 3 unknown,
    70 an internal error.
    """


def _add(to: typer.Typer, *functions: Callable[..., int | None]) -> None:
    for function in functions:
        to.command(function.__name__.rstrip("_").replace("_", "-"))(command(function))


def _group(name: str, help: str) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(group, name=name, help=help)
    return group


_add(app, learning.learn, spaces.list_, spaces.count, spaces.explain, spaces.export)
_add(app, grammars.parse, grammars.generate, grammars.check, pictures.automaton, pictures.trace)
_add(app, experiments.compare, experiments.teach, experiments.ask, experiments.experiment)
_add(app, exchange.convert, exchange.score)
_add(
    _group("treebank", "Train, run and score treebank parsers."),
    *(treebanks.train, treebanks.parse, treebanks.score, treebanks.inspect),
)
_add(
    _group("grael", "Optimise, extend and induce grammars with societies of agents."),
    *(societies.optimize, societies.discover, societies.induce),
    *(societies.tables, societies.worst_case),
)
