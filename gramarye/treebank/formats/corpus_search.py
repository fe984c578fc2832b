"""CorpusSearch treebanks: IcePaHC, Keyaki and the Penn historical corpora.

They use Penn brackets, but put identifiers and comments into the trees, and give empty elements
no tag of their own::

    ( (IP-MAT (CODE <P_2>) (NP-SBJ *con*) (VBD slept-sleep)) (ID river,.3))
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from gramarye.treebank.formats import penn
from gramarye.treebank.formats.format import Dropped, TreeFormat
from gramarye.treebank.trees import TRACE, Tree

#: An ID that ends a tree or a CODE that is all of one, before the next tree or the end.
_SIGN = re.compile(r"(?:\)\s*+\(ID|\(\s*+\(CODE)\s++[^\s()]++\s*+\)\s*+\)\s*+(?:\(\s*+\(|/[*~]|\Z)")
_OUTER_BRACKET = re.compile(r"^\s*+\(\s*+\(", re.MULTILINE)
_COMMENT = re.compile(r"^/(?:\*.*?\*|~\*.*?\*~)/", re.MULTILINE | re.DOTALL)
#: Labels of nodes that are about the text, and no part of it.
_ABOUT = ("ID", "CODE", "METADATA", "VERSION")
#: The share of the words that must have a hyphen for the file to be read as word-lemma.
_WITH_LEMMA = 0.9


def _recognises(text: str) -> bool:
    named = "(ID" in text or "(CODE" in text
    return named and bool(_OUTER_BRACKET.search(text) and _SIGN.search(text))


def _trees(text: str, source: str, dropped: Dropped) -> Iterator[tuple[int, Tree]]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    found = [(line, _sentence(tree, dropped)) for line, tree in penn.scan(text, source)]
    words = [word for _, tree in found for word in tree.cleaned().words]
    has_lemmas = sum("-" in word[1:-1] for word in words) > _WITH_LEMMA * len(words)
    for line, tree in found:
        if has_lemmas:
            tree = _without_lemmas(tree, dropped)
        if tree.words:
            yield line, tree


def _sentence(tree: Tree, dropped: Dropped) -> Tree:
    """A tree without the nodes that are about it, and with its empty elements tagged as such."""
    kept = [True] * len(tree.words)
    leaves = [(tag, at, at + 1) for at, tag in enumerate(tree.tags)]
    for label, start, end in (*tree.brackets, *leaves):
        if label in _ABOUT and kept[start]:
            dropped[f"{label} node"] += 1
            kept[start:end] = [False] * (end - start)
    tree = tree.keeping(kept)
    tags = []
    for word, tag in zip(tree.words, tree.tags, strict=True):
        if _is_empty(word, tag):
            dropped["empty element"] += 1
            tags.append(TRACE)
        else:
            tags.append(tag.partition(";")[0] or tag)
    return replace(tree, tags=tuple(tags))


def _is_empty(word: str, tag: str) -> bool:
    """Whether a leaf is a trace or an unspoken word, and no real star or zero."""
    if word == "0":
        return not tag.startswith(("NUM", "CD", "LS", "SYM", "FW"))
    return word.startswith("*") and tag not in ("SYM", "PU")


def _without_lemmas(tree: Tree, dropped: Dropped) -> Tree:
    words = []
    for word, tag in zip(tree.words, tree.tags, strict=True):
        hyphens = [at for at in range(1, len(word) - 1) if word[at] == "-"]
        if hyphens and tag != TRACE:
            dropped["lemma"] += 1
            # A word's own hyphens come again in its lemma, so the middle one parts the two.
            word = word[: hyphens[len(hyphens) // 2]]
        words.append(word)
    return replace(tree, words=tuple(words))


CORPUS_SEARCH = TreeFormat(_recognises, _trees)
