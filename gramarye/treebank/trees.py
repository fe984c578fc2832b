"""Constituency trees, held as flat lists of words and brackets so that nothing need recurse."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, compress
from typing import Any

#: A label, with the first word under it and the word after its last.
Bracket = tuple[str, int, int]

#: Labels of an outer bracket, which is no constituent.
ROOTS = frozenset({"", "ROOT", "TOP", "S1", "VROOT"})
#: The label above the pieces of a sentence that has no parse.
NO_PARSE = "NOPARSE"
#: The tag of an empty element, and of a word that nothing has tagged.
TRACE, UNKNOWN_TAG = "-NONE-", "X"


@dataclass(frozen=True, slots=True, repr=False)
class Tree:
    """Tagged words with their brackets, parents first and left to right.

    ``root`` is the label of the outer bracket, or None if there is none. It takes no part in
    equality. A failed parse has no words.

    >>> tree = Tree(("it", "rains"), ("PRP", "VBZ"), (("S", 0, 2), ("NP", 0, 1), ("VP", 1, 2)))
    >>> print(tree)
    (ROOT (S (NP (PRP it)) (VP (VBZ rains))))
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    brackets: tuple[Bracket, ...]
    root: str | None = field(default="ROOT", compare=False)

    @property
    def fallback(self) -> bool:
        """Whether a parser gave no parse, only pieces under ``NOPARSE``."""
        return bool(self.brackets) and self.brackets[0][0] == NO_PARSE

    def walk(self) -> Iterator[int | None]:
        """The tree as written: a bracket's index opens it, ``~i`` is word i, None closes."""
        ends: list[int] = []
        upcoming, brackets = 0, self.brackets
        for position in range(len(self.words)):
            while upcoming < len(brackets) and brackets[upcoming][1] == position:
                ends.append(brackets[upcoming][2])
                yield upcoming
                upcoming += 1
            yield ~position
            while ends and ends[-1] == position + 1:
                ends.pop()
                yield None

    def children(self) -> list[list[int]]:
        """The children of each bracket, and last those of the root; ``~i`` is word i."""
        children: list[list[int]] = [[] for _ in range(len(self.brackets) + 1)]
        above = [children[-1]]
        for step in self.walk():
            if step is None:
                above.pop()
            else:
                above[-1].append(step)
                if step >= 0:
                    above.append(children[step])
        return children

    def label(self, node: int) -> str:
        """The label of a bracket, or the tag of the word ``~node``."""
        return self.tags[~node] if node < 0 else self.brackets[node][0]

    def subtree(self, index: int) -> "Tree":
        """One constituent as a tree."""
        _, start, end = self.brackets[index]
        inside = [(a, i - start, j - start) for a, i, j in self.brackets[index:] if i < end]
        return Tree(self.words[start:end], self.tags[start:end], tuple(inside), None)

    def keeping(self, kept: list[bool]) -> "Tree":
        """The tree without the words that are not kept, and the brackets that this empties."""
        before = list(accumulate(kept, initial=0))
        brackets = [(a, before[i], before[j]) for a, i, j in self.brackets if before[i] < before[j]]
        words, tags = tuple(compress(self.words, kept)), tuple(compress(self.tags, kept))
        return Tree(words, tags, tuple(brackets), self.root)

    def cleaned(self) -> "Tree":
        """The tree without traces, the brackets that they leave empty, and what decorates labels.

        Two outer brackets, as in ``( (TOP ...))``, become one.
        """
        tree = self.keeping([tag != TRACE for tag in self.tags]) if TRACE in self.tags else self
        root, brackets = tree.root, tree.brackets
        if root == "" and brackets and brackets[0][0] in ROOTS and tree._has_one_top():
            root, brackets = brackets[0][0], brackets[1:]
        plain = tuple([(plain_label(label), start, end) for label, start, end in brackets])
        return Tree(tree.words, tuple(map(_without_features, tree.tags)), plain, root)

    def _has_one_top(self) -> bool:
        """Whether one bracket, or one word, is all that is under the root."""
        if not self.brackets:
            return len(self.words) <= 1
        return self.brackets[0][1:] == (0, len(self.words))

    def _outer(self) -> str | None:
        """The outer bracket to write. Several tops need one, though the tree was read without."""
        return "ROOT" if self.root is None and not self._has_one_top() else self.root

    def __str__(self) -> str:
        if not self.words:
            return "(())"
        parts = []
        for step in self.walk():
            if step is None:
                parts.append(")")
            elif step >= 0:
                parts.append(f" ({self.brackets[step][0]}")
            else:
                # NLTK would take a backslash before the bracket as an escape.
                gap = " " if self.words[~step].endswith("\\") else ""
                parts.append(f" ({self.tags[~step]} {self.words[~step]}{gap})")
        outer = self._outer()
        return "".join(parts)[1:] if outer is None else f"({outer}{''.join(parts)})"

    def __repr__(self) -> str:
        return f"gramarye.treebank.tree({str(self)!r})"

    def to_nltk(self) -> Any:
        """The same as an ``nltk.Tree``."""
        import nltk

        above = [nltk.Tree(self._outer() or "", [])]
        for step in self.walk():
            if step is None:
                above.pop()
            else:
                node = nltk.Tree(self.label(step), [self.words[~step]] if step < 0 else [])
                above[-1].append(node)
                if step >= 0:
                    above.append(node)
        return above[0][0] if self._outer() is None and self.words else above[0]


@lru_cache(maxsize=2**14)
def _without_features(label: str) -> str:
    """A label or tag without the morphology that the SPMRL treebanks put between ## and ##."""
    return re.sub(r"(?<=.)##.*##$", "", label)


@lru_cache(maxsize=2**14)
def plain_label(label: str) -> str:
    """A phrase label without its function tags, indices and features.

    >>> [plain_label(label) for label in ("NP-SBJ-1", "PP=2", "NP;*OB1*", "VN##m=ind##", "-X-")]
    ['NP', 'PP', 'NP', 'VN', '-X-']
    """
    label = _without_features(label)
    return re.split("[-=;]", label)[0] or label


def outer_first(span: tuple[int, int]) -> tuple[int, int]:
    """The key that sorts spans as a tree has them: from the left, and parents first."""
    return span[0], -span[1]


def spans_cross(first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two spans overlap with neither inside the other, so that no tree has both."""
    (a, b), (i, j) = first, second
    return a < i < b < j or i < a < j < b


@lru_cache(maxsize=2**16)
def is_punctuation(word: str) -> bool:
    """Whether a word is only punctuation marks, whatever the language and the tag set."""
    return all(c == "`" or (unicodedata.category(c)[0] == "P" and c not in "%#&@") for c in word)


def escaped(token: str) -> str:
    """A word or tag as a treebank writes it.

    >>> escaped("Acme(r)")
    'Acme-LRB-r-RRB-'
    """
    return token.replace("(", "-LRB-").replace(")", "-RRB-")
