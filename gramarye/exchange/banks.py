"""Reading sentences whose words have categories or tags: the PMB, CCGbank, and tagged lines."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text, content_lines
from gramarye.grammar.category import Category
from gramarye.grammar.sentence import check_length, plain_words

_FEATURE = re.compile(r"(?<=\w):\w+|\[\w*\]")
_PUNCTUATION = frozenset({".", ",", ";", ":", "LRB", "RRB", "LQU", "RQU"})
_AUTO = re.compile(r"\(<L (\S+) \S+ \S+ (\S+) \S+>\s*\)|\(<T \S+ \d+ \d+>|\)|\S+")


class Labelled(NamedTuple):
    """A sentence as a bank has it."""

    line: int
    words: list[str]
    #: Each word's category or tag, with the line where it stands.
    labels: list[tuple[str, int]]
    #: The start, split and end of each binary node of the bank's derivation, if it gives one.
    nodes: list[tuple[int, int, int]] | None = None


@lru_cache(maxsize=10_000)
def category(text: str) -> Category | None:
    r"""A bank's category without its features, in Lambek order. Punctuation has none.

    >>> print(category(r"(s:dcl\np)/np"), category(r"S[dcl]\NP"), category(","))
    (NP\S)/NP NP\S None
    """
    bare = _FEATURE.sub("", text).upper()
    return None if bare in _PUNCTUATION else Category.parse(bare, result_first=True)


def pmb(text: str, source: str) -> Iterator[Labelled]:
    """The Parallel Meaning Bank's CoNLL files: a token a line, and its category in column 5."""
    found = Labelled(0, [], [])
    for number, line in enumerate([*clean_text(text, source).split("\n"), ""], 1):
        # A spreadsheet may have quoted a cell, and an editor may have made spaces of the tabs.
        cells = line.strip().split("\t" if "\t" in line else None)
        cells = [
            c[1:-1].replace('""', '"') if len(c) > 2 and c[0] == c[-1] == '"' else c for c in cells
        ]
        first = cells[0].strip() if cells else ""
        if first.startswith("#") and (len(cells) < 5 or first != cells[1]):
            if "newdoc" not in line:
                continue
            first = ""
        if not first:
            if found.words:
                yield found
            found = Labelled(0, [], [])
        elif len(cells) < 5:
            cause = "expected five columns or more, with the word first and its category fifth"
            raise InputError(cause, source=source, line=number)
        else:
            found = found if found.words else found._replace(line=number)
            found.words.append("~".join(first.split()))
            found.labels.append((cells[4].strip(), number))


def _by_line(
    read: Callable[[str, int], Labelled | None], text: str, source: str
) -> Iterator[Labelled]:
    for number, line in content_lines(text, source):
        try:
            if found := read(line.removeprefix("\\"), number):
                yield found
        except InputError as error:
            raise error.at(source, number) from None


def _derivation(line: str, number: int) -> Labelled | None:
    if line.startswith("ID="):
        return None
    line, nodes = " ".join(line.split()), list[tuple[int, int, int]]()
    found, starts = Labelled(number, [], [], nodes), list[list[int]]([[]])
    for token in _AUTO.finditer(line):
        if token[0].startswith("(<T "):
            starts[-1].append(len(found.words))
            starts.append([])
        elif token[1]:
            starts[-1].append(len(found.words))
            found.words.append(token[2])
            found.labels.append((token[1], number))
        elif token[0] == ")" and len(starts) > 1 and len(starts[-1]) in (1, 2):
            if len(children := starts.pop()) == 2:
                nodes.append((children[0], children[1], len(found.words)))
        else:
            cause = (
                "expected (<T category head children> …) or (<L category POS POS word category>)"
            )
            raise InputError(cause, text=line, column=token.start())
        check_length(max(len(found.words), len(starts) // 3))
    if starts != [[0]]:
        raise InputError("a derivation is one line, with all its brackets closed")
    return found


def auto(text: str, source: str) -> Iterator[Labelled]:
    """CCGbank's AUTO files: a header and a derivation, each on a line."""
    return _by_line(_derivation, text, source)


def _tokens(separator: str, parts: int, form: str) -> Callable[[str, int], Labelled]:
    def read(line: str, number: int) -> Labelled:
        found = Labelled(number, [], [])
        for token in plain_words(line):
            word, *labels = token.rsplit(separator, parts)
            if len(labels) < parts or not word or not labels[-1]:
                cause = f"{quoted(token)} is not {form}"
                raise InputError(cause, text=line, column=line.find(token))
            found.words.append(word)
            found.labels.append((labels[-1], number))
        return found

    return read


def supertags(text: str, source: str) -> Iterator[Labelled]:
    """Lines of ``word|POS|category``."""
    return _by_line(_tokens("|", 2, "word|POS|category"), text, source)


def tagged(text: str, source: str) -> Iterator[Labelled]:
    """Lines of ``word/TAG``."""
    return _by_line(_tokens("/", 1, "word/TAG"), text, source)
