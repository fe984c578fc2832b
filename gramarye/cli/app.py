"""The commands, by name."""

from pkgutil import resolve_name
from typing import Annotated

import typer

import gramarye
from gramarye.cli.command import command

#: The functions of the commands, by their module in this package.
_COMMANDS = {
    "learning": ["learn"],
    "spaces": ["list_", "count", "explain", "export"],
    "grammars": ["parse", "generate", "check"],
    "pictures": ["automaton", "trace"],
    "experiments": ["compare", "teach", "ask", "experiment"],
    "exchange": ["convert", "score"],
}
#: The help, the module and the functions of each group of commands.
_GROUPS = {
    "treebank": (
        "Train, run and score treebank parsers.",
        "treebanks",
        ["train", "parse", "score", "inspect"],
    ),
    "grael": (
        "Optimise, extend and induce grammars with societies of agents.",
        "societies",
        ["optimize", "discover", "induce", "tables", "worst_case"],
    ),
}


def _version(asked: bool) -> None:
    if asked:
        print(f"gramarye {gramarye.__version__}")
        raise typer.Exit


def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn categorial grammars from sentences, and treebank grammars by evolution.

    Exit codes: 0 answered, 1 no grammar exists or the languages differ, 2 bad input, 3 unknown,
    70 an internal error.
    """


def application(wanted: str | None = None) -> typer.Typer:
    """The command line. If ``wanted`` names a command or a group, the others are not imported."""
    names = {_name(function) for functions in _COMMANDS.values() for function in functions}
    wants_all = wanted not in names and wanted not in _GROUPS
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_main)
    for module, functions in _COMMANDS.items():
        _add(app, module, [each for each in functions if wants_all or _name(each) == wanted])
    for name, (help, module, functions) in _GROUPS.items():
        if wants_all or name == wanted:
            group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
            app.add_typer(group, name=name, help=help)
            _add(group, module, functions)
    return app


def _name(function: str) -> str:
    return function.rstrip("_").replace("_", "-")


def _add(to: typer.Typer, module: str, functions: list[str]) -> None:
    for function in functions:
        to.command(_name(function))(command(resolve_name(f"gramarye.cli.{module}:{function}")))
