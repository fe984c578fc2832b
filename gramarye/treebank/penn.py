"""Penn bracket files."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, clean_text, read_text, source_name, write_file
from gramarye.treebank.trees import ROOTS, Bracket, Tree, escaped

#: A tree or many, as a path, a text, a Tree or an ``nltk.Tree``, or any collection of those.
Trees = Any

_TOKEN = re.compile(r"\(\s*+(?:([^\s()]++)\s++([^\s()]++)\s*+\)|([^\s()]*+))|(\))|[^\s()]+")
#: What treebanks put between trees: comments, copyright banners and SGML.
_REMARK = re.compile(r"(?:[#;%<]|\*x\*).*")


def scan(text: str, source: str) -> Iterator[tuple[int, Tree]]:
    """Each tree of a text just as it is written, with the line where it opens."""
    text = clean_text(text, source)
    line, counted, position = 1, 0, 0

    def error(cause: str, at: int) -> InputError:
        first = text.rfind("\n", 0, at) + 1
        shown = text[first : at + 100].partition("\n")[0]
        number = text.count("\n", 0, at) + 1
        return InputError(cause, source=source, line=number, text=shown, column=at - first)

    while found := _TOKEN.search(text, position):
        start = found.start()
        if found.lastindex is None and (remark := _REMARK.match(text, start)):
            position = remark.end()
            continue
        if found.lastindex is None:
            raise error(f"{quoted(found[0])} is outside any tree; a tree starts with (", start)
        if found[4]:
            raise error("this bracket closes nothing; a bracket as a word is written -RRB-", start)
        line, counted = line + text.count("\n", counted, start), start
        try:
            tree, position = _tree(text, start)
        except InputError as failure:
            raise error(failure.cause, failure.column or 0) from None
        yield line, tree


def _tree(text: str, start: int) -> tuple[Tree, int]:
    """The tree that opens at ``start``, and where it ends. An error's column is an offset."""
    words: list[str] = []
    tags: list[str] = []
    brackets: list[Any] = []
    above: list[tuple[int, str, int, int]] = []
    for token in _TOKEN.finditer(text, start):
        kind = token.lastindex
        if kind == 2:
            tags.append(sys.intern(token[1]))
            words.append(sys.intern(token[2]))
            if len(words) > limits.TREE_WORDS:
                cause = f"the tree is longer than the limit of {limits.TREE_WORDS:,} words"
                raise InputError(cause, column=start)
        elif kind == 3:
            label, at = token[3], token.start()
            if above and words and text[at - 1] == "\n" and label in ROOTS:
                break
            above.append((len(brackets), sys.intern(label), len(words), at))
            brackets.append(None)
            if len(above) > limits.TREE_NESTING:
                cause = f"the tree is nested deeper than the limit of {limits.TREE_NESTING:,}"
                raise InputError(cause, column=start)
        elif kind == 4:
            index, label, first, at = above.pop()
            if first == len(words) and label.upper() not in ROOTS:
                raise InputError(f"{label} has no word under it", column=at)
            if not label and index and words:
                raise InputError("this bracket has no label", column=at)
            brackets[index] = (label, first, len(words))
        else:
            cause = "the words have no part-of-speech tags, or several share one: "
            raise InputError(cause + f"write each as (TAG {token[0][:60]})", column=token.start())
        if not above:
            return _rooted(words, tags, brackets), token.end()
    raise InputError("the tree that opens here is never closed", column=start)


def _rooted(words: list[str], tags: list[str], brackets: list[Bracket]) -> Tree:
    root = brackets.pop(0)[0] if brackets and brackets[0][0].upper() in ROOTS else None
    if root == "" and brackets and brackets[0][0] in ROOTS and brackets[0][2] == len(words):
        root = brackets.pop(0)[0] if brackets[0][1] == 0 else root
    return Tree(tuple(words), tuple(tags), tuple([b for b in brackets if b[1] < b[2]]), root)


def _written(tree: Any) -> str:
    """An ``nltk.Tree`` in brackets. Its own printing recurses, and escapes nothing."""
    parts, waiting = [], [tree]
    while waiting:
        node = waiting.pop()
        if node is None:
            parts.append(")")
        elif isinstance(node, list):
            parts.append("(" + escaped(str(node.label())))  # type: ignore[attr-defined]
            waiting += [None, *reversed(node)]
        else:
            parts.append(escaped(str(node)))
    return " ".join(parts)


def _files(folder: Path) -> Iterator[Path]:
    """A folder's files in order of name, less hidden ones, backups and its README or licence."""
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        about = path.stem.upper() in ("README", "LICENSE", "LICENCE", "COPYING")
        if path.is_file() and not (hidden or about or path.name.endswith("~")):
            yield path


def located(trees: Trees) -> Iterator[tuple[str, int, Tree]]:
    """Each tree as it is written, after its file and line."""
    if isinstance(trees, os.PathLike):
        for path in _files(Path(trees)) if os.path.isdir(trees) else [trees]:
            source = source_name(path)
            yield from ((source, *each) for each in scan(read_text(path), source))
    elif isinstance(trees, str):
        yield from (("<trees>", *each) for each in scan(trees, "<trees>"))
    elif isinstance(trees, Tree):
        yield "<trees>", 1, trees
    elif hasattr(trees, "label"):
        yield from located(_written(trees))
    else:
        for number, item in enumerate(trees, 1):
            for source, line, tree in located(item):
                yield source, number if source == "<trees>" else line, tree


def read(trees: Trees, *, clean: bool = True) -> list[Tree]:
    """The trees of a file, a folder, a text, or a collection of those, of Trees or of NLTK's.

    ``clean`` removes traces and function tags. A ``str`` is a text, never a path.
    """
    return [tree.cleaned() if clean else tree for _, _, tree in located(trees)]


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
