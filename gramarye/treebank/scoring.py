"""Scoring parses against gold trees, and testing whether two systems differ."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, groupby

from gramarye.base.errors import InputError, quoted, require
from gramarye.base.files import PathLike, clean_text, read_text, source_name
from gramarye.base.progress import track
from gramarye.treebank.evalb import PUNCTUATION, Parameters, Row, as_evalb, compare
from gramarye.treebank.penn import Trees, located, scan
from gramarye.treebank.scores import Score
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Tree

Located = tuple[str, int, Tree]

_FAILED = Tree((), (), ())
_COLLINS, _UNLABELLED = Parameters(), Parameters(labelled=False)


def _joined(trees: Sequence[Tree]) -> Tree:
    """Trees that share a line, as one sentence."""
    if len(trees) == 1:
        return trees[0]
    whole = Tree((), (), (), None)
    for tree in trees:
        at = len(whole.words)
        brackets = whole.brackets + tuple((a, at + i, at + j) for a, i, j in tree.brackets)
        whole = Tree(whole.words + tree.words, whole.tags + tree.tags, brackets, None)
    return whole


def _parses(test: Trees, expected: int) -> list[Located]:
    """The parses. In a file with a line for each sentence, an empty line is a failed parse."""
    if not isinstance(test, str | os.PathLike) or (
        not isinstance(test, str) and os.path.isdir(test)
    ):
        found = list(located(test))
        source = found[0][0] if found else "<trees>"
    else:
        source = "<trees>" if isinstance(test, str) else source_name(test)
        text = clean_text(test if isinstance(test, str) else read_text(test), source)
        found = [(source, *each) for each in scan(text, source)]
        lines = text.removesuffix("\n").split("\n")
        balanced = all(line.count("(") == line.count(")") for line in lines)
        if len(found) != expected and text and balanced and len(lines) >= expected:
            on = {line: [t for *_, t in same] for line, same in groupby(found, lambda f: f[1])}
            if max(on, default=0) <= expected:
                return [(source, n, _joined(on.get(n, [_FAILED]))) for n in range(1, expected + 1)]
    if len(found) != expected:
        cause = f"the gold trees are {expected:,} and the parses {len(found):,}"
        raise InputError(cause + "; a failed parse is written (())", source=source)
    return found


@lru_cache(maxsize=2**16)
def is_punctuation(word: str) -> bool:
    """Whether a word is only punctuation marks, whatever the language and the tag set."""
    return all(c == "`" or (unicodedata.category(c)[0] == "P" and c not in "%#&@") for c in word)


def _as_spans(tree: Tree) -> Tree:
    spans = {(i, j) for _, i, j in tree.brackets} | {(0, len(tree.words))}
    return replace(tree, brackets=tuple(("X", i, j) for i, j in sorted(spans) if j - i > 1))


def measure(gold: Tree, test: Tree, unlabelled: bool = False, spans: bool = False) -> Row:
    """Compare two cleaned trees by the default rules. The gold tags say what is punctuation."""
    params = _UNLABELLED if unlabelled or spans else _COLLINS
    kept = [tag not in PUNCTUATION for tag in gold.tags]
    wanted = gold.keeping(kept)
    if test.words and test.words != gold.words and test.words != wanted.words:
        pairs = zip(chain(gold.words, ["its end"]), chain(test.words, ["its end"]), strict=False)
        right, wrong = next((a, b) for a, b in pairs if a != b)
        raise InputError(f"the parse has {quoted(wrong)} where the gold tree has {quoted(right)}")
    given = test.keeping(kept) if test.words == gold.words else test
    if spans:
        wanted, given = _as_spans(wanted), _as_spans(given)
    row = compare(wanted, given, len(gold.words), params)
    return row if test.words or not gold.words else replace(row, status="failed")


def score(
    gold: Trees,
    test: Trees,
    *,
    params: PathLike | Parameters | None = None,
    unlabelled: bool = False,
    spans: bool = False,
) -> Score:
    """Score parses against gold trees.

    With ``params``, the figures are the EVALB program's. Without, the settings are Collins's, the
    outer bracket is ignored and a failed parse counts against recall. ``spans`` scores as work on
    grammar induction does: each span of two words or more once, the whole sentence included.

    >>> score("(S (NP (N it)) (VP (V rains)))", "(S (N it) (VP (V rains)))")
    <Score: F1 80.00, exact match 0.00>
    """
    if spans and params is not None:
        raise InputError("spans has its own settings; leave out params")
    wanted = [tree for *_, tree in located(gold)]
    if not wanted:
        where = source_name(gold) if isinstance(gold, os.PathLike) else None
        raise InputError("there are no gold trees", source=where)
    given = _parses(test, len(wanted))
    fallbacks = sum(tree.fallback for *_, tree in given)
    pairs = track(list(zip(wanted, given, strict=True)), "Scoring")
    if params is not None:
        settings = params if isinstance(params, Parameters) else Parameters.read(params)
        settings = replace(settings, labelled=settings.labelled and not unlabelled)
        return Score([as_evalb(a, b[2], settings) for a, b in pairs], settings.cutoff, fallbacks)
    rows = []
    for right, (source, line, parse) in pairs:
        try:
            rows.append(measure(right.cleaned(), parse.cleaned(), unlabelled, spans))
        except InputError as error:
            raise error.at(source, line) from None
    return Score(rows, fallbacks=fallbacks)


def right_branching(sentence: Tree | Sentence) -> Tree:
    """The tree that grammar induction has to beat."""
    size = len(sentence.words)
    brackets = tuple(("X", start, size) for start in range(size - 1))
    return Tree(sentence.words, sentence.tags or ("X",) * size, brackets)


@dataclass(frozen=True, slots=True)
class Difference:
    """The first system's F1 less the second's, its 95% interval, and the two-sided p-value."""

    f1: float
    low: float
    high: float
    p: float


def bootstrap(first: Score, second: Score, *, samples: int = 10_000, seed: int = 0) -> Difference:
    """The paired bootstrap test: both systems are scored on the same resampled sentences."""
    import numpy as np

    require("samples", samples, 1)
    if [row.length for row in first.rows] != [row.length for row in second.rows]:
        raise InputError("the two systems were scored on different sentences")
    rows = zip(first.rows, second.rows, strict=True)
    counts = np.array(
        [[n for r in pair for n in (len(r.matched), len(r.gold) + len(r.test))] for pair in rows]
    ).T.copy()
    random, size = np.random.default_rng(seed % 2**64), first.sentences
    drawn = (np.bincount(random.integers(size, size=size), None, size) for _ in range(samples))
    totals = np.array([counts @ times for times in drawn]).T
    gains = 200 * (totals[0] / np.maximum(totals[1], 1) - totals[2] / np.maximum(totals[3], 1))
    gain = first.f1 - second.f1
    extreme = int((abs(gains - gain) >= abs(gain) - 1e-12).sum())
    low, high = np.percentile(gains, [2.5, 97.5]).tolist()
    return Difference(gain, low, high, (extreme + 1) / (samples + 1))
