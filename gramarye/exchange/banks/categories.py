"""Categories as CCG banks write them: the result first, with features, and punctuation marks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gramarye.grammar.category import Basic, Category, Functor

NOUN, NOUN_PHRASE, CONJUNCTION = Basic("N"), Basic("NP"), Basic("CONJ")

#: The Parallel Meaning Bank's ``s:dcl``, CCGbank's ``S[dcl]``, and ``NP[case=ga,mod=nm]``.
_FEATURES = re.compile(r"(?:(?<=\w):\w+|\[[^][]*\])+")
_PUNCTUATION = re.compile(r"[^\w\s/\\()]+|[LR](?:RB|QU)")
#: The feature that stands for any other.
_VARIABLE = "X"
_REMEMBERED = 100_000


@lru_cache(maxsize=_REMEMBERED)
def category(text: str) -> Category | None:
    r"""A bank's category in Lambek order, in which S has its feature. Punctuation has none.

    >>> print(category(r"(s:dcl\np)/np"), category(r"S[X]\NP[case=ga,mod=nm]"), category(","))
    (NP\S:DCL)/NP NP\S None
    """
    if _PUNCTUATION.fullmatch(_FEATURES.sub("", text).upper()):
        return None
    # An error points into the text as the user would write it, so that is read first.
    Category.parse(_FEATURES.sub("", text).upper(), result_first=True)
    return Category.parse(_FEATURES.sub(_kept_feature, text.upper()), result_first=True)


def _kept_feature(found: re.Match[str]) -> str:
    feature = re.sub(r"\W", "", found[0])
    follows_s = found.string[found.start() - 1 : found.start()] == "S"
    return f":{feature}" if follows_s and feature not in ("", _VARIABLE) else ""


@lru_cache(maxsize=_REMEMBERED)
def bare(featured: Category) -> Category:
    """A category without its features."""
    return featured.replace(lambda basic: Basic(re.sub(r"(?<=S):\w+$", "", basic.name)))


def form(featured: Category) -> str:
    r"""The feature of a category's final result, such as the verb form; it may be empty.

    >>> form(category(r"(S[pss]\NP)/PP"))
    'PSS'
    """
    while isinstance(featured, Functor):
        featured = featured.result
    return str(featured).partition(":")[2]


def is_modifier(featured: Category) -> bool:
    """Whether it gives what it takes. Features tell an adverb, which does, from an auxiliary."""
    return isinstance(featured, Functor) and featured.result is featured.argument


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
