"""Categories as CCG banks write them: the result first, with features, and punctuation marks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gramarye.grammar.category import Category

#: The Parallel Meaning Bank's ``s:dcl``, CCGbank's ``S[dcl]``, and ``NP[case=ga,mod=nm]``.
_FEATURES = re.compile(r"(?<=\w):\w+|\[[^][]*\]")
_PUNCTUATION = frozenset({".", ",", ";", ":", "LRB", "RRB", "LQU", "RQU"})


@lru_cache(maxsize=10_000)
def category(text: str) -> Category | None:
    r"""A bank's category without its features, in Lambek order. Punctuation has none.

    >>> print(category(r"(s:dcl\np)/np"), category(r"S[dcl]\NP[case=ga,mod=nm]"), category(","))
    (NP\S)/NP NP\S None
    """
    bare = _FEATURES.sub("", text).upper()
    return None if bare in _PUNCTUATION else Category.parse(bare, result_first=True)


def category_column(rows: Iterable[Sequence[str]]) -> int | None:
    r"""Which column after the first holds categories: the one with the most slashes, if one has.

    >>> category_column([["we", "PRP", "NP", "O"], ["row", "VBP", r"S\NP", "O"]])
    2
    """
    slashes: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row[1:], 1):
            if "/" in cell or "\\" in cell:
                slashes[column] += 1
    # A tie goes to the later column, since a lemma such as and/or stands before the category.
    return max(slashes, key=lambda column: (slashes[column], column), default=None)
