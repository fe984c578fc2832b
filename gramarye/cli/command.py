"""What all commands share: option groups, the time limit, messages and exit codes."""

import dataclasses
import inspect
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

import typer

from gramarye.base.deadline import time_limit
from gramarye.base.errors import Error, Inconsistent, Note, Unknown
from gramarye.cli import terminal
from gramarye.cli.options import Common
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.text import about, exact

NONE, BAD_INPUT, UNKNOWN, CLOSED_PIPE = 1, 2, 3, 141


def command(function: Callable[..., int | None]) -> Callable[..., None]:
    """A function as typer wants it. Each parameter that is a dataclass stands for its fields."""
    parameters = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if dataclasses.is_dataclass(parameter.annotation)
    }
    flat = [parameter for name, parameter in parameters.items() if name not in groups]
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()
    flat.sort(key=lambda parameter: parameter.default is not parameter.empty)

    @wraps(function)
    def run(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = group(
                **{f.name: arguments.pop(f.name) for f in dataclasses.fields(group)}
            )
        try:
            code = _answer(lambda: function(**arguments), arguments["common"], function.__name__)
            sys.stdout.flush()
        except OSError as error:
            # Python flushes again as it exits, which would fail in the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            code = CLOSED_PIPE if isinstance(error, BrokenPipeError) else BAD_INPUT
            if code == BAD_INPUT:
                tell(f"error: {error.strerror}")
        raise typer.Exit(code)

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])
    run.__dict__.update(__signature__=signature)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


def _answer(work: Callable[[], int | None], common: Common, name: str) -> int:
    try:
        with ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings(action="always", category=Note))
            warnings.showwarning = lambda message, *_, **__: tell(f"note: {message}")
            stack.enter_context(time_limit(common.timeout))
            stack.enter_context(terminal.progress_shown())
            return work() or 0
    except Unknown as unknown:
        _report_unknown(unknown, common.json, name in _STREAMS)
        return UNKNOWN
    except Inconsistent as error:
        tell(str(error))
        return NONE
    except Error as error:
        tell(f"error: {error}")
        return BAD_INPUT


#: Commands whose JSON is one record a line, all of one kind.
_STREAMS = ("list_", "parse", "generate", "worst_case")


def _report_unknown(unknown: Unknown, as_json: bool, stream: bool) -> None:
    tell(f"unknown: {unknown}; any output so far is partial")
    partial = dict(unknown.partial)
    if isinstance(found := partial.get("at_least"), int):
        tell(f"partial: there are at least {about(found)}")
        partial["at_least"] = exact(found)
    if isinstance(lexicon := partial.pop("lexicon", None), Lexicon):
        partial["grammar"] = [
            {"word": word, "category": str(category)} for word, category in lexicon
        ]
        if not as_json and not stream:
            lines = partial["lines"]
            assert isinstance(lines, list)
            emit(f"# PARTIAL: right on only {len(lines):,} of the sentences.\n{lexicon}")
    if as_json and not stream:
        emit_json({"status": "unknown", "reason": str(unknown), "partial": partial})
