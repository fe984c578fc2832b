"""Reading text, and writing files whole or not at all."""

import os
import re
import stat
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from gramarye.base import limits
from gramarye.base.errors import InputError

PathLike = str | os.PathLike[str]

_STDOUT = 1
_MOST_LINKS = 40
# Files joined with cat keep a byte-order mark at the start of each.
_LINE_START = re.compile(r"(?:\r\n?|\n)\ufeff*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def source_name(path: PathLike) -> str:
    """How messages name a file."""
    return "<stdin>" if os.fspath(path) == "-" else os.fspath(path)


def read_text(path: PathLike) -> str:
    """The text of a UTF-8 file, or of standard input for ``-``."""
    source = source_name(path)
    try:
        if os.fspath(path) == "-":
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source=source) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"larger than the limit of {limits.FILE_BYTES >> 20} MiB", source=source)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise InputError("not UTF-8 text; save it as UTF-8", source=source, line=line) from None


def normalised(text: str) -> str:
    """Text with its accents composed, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", text)


def clean_text(text: str, source: str, first: int = 1) -> str:
    """Text with composed accents and plain line ends. A control character is an error."""
    text = _LINE_START.sub("\n", normalised(text).lstrip("\ufeff"))
    if found := _CONTROL.search(text):
        *before, start = text[: found.start()].split("\n")
        line = start + text[found.start() :][:100].partition("\n")[0]
        cause = f"the control character U+{ord(found[0]):04X} is not text; is this UTF-8?"
        number = first + len(before)
        raise InputError(cause, source=source, line=number, text=line, column=len(start))
    return text


def content_lines(text: str, source: str, first: int = 1) -> Iterator[tuple[int, str]]:
    """The numbered, stripped lines of a corpus or lexicon, less comments and empty ones."""
    for number, raw in enumerate(_LINE_START.split(normalised(text).lstrip("\ufeff")), first):
        line = raw.strip()
        if line and line[0] != "#":
            yield number, line if line.isprintable() else clean_text(line, source, number)


def protected(line: str) -> str:
    """A line whose first word is read back literally."""
    return "\\" + line if line[:1] in ("#", "*", "\\") else line


def output_stream(path: PathLike) -> int | None:
    """The open descriptor that an output's name stands for, as ``-`` and /dev/stdout do for 1."""
    if os.fspath(path) == "-":
        return _STDOUT
    link, descriptors = Path(path), os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) == descriptors:
            return int(link.name)
        if not os.path.islink(link):
            break
        link = link.parent / link.readlink()
    return None


def is_stream(path: PathLike) -> bool:
    """Whether an output is written to and not replaced: an open descriptor, a device or a pipe."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or output_stream(path) is not None


def write_file(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step: a failure or a kill leaves the old one as it was.

    A stream is written where it stands, so ``-o /dev/stdout >> log`` appends.
    """
    data = content.encode() if isinstance(content, str) else content
    try:
        descriptor = output_stream(path)
        if descriptor == _STDOUT:
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
        elif descriptor is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif is_stream(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", source=os.fspath(path)) from None


def make_folder(folder: Path) -> None:
    """Make a folder, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", source=str(folder)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".gramarye-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
