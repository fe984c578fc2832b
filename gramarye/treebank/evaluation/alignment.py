"""Finding the parse of each gold tree in a parser's output, where some parses may have failed."""

import os
from collections.abc import Sequence
from dataclasses import replace

from gramarye.base.errors import InputError
from gramarye.treebank.evaluation.evalb import root_as_bracket
from gramarye.treebank.files import LocatedTree, Trees, located, texts_in, trees_in
from gramarye.treebank.trees import Bracket, Tree

_FAILED = Tree((), (), ())


def parses_of(test: Trees, expected: int, as_evalb: bool) -> list[LocatedTree]:
    """The parses. In a text with a line for each sentence, an empty line is a failed parse."""
    if isinstance(test, str) or (isinstance(test, os.PathLike) and not os.path.isdir(test)):
        ((source, text),) = texts_in(test)
        found = _parses_in(source, text, expected, as_evalb)
    else:
        found = list(located(test, as_evalb))
        source = found[0].source if found else "<trees>"
    if len(found) != expected:
        cause = f"the gold trees are {expected:,} and the parses {len(found):,}"
        raise InputError(cause + "; a failed parse is written (())", source=source)
    return found


def _parses_in(source: str, text: str, expected: int, as_evalb: bool) -> list[LocatedTree]:
    lines = text.removesuffix("\n").split("\n") if text else []
    unclosed = [line.count("(") - line.count(")") for line in lines]
    if as_evalb and len(lines) == expected and min(unclosed) >= 0:
        # To EVALB each line is a parse, and one that is cut short is an error sentence.
        closed = "\n".join(line + ")" * n for line, n in zip(lines, unclosed, strict=True))
        found = [
            _spoilt(each) if unclosed[each.line - 1] else each
            for each in trees_in([(source, closed)], lenient=True)
        ]
        return _by_line(source, found, expected, as_evalb)
    found = list(trees_in([(source, text)], as_evalb))
    line_each = not any(unclosed) and all(each.line <= expected for each in found)
    if len(found) != expected and len(lines) >= expected and line_each:
        return _by_line(source, found, expected, as_evalb)
    return found


def _spoilt(parse: LocatedTree) -> LocatedTree:
    """The parse with words that no gold tree has."""
    return parse._replace(tree=replace(parse.tree, words=("(",) * len(parse.tree.words)))


def _by_line(
    source: str, found: list[LocatedTree], lines: int, as_evalb: bool
) -> list[LocatedTree]:
    on_line: dict[int, list[Tree]] = {}
    for _, line, tree in found:
        on_line.setdefault(line, []).append(root_as_bracket(tree) if as_evalb else tree)
    numbers = range(1, lines + 1)
    return [LocatedTree(source, n, _joined(on_line.get(n, [_FAILED]))) for n in numbers]


def _joined(trees: Sequence[Tree]) -> Tree:
    """Trees that share a line, as one sentence."""
    if len(trees) == 1:
        return trees[0]
    words: list[str] = []
    tags: list[str] = []
    brackets: list[Bracket] = []
    for tree in trees:
        brackets += [(label, len(words) + i, len(words) + j) for label, i, j in tree.brackets]
        words += tree.words
        tags += tree.tags
    return Tree(tuple(words), tuple(tags), tuple(brackets), None)
