"""EVALB's parameter files, and its comparison of one pair of trees."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, content_lines, read_text, source_name
from gramarye.treebank.trees import TRACE, Bracket, Tree

_NUMBERS = ("DEBUG", "MAX_ERROR", "CUTOFF_LEN", "LABELED")
_NAMES = ("DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL")
_PAIRS = ("EQ_LABEL", "EQ_WORD")
_QUOTES = ("'", '"', "/")

PUNCTUATION = frozenset({",", ":", "``", "''", "."})


@dataclass(frozen=True, slots=True)
class Parameters:
    """EVALB's settings. The defaults are those of ``COLLINS.prm``."""

    labelled: bool = True
    cutoff: int = 40
    deleted: frozenset[str] = PUNCTUATION | {"TOP", TRACE}
    uncounted: frozenset[str] = frozenset({TRACE})
    quotes: frozenset[str] = frozenset()
    equal_labels: frozenset[tuple[str, str]] = frozenset({("ADVP", "PRT"), ("PRT", "ADVP")})
    equal_words: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def read(cls, params: PathLike) -> "Parameters":
        """The settings of a ``.prm`` file, or of its text."""
        is_path = isinstance(params, os.PathLike)
        source = source_name(params) if is_path else "<params>"
        numbers = {"LABELED": 1, "CUTOFF_LEN": 40}
        names: dict[str, set[str]] = defaultdict(set)
        pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for number, line in content_lines(read_text(params) if is_path else str(params), source):
            key, *values = line.split()
            if key in _NUMBERS and len(values) == 1 and values[0].isdecimal():
                numbers[key] = int(values[0][:9])
            elif key in _NAMES and len(values) == 1:
                names[key].add(values[0])
            elif key in _PAIRS and len(values) == 2:
                pairs[key] |= {(values[0], values[1]), (values[1], values[0])}
            else:
                needs = dict.fromkeys(_NUMBERS, "a number") | dict.fromkeys(_NAMES, "one label")
                cause = f"{key} takes {needs.get(key, 'two values')}"
                if key not in needs and key not in _PAIRS:
                    cause = f"{quoted(key)} is not one of EVALB's parameters"
                raise InputError(cause, source=source, line=number)
        deleted, uncounted, quotes = (frozenset(names[key]) for key in _NAMES)
        labels, words = (frozenset(pairs[key]) for key in _PAIRS)
        labelled, cutoff = bool(numbers["LABELED"]), numbers["CUTOFF_LEN"]
        return cls(labelled, cutoff, deleted, uncounted, quotes, labels, words)

    def same_label(self, first: str, second: str) -> bool:
        """Whether two labels count as equal. EVALB's equality is not transitive."""
        return first == second or (first, second) in self.equal_labels

    def same_word(self, first: str, second: str) -> bool:
        """Whether two words count as equal."""
        return first == second or (first, second) in self.equal_words

    def brackets(self, tree: Tree) -> list[Bracket]:
        """The brackets that count."""
        gone = self.deleted | {a for a, b in self.equal_labels if b in self.deleted}
        cut = [(a.partition("-")[0].partition("=")[0], i, j) for a, i, j in tree.brackets]
        return [bracket for bracket in cut if bracket[0] not in gone]

    def length(self, tree: Tree) -> int:
        """The length that the cut-off applies to."""
        return sum(tag not in self.uncounted for tag in tree.tags)


@dataclass(frozen=True, slots=True)
class Row:
    """The counts for one sentence. EVALB's totals take only the valid ones."""

    length: int
    status: Literal["valid", "error", "skipped", "failed"] = "valid"
    gold: list[Bracket] = field(default_factory=list)
    test: list[Bracket] = field(default_factory=list)
    matched: list[Bracket] = field(default_factory=list)
    crossing: int = 0
    words: int = 0
    tagged: int = 0


def _crossing(gold: list[Bracket], test: list[Bracket]) -> int:
    spans = {(i, j) for _, i, j in gold}
    others = Counter((i, j) for _, i, j in test if (i, j) not in spans)
    return sum(
        count
        for (i, j), count in others.items()
        if any(a < i < b < j or i < a < j < b for a, b in spans)
    )


def compare(gold: Tree, test: Tree, length: int, params: Parameters) -> Row:
    """Match the brackets of two trees over the same words, each gold one with the first it can."""
    wanted, given = params.brackets(gold), params.brackets(test)
    unused = defaultdict(list)
    for label, i, j in reversed(given):
        unused[i, j].append(label)
    matched = []
    for bracket in wanted:
        labels = unused[bracket[1:]]
        for at in range(len(labels) - 1, -1, -1):
            if not params.labelled or params.same_label(bracket[0], labels[at]):
                del labels[at]
                matched.append(bracket)
                break
    tagged = sum(map(params.same_label, gold.tags, test.tags))
    crossing = _crossing(wanted, given)
    return Row(length, "valid", wanted, given, matched, crossing, len(gold.words), tagged)


def _restore_quotes(trees: tuple[Tree, Tree], kept: list[list[bool]], params: Parameters) -> None:
    """Keep a quote mark that one tree deletes as punctuation and the other has as a word."""
    gold, test = (
        [
            k
            for k, word in enumerate(tree.words)
            if word in _QUOTES and tree.tags[k] in params.quotes
        ]
        for tree in trees
    )
    for j in test:
        for i in gold:
            if sum(kept[0][:i]) == sum(kept[1][:j]) and kept[0][i] != kept[1][j]:
                kept[0][i] = kept[1][j] = True


def as_evalb(gold: Tree, test: Tree, params: Parameters) -> Row:
    """The row that the EVALB program prints. It counts the outer bracket like any other."""
    trees, length = (gold, test), params.length(gold)
    kept = [[tag not in params.deleted for tag in tree.tags] for tree in trees]
    if not any(kept[1]):
        return Row(length, "skipped")
    if sum(kept[0]) != sum(kept[1]):
        _restore_quotes(trees, kept, params)
    gold, test = (_with_root(tree).keeping(keep) for tree, keep in zip(trees, kept, strict=True))
    if len(gold.words) != len(test.words) or not all(map(params.same_word, gold.words, test.words)):
        return Row(length, "error")
    return compare(gold, test, length, params)


def _with_root(tree: Tree) -> Tree:
    if tree.root is None:
        return tree
    return replace(tree, brackets=((tree.root, 0, len(tree.words)), *tree.brackets))
