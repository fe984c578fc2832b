"""Reading trees from files, folders, texts and collections, and writing them."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, Note
from gramarye.base.files import PathLike, clean_text, read_text, source_name, write_file
from gramarye.render.text import counted, listed
from gramarye.treebank.formats import penn
from gramarye.treebank.formats.format import Dropped
from gramarye.treebank.formats.registry import format_of
from gramarye.treebank.trees import Tree

#: A tree or many, as a path, a text, a Tree or an ``nltk.Tree``, or any collection of those.
Trees = Any

#: How a zip file starts, and how one of gramarye's goes on: with the name of its first part.
_ZIP = b"PK\x03\x04"
_MODEL = re.compile(_ZIP + rb".{26}(?:0\.npy|header\.json)", re.DOTALL)
_ABOUT = ("README", "LICENSE", "LICENCE", "COPYING")


class LocatedTree(NamedTuple):
    """A tree as it is written, with its file and the line where it opens."""

    source: str
    line: int
    tree: Tree


def _opening(path: PathLike) -> bytes:
    """A file's first bytes. A pipe gives none, since it could not be read again."""
    if source_name(path) == "<stdin>" or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(64)


def files_in(path: PathLike) -> Iterator[PathLike]:
    """A file, or a folder's files by name, less hidden ones, backups, models and its README."""
    if not os.path.isdir(path):
        yield path
        return
    for file in sorted(Path(path).rglob("*")):
        hidden = any(part.startswith((".", "__")) for part in file.relative_to(path).parts)
        if hidden or file.stem.upper() in _ABOUT or file.name.endswith("~"):
            continue
        if file.is_file() and not _MODEL.match(_opening(file)):
            yield file


def texts_in(given: PathLike, name: str = "<trees>") -> Iterator[tuple[str, str]]:
    """The name and the clean text of a ``str``, of a file, or of each file of a folder."""
    if isinstance(given, str):
        yield name, clean_text(given, name)
        return
    for path in files_in(given):
        source, opening = source_name(path), _opening(path)
        if _MODEL.match(opening):
            cause = "this is a gramarye model or checkpoint, where trees or sentences belong"
            raise InputError(cause, source=source)
        if opening.startswith(_ZIP):
            raise InputError("this is a zip archive; unpack it first", source=source)
        yield source, clean_text(read_text(path), source)


def trees_in(texts: Iterable[tuple[str, str]], lenient: bool = False) -> Iterator[LocatedTree]:
    """The trees of some named texts, each in any format. One note says what was left out."""
    dropped, affected = Dropped(), []
    for source, text in texts:
        before, special = dropped.total(), format_of(text)
        if special:
            found = special.trees(text, source, dropped)
        else:
            found = penn.scan(text, source, lenient)
        yield from (LocatedTree(source, line, each) for line, each in found)
        if dropped.total() > before:
            affected.append(source)
    if affected:
        things = listed(counted(number, thing) for thing, number in dropped.items())
        message = f"{listed(affected, most=2)}: dropped what is not part of a sentence: {things}"
        warnings.warn(message, Note, stacklevel=2)


def located(trees: Trees, lenient: bool = False) -> Iterator[LocatedTree]:
    """Each tree as it is written, with its place. ``lenient`` reads as the EVALB program does."""
    if isinstance(trees, str | os.PathLike):
        yield from trees_in(texts_in(trees), lenient)
    elif isinstance(trees, Tree):
        yield LocatedTree("<trees>", 1, trees)
    elif hasattr(trees, "label"):
        yield from located(penn.written(trees), lenient)
    elif isinstance(trees, list | tuple) and all(isinstance(t, os.PathLike) for t in trees):
        yield from trees_in(chain.from_iterable(map(texts_in, trees)), lenient)
    else:
        for number, item in enumerate(trees, 1):
            time_left()
            for found in located(item, lenient):
                yield (
                    LocatedTree("<trees>", number, found.tree)
                    if found.source == "<trees>"
                    else found
                )


def read(trees: Trees, *, clean: bool = True) -> list[Tree]:
    """The trees of a file, a folder, a text, or a collection of those, of Trees or of NLTK's.

    ``clean`` removes traces and function tags. A ``str`` is a text, never a path.
    """
    return [found.tree.cleaned() if clean else found.tree for found in located(trees)]


def tree(source: Trees, *, clean: bool = True) -> Tree:
    """One tree, from its text or from an ``nltk.Tree``.

    >>> print(tree("( (S (NP-SBJ (-NONE- *)) (VP (VB Go))) )"))
    ( (S (VP (VB Go))))
    """
    found = read(source, clean=clean)
    if len(found) != 1:
        raise InputError(f"expected one tree, not {len(found)}")
    return found[0]


def write(trees: Iterable[Tree], path: PathLike) -> None:
    """Save trees, one a line."""
    write_file(path, "".join(f"{each}\n" for each in trees))


def examples(trees: Trees) -> list[Tree]:
    """Cleaned trees to learn from: those that have words, of which there must be one."""
    found = [each for each in read(trees) if each.words]
    if not found:
        single = trees[0] if isinstance(trees, list) and len(trees) == 1 else trees
        source = source_name(single) if isinstance(single, os.PathLike) else None
        raise InputError("there are no trees", source=source)
    return found
