"""Penn bracket files (Marcus, Santorini and Marcinkiewicz 1993), read without recursion."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, quoted
from gramarye.treebank.trees import ROOTS, Bracket, Tree, escaped

#: White space outside ASCII, such as the no-break space. Treebanks have it inside words.
_WIDE_SPACE = r"[^\S \t\n\r\f\v]"
_NAME = r"[^\s()]++"
_WORD = rf"\s++({_NAME}(?:{_WIDE_SPACE}++{_NAME})*+)\s*+|[ \t]++({_WIDE_SPACE}++)[ \t]*+"
_TOKEN = re.compile(rf"\(\s*+(?:({_NAME})(?:{_WORD})\)|([^\s()]*+))|(\))|{_NAME}")
#: The groups of ``_TOKEN``. The last that matched gives its kind, and a stray word has none.
_TAG, _LEAF, _SPACE_LEAF, _OPEN, _CLOSE = range(1, 6)
#: What treebanks put between trees: comments, copyright banners and SGML.
_REMARK = re.compile(r"(?:[#;%<]|\*x\*).*")
_ESCAPE = "a round bracket in a word or tag is written -LRB- or -RRB-"


def scan(text: str, source: str, lenient: bool = False) -> Iterator[tuple[int, Tree]]:
    """Each tree of a clean text just as it is written, with the line where it opens.

    ``lenient`` takes what the EVALB program takes: a bracket may lack a label or words, and
    ``(X )`` is a word with no letters.
    """
    line, counted_to, position = 1, 0, 0

    def error(cause: str, at: int) -> InputError:
        first = text.rfind("\n", 0, at) + 1
        shown = text[first : at + 100].partition("\n")[0]
        number = text.count("\n", 0, at) + 1
        return InputError(cause, source=source, line=number, text=shown, column=at - first)

    while found := _TOKEN.search(text, position):
        time_left()
        start = found.start()
        if found.lastindex is None and (remark := _REMARK.match(text, start)):
            position = remark.end()
            continue
        if found.lastindex is None:
            raise error(f"{quoted(found[0])} is outside any tree; a tree starts with (", start)
        if found.lastindex == _CLOSE:
            raise error(f"this bracket closes nothing; {_ESCAPE}", start)
        line += text.count("\n", counted_to, start)
        counted_to = start
        try:
            tree, position = _tree(text, start, lenient)
        except InputError as failure:
            raise error(failure.cause, failure.column or 0) from None
        yield line, tree


def _tree(text: str, start: int, lenient: bool) -> tuple[Tree, int]:
    """The tree that opens at ``start``, and where it ends. An error's column is an offset."""
    words: list[str] = []
    tags: list[str] = []
    brackets: list[Any] = []
    # For each open bracket: its index, its label, its first word and its offset.
    above: list[tuple[int, str, int, int]] = []
    for token in _TOKEN.finditer(text, start):
        kind = token.lastindex
        if kind in (_LEAF, _SPACE_LEAF):
            tags.append(sys.intern(token[_TAG]))
            words.append(sys.intern(token[kind]))
            if len(words) > limits.TREE_WORDS:
                cause = f"the tree is longer than the limit of {limits.TREE_WORDS:,} words"
                raise InputError(cause, column=start)
        elif kind == _OPEN:
            label, at = token[_OPEN], token.start()
            if above and words and text[at - 1] == "\n" and label in ROOTS:
                break  # The next tree starts.
            above.append((len(brackets), sys.intern(label), len(words), at))
            brackets.append(None)
            if len(above) > limits.TREE_NESTING:
                cause = f"the tree is nested deeper than the limit of {limits.TREE_NESTING:,}"
                raise InputError(cause, column=start)
        elif kind == _CLOSE:
            index, label, first, at = above.pop()
            brackets[index] = (label, first, len(words))
            if first == len(words):
                word = _word_of_empty(label, text[at : token.end()], lenient)
                if word is not None:
                    tags.append(label)
                    words.append(word)
                elif not lenient and label.upper() not in ROOTS:
                    hint = f"; {_ESCAPE}" if text.startswith(")", token.end()) else ""
                    raise InputError(f"{label} has no word under it{hint}", column=at)
            if not label and index and not lenient and _inside_phrase(above, words):
                raise InputError(f"this bracket has no label; {_ESCAPE}", column=at)
        else:
            raise InputError(_stray_word(text, token), column=token.start())
        if not above:
            return _rooted(words, tags, brackets), token.end()
    raise InputError("the tree that opens here is never closed", column=start)


def _inside_phrase(above: list[tuple[int, str, int, int]], words: list[str]) -> bool:
    """Whether a bracket is anything but the inner one of a failed parse, ``(())``."""
    return bool(words) or above[-1][1].upper() not in ROOTS


def _word_of_empty(label: str, written: str, lenient: bool) -> str | None:
    """The word that a bracket with nothing under it stands for, if any."""
    inside = written[1 + len(label) : -1]
    if lenient:
        return "" if inside.isspace() else None
    # Floresta and other VISL treebanks write a punctuation mark without a tag, as (.).
    is_mark = label and not inside and not any(map(str.isalnum, label))
    return label if is_mark else None


def _stray_word(text: str, token: re.Match[str]) -> str:
    if text.startswith("(", token.end()):
        return f"a bracket opens inside a word; {_ESCAPE}"
    cause = "the words have no part-of-speech tags, or several share one"
    return f"{cause}: write each as (TAG {token[0][:60]})"


def _rooted(words: list[str], tags: list[str], brackets: list[Bracket]) -> Tree:
    root = None
    if brackets and brackets[0][0].upper() in ROOTS and brackets[0][2] == len(words):
        root = brackets.pop(0)[0]
    return Tree(tuple(words), tuple(tags), tuple([b for b in brackets if b[1] < b[2]]), root)


def written(tree: Any) -> str:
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
