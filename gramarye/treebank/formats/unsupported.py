"""Formats that are recognised only so that the error can say what the file is."""

import re
from collections.abc import Callable, Iterator

from gramarye.base import conllu
from gramarye.base.errors import InputError
from gramarye.treebank.formats.format import Dropped, TreeFormat
from gramarye.treebank.trees import Tree

#: The characters that are looked at to recognise a format.
_OPENING = 5000
_CONVERT = "convert it to Penn brackets"
_LEAF_WORD = re.compile(r"\([^\s()]++\s++([^\s()]++)\s*+\)")
_NUMBERED_WORD = re.compile(r"[0-9]+=.+")
#: The older form has numbers for leaves, and the words after a tab.
_WORDS_AFTER_TREE = re.compile(r"\s*+\(.* [0-9]+\)+\t[^\s(]")
_XML_TREES = re.compile(r"\s*+<[^(]*?<(?:alpino_ds|node|terminals|SENT|sentence)[\s>]")
_NEGRA = re.compile(r"^#(?:BOS|FORMAT) [0-9]", re.MULTILINE)


def _refused(recognises: Callable[[str], object], cause: str) -> TreeFormat:
    def refuse(text: str, source: str, dropped: Dropped) -> Iterator[tuple[int, Tree]]:
        raise InputError(cause, source=source, line=1)

    return TreeFormat(lambda text: bool(recognises(text[:_OPENING])), refuse)


def _has_numbered_words(text: str) -> bool:
    words = _LEAF_WORD.findall(text)
    if words and all(map(_NUMBERED_WORD.fullmatch, words)):
        return any(word.startswith("0=") for word in words)
    return bool(_WORDS_AFTER_TREE.match(text))


def _is_xml(text: str) -> bool:
    """Some Penn files put their trees between SGML tags, and those are read."""
    return bool(_XML_TREES.match(text)) and not re.search(r"^\s*+\(", text, re.MULTILINE)


DISCBRACKET = _refused(
    _has_numbered_words,
    "these are discontinuous trees, whose words are numbered (the discbracket format); "
    "make them continuous, in Penn brackets",
)
XML = _refused(_is_xml, f"this is a treebank in XML, like Alpino's or TIGER's; {_CONVERT}")
NEGRA = _refused(_NEGRA.search, f"this is a treebank in the NEGRA export format; {_CONVERT}")
CONLLU = _refused(
    conllu.recognised,
    "this is CoNLL-U, which has dependencies and no phrases; it serves only as sentences to parse",
)
