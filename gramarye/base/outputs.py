"""The check, made before any work, that no output destroys an input or another output.

Files are compared by what they are and not by name, so links and redirected streams are seen
through.
"""

import os
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gramarye.base.errors import InputError
from gramarye.base.files import PathLike, is_stream, output_stream, source_name

_IN_USE = "the run already uses this file: it is"


@dataclass(frozen=True)
class Writes:
    """What is written for an output's name. By default, just the file of that name."""

    #: The name is a folder, which will hold the files that match these glob patterns.
    holding: tuple[str, ...] = ()
    #: Further files are written, whose names are the output's with these endings added.
    beside: tuple[str, ...] = ()


class Output(NamedTuple):
    """An output's name, with what is written for it."""

    path: PathLike | None
    writes: Writes = Writes()


def check_outputs(outputs: Iterable[PathLike | Output | None], inputs: Iterable[object]) -> None:
    """Refuse an output that is unwritable, an input, in an input folder, or another output.

    ``inputs`` are a call's arguments as they are: the paths among them count, in lists too.
    """
    given = [each if isinstance(each, Output) else Output(each) for each in outputs]
    named = [(Path(path), writes) for path, writes in given if path is not None]
    folders = {path: writes.holding for path, writes in named if writes.holding}
    read = list(paths_in(inputs))
    written: dict[Hashable, Path] = {}
    for path, writes in named:
        others = [other for other, _ in named if other is not path]
        if writes.holding:
            _check_folder(path, writes.holding, [*read, *others])
        else:
            _check_writable(path, folders)
        for file in _files(path, writes):
            _check_not_read(file, read)
            identity = _identity(file)
            if identity is not None and identity in written:
                raise _refusal(file, f"{_IN_USE} the output {_name(written[identity])}")
            written[identity] = file


def paths_in(arguments: Iterable[object]) -> Iterator[Path]:
    """The paths among some arguments, and in those that are lists."""
    for argument in arguments:
        for item in argument if isinstance(argument, list | tuple) else [argument]:
            if isinstance(item, os.PathLike):
                yield Path(item)


def _files(path: Path, writes: Writes) -> Iterator[Path]:
    """All that an output may replace."""
    yield path
    for pattern in writes.holding:
        yield from path.glob(pattern)
    if not is_stream(path):
        yield from (Path(f"{path}{ending}") for ending in writes.beside)


def _check_writable(file: Path, folders_to_make: Iterable[Path]) -> None:
    if is_stream(file):
        return
    if os.path.isdir(file):
        raise InputError("cannot write it: it is a folder", source=str(file))
    parent = _real(file).parent
    if not os.path.isdir(parent):
        if parent not in map(_real, folders_to_make):
            raise InputError("cannot write it: its folder does not exist", source=str(file))
    elif not os.access(parent, os.W_OK):
        raise InputError("cannot write it: Permission denied", source=str(file))


def _check_folder(folder: Path, patterns: Iterable[str], others: Iterable[Path]) -> None:
    """Refuse a folder that will hold a file of the same name as another input or output."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError("cannot make the folder: a file has that name", source=str(folder))
    for other in others:
        if _real(other).is_relative_to(_real(folder)):
            inside = _real(other).relative_to(_real(folder))
            for pattern in patterns:
                if len(inside.parts) == len(Path(pattern).parts) and inside.match(pattern):
                    raise _refusal(folder, f"it gets a file that would replace {other}")


def _check_not_read(file: Path, inputs: Iterable[Path]) -> None:
    status = _status(file, "stdout")
    for source in inputs:
        if str(source) != "-" and os.path.isdir(source):
            if not is_stream(file) and _real(file).is_relative_to(_real(source)):
                raise _refusal(file, f"it lies in the input folder {source}")
            # Only a link can make a file outside the folder one of those in it.
            sources: Iterable[Path] = source.rglob("*") if status else ()
        else:
            sources = [source]
        for each in sources:
            if _same_file(status, _status(each, "stdin")):
                raise _refusal(file, f"{_IN_USE} the input {source_name(each)}")


def _same_file(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    """Only a regular file can be destroyed: a terminal is rightly both read and written."""
    if one is None or other is None:
        return False
    return stat.S_ISREG(one.st_mode) and os.path.samestat(one, other)


def _identity(file: Path) -> Hashable:
    """What two names of one output share. None for a device, which takes any number of them."""
    status = _status(file, "stdout")
    if status is None:
        return output_stream(file) or _real(file)
    return None if stat.S_ISCHR(status.st_mode) else (status.st_dev, status.st_ino)


def _status(path: Path, dash: str) -> os.stat_result | None:
    """What the system knows of a file, if it exists. ``dash`` is the stream that ``-`` means."""
    try:
        return os.fstat(getattr(sys, dash).fileno()) if str(path) == "-" else path.stat()
    except (OSError, ValueError, AttributeError):  # A stream may be closed, or kept in memory.
        return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _name(output: Path) -> str:
    return "<stdout>" if str(output) == "-" else str(output)


def _refusal(output: Path, cause: str) -> InputError:
    return InputError(f"{cause}; choose another place for the output", source=_name(output))
