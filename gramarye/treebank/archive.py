"""Model files and checkpoints: a zip of plain arrays and some JSON. Loading runs no code."""

import io
import json
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gramarye.base import limits
from gramarye.base.errors import InputError
from gramarye.base.files import PathLike, source_name, write_file

#: What a file holds: JSON values and numpy arrays.
Stored = dict[str, Any]
T = TypeVar("T")

VERSION = 1
_HEADER = "header.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, InputError),
    *(LookupError, ValueError, TypeError, AttributeError, ArithmeticError),
)


def check_fit(condition: Any) -> None:
    """Refuse a file whose parts do not fit. Kernels trust their indices, so all are checked."""
    if not condition:
        raise ValueError("its parts do not fit together")


def _shaped(array: Any, kinds: str, shape: tuple[int, ...]) -> None:
    check_fit(array.dtype.kind in kinds)
    check_fit(all(size in (-1, found) for size, found in zip(shape, array.shape, strict=True)))


def checked_integers(array: Any, shape: tuple[int, ...], low: int, high: int) -> NDArray[Any]:
    """A stored array of integers in ``range(low, high)``. A size of -1 stands for any."""
    _shaped(array, "i", shape)
    check_fit(((low <= array) & (array < high)).all())
    return np.array(array, np.int32, order="C")


def checked_weights(array: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """A stored array of finite numbers, none negative."""
    _shaped(array, "fi", shape)
    check_fit(((array >= 0) & (array < 1e30)).all())
    return np.asarray(array)


def save(path: PathLike, content: str, state: Stored, *, compress: bool = True) -> None:
    """Write a file whole or not at all. The same state gives the same bytes."""
    buffer = io.BytesIO()
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w") as archive:

        def put(array: NDArray[Any]) -> Stored:
            name, data = f"{len(archive.filelist)}.npy", io.BytesIO()
            np.save(data, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(name), data.getvalue(), method, 1)
            return {"array": name}

        header = {"format": f"gramarye {content}", "version": VERSION, "content": state}
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, default=put), method, 1)
    write_file(path, buffer.getvalue())


def _array(data: bytes) -> NDArray[Any]:
    """An array that takes no more memory than its bytes, whatever size its header claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(data, dtype, offset=stream.tell())
    return np.array(flat.reshape(shape, order="F" if fortran else "C"), order="C")


def _refusal(archive: zipfile.ZipFile, content: str) -> str | None:
    """Why an undamaged archive cannot be read as the content that is wanted, if it cannot."""
    if sum(part.file_size for part in archive.filelist) > limits.MODEL_BYTES:
        return f"it unpacks to more than the limit of {limits.MODEL_BYTES >> 30} GiB"
    header = json.loads(archive.read(_HEADER))
    if header["version"] != VERSION:
        return f"its format is version {header['version']}; upgrade gramarye to read it"
    if header["format"] != f"gramarye {content}":
        return f"this is a {header['format']}, not a {content}"
    return None


def load(path: PathLike, content: str, restore: Callable[[Stored], T]) -> T:
    """What a file holds. Each part has a checksum, so damage is an error."""
    try:
        file = io.BytesIO(sys.stdin.buffer.read()) if str(path) == "-" else Path(path)
        with zipfile.ZipFile(file) as archive:

            def get(value: Stored) -> Any:
                return _array(archive.read(value["array"])) if "array" in value else value

            cause = _refusal(archive, content)
            if cause is None:
                return restore(json.loads(archive.read(_HEADER), object_hook=get)["content"])
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        cause = f"cannot read it: {error.strerror}"
    except (OSError, *_DAMAGE):
        cause = f"this is not a gramarye {content}, or it is damaged"
    raise InputError(cause, source=source_name(path))
