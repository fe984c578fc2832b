"""Penn brackets with a lemma after each word, as in CESS and AnCora: ``(ncfp000 olas ola)``."""

import re
from collections.abc import Iterator

from gramarye.treebank.formats import penn
from gramarye.treebank.formats.format import Dropped, TreeFormat
from gramarye.treebank.trees import TRACE, Tree

_LEAF = re.compile(r"\(\s*+([^\s()]++)\s++([^\s()]++)(?:[ \t]++([^\s()]++))?\s*+\)", re.ASCII)
#: An unspoken subject, such as *0*.
_EMPTY = re.compile(r"\*.+\*")
#: The characters that are looked at to recognise the format.
_OPENING = 5000


def _recognises(text: str) -> bool:
    """Whether most leaves have a second word that starts as the first does.

    Two words under a label, as in ``(NP the ferry)``, rarely do, and so remain an error.
    """
    leaves = _LEAF.findall(text, 0, _OPENING)
    alike = sum(word[0].lower() == lemma[:1].lower() for _, word, lemma in leaves)
    return 2 * alike > len(leaves)


def _trees(text: str, source: str, dropped: Dropped) -> Iterator[tuple[int, Tree]]:
    def without_lemma(leaf: re.Match[str]) -> str:
        tag, word, lemma = leaf.groups()
        if lemma:
            dropped["lemma"] += 1
        elif _EMPTY.fullmatch(word):
            dropped["empty element"] += 1
            tag = TRACE
        return f"({tag} {word})" + "\n" * leaf[0].count("\n")

    return penn.scan(_LEAF.sub(without_lemma, text), source)


LEMMATISED = TreeFormat(_recognises, _trees)
