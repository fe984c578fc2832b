"""A folder of finished results, so that a long run that was stopped does only what is missing."""

import hashlib
import json
from importlib import import_module
from pathlib import Path
from typing import Any

from gramarye.base.errors import InputError
from gramarye.base.files import make_folder, read_text, write_file


class ResultCache:
    """JSON values, each under all that it depends on and the version of gramarye that made it."""

    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self._folder = folder

    def _path(self, key: object) -> Path:
        version = import_module("gramarye").__version__
        digest = hashlib.sha256(repr((version, key)).encode()).hexdigest()
        return self._folder / f"{digest[:20]}.json"

    def __contains__(self, key: object) -> bool:
        return self._path(key).exists()

    def save(self, key: object, result: object) -> None:
        """Keep a finished result. The key's ``repr`` must be the same on every run."""
        write_file(self._path(key), json.dumps(result))

    def load(self, key: object) -> Any:
        """A result that was saved."""
        path = self._path(key)
        try:
            return json.loads(read_text(path))
        except ValueError:
            raise self.damaged(key) from None

    def damaged(self, key: object) -> InputError:
        """The error for a saved result that makes no sense."""
        cause = "it is damaged; delete it to measure it again"
        return InputError(cause, source=str(self._path(key)))
