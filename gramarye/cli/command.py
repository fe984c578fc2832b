"""What turns a function into a command: option groups, the check of its files, and exit codes.

A command is a function with typer's annotations and a parameter ``common``. A parameter that is a
dataclass stands for its fields. Each path is an input, unless its annotation holds a ``Writes``.
"""

import dataclasses
import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, get_args

import typer

from gramarye.base.deadline import time_left, time_limit
from gramarye.base.errors import Error, Inconsistent, InputError, Note, Unknown
from gramarye.base.files import is_stream
from gramarye.base.outputs import Output, Writes, check_outputs, paths_in
from gramarye.cli import exits, reports, terminal
from gramarye.cli.options import Common
from gramarye.cli.terminal import tell

Function = Callable[..., int | None]
F = TypeVar("F", bound=Function)

_streaming: set[Function] = set()


def streams(function: F) -> F:
    """Mark a command whose JSON is one record a line, so that no other record is added to it."""
    _streaming.add(function)
    return function


def command(function: Function) -> Callable[..., None]:
    """The function as typer wants it: with flat parameters, and ending in an exit code."""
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
    outputs = declared_outputs(flat)

    @wraps(function)
    def run(**arguments: Any) -> None:
        grouped = dict(arguments)
        for name, group in groups.items():
            fields = {field.name: grouped.pop(field.name) for field in dataclasses.fields(group)}
            grouped[name] = group(**fields)

        def work() -> int | None:
            _check_files(arguments, outputs)
            time_left()
            return function(**grouped)

        raise typer.Exit(_exit_code(work, grouped["common"], function in _streaming))

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])
    run.__dict__.update(__signature__=signature)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


def declared_outputs(parameters: Iterable[inspect.Parameter]) -> dict[str, Writes]:
    """The parameters that name outputs, each with what is written for it."""
    return {
        parameter.name: mark
        for parameter in parameters
        for mark in get_args(parameter.annotation)
        if isinstance(mark, Writes)
    }


def _check_files(arguments: Mapping[str, Any], declared: Mapping[str, Writes]) -> None:
    inputs = list(paths_in(value for name, value in arguments.items() if name not in declared))
    if sum(str(path) in ("-", "/dev/stdin") for path in inputs) > 1:
        raise InputError("only one file can come from standard input")
    outputs = [Output(arguments[name], writes) for name, writes in declared.items()]
    # The shell may have tied the standard streams to files, whether or not an argument names them.
    inputs.append(Path("-"))
    check_outputs(outputs, inputs)
    # What is printed can share a stream with an output, but not a file that is replaced.
    replaced = [output for output in outputs if output.path and not is_stream(output.path)]
    check_outputs(["-", *replaced], inputs)


def _exit_code(work: Function, common: Common, stream: bool) -> int:
    """Run a command to the end of its output, whatever goes wrong."""
    try:
        code = _answer(work, common, stream)
        sys.stdout.flush()
    except OSError as error:
        return _system_failure(error)
    except Exception as error:
        if exits.interrupted():
            return exits.INTERRUPTED
        print(exits.unexpected(error), file=sys.stderr)
        return exits.UNEXPECTED
    return code


def _answer(work: Function, common: Common, stream: bool) -> int:
    """Run a command, and report the errors that the library raises on purpose."""
    try:
        with warnings.catch_warnings(action="always", category=Note):
            warnings.showwarning = lambda message, *_, **__: tell(f"note: {message}")
            with time_limit(common.timeout), terminal.progress_shown(), exits.alarm(common.timeout):
                return work() or 0
    except Unknown as error:
        reports.unknown(error, common.json, stream)
        return exits.UNKNOWN
    except MemoryError:
        reports.unknown(Unknown("the memory ran out"), common.json, stream)
        return exits.UNKNOWN
    except Inconsistent as error:
        tell(str(error))
        return exits.NONE
    except Error as error:
        tell(f"error: {error}")
        return exits.BAD_INPUT


def _system_failure(error: OSError) -> int:
    """Report a closed pipe, a full disk or the like."""
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, which would fail in the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        return exits.CLOSED_PIPE
    place = f"{error.filename}: " if error.filename else ""
    tell(f"error: {place}{error.strerror or error}")
    return exits.BAD_INPUT
