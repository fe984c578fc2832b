"""Scoring a parser's trees against gold trees, by the default rules or as EVALB does."""

import os
from collections.abc import Sequence
from dataclasses import replace

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import PathLike, source_name
from gramarye.base.progress import track
from gramarye.treebank.evaluation.alignment import parses_of
from gramarye.treebank.evaluation.evalb import compare_as_evalb
from gramarye.treebank.evaluation.parameters import PUNCTUATION, Parameters
from gramarye.treebank.evaluation.parseval import Score, SentenceScore, match_brackets
from gramarye.treebank.files import Trees, located
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import UNKNOWN_TAG, Tree

_COLLINS, _UNLABELLED = Parameters(), Parameters(labelled=False)


def _as_spans(tree: Tree) -> Tree:
    spans = {(i, j) for _, i, j in tree.brackets} | {(0, len(tree.words))}
    return replace(tree, brackets=tuple(("X", i, j) for i, j in sorted(spans) if j - i > 1))


def _difference(gold: Sequence[str], test: Sequence[str]) -> str:
    """Where a parse's words first differ from the gold tree's."""
    for right, wrong in zip(gold, test, strict=False):
        if right != wrong:
            return f"the parse has {quoted(wrong)} where the gold tree has {quoted(right)}"
    if len(test) < len(gold):
        return f"the parse is shorter than the gold tree: it ends before {quoted(gold[len(test)])}"
    return f"the parse is longer than the gold tree: it goes on with {quoted(test[len(gold)])}"


def score_sentence(
    gold: Tree, test: Tree, unlabelled: bool = False, spans: bool = False
) -> SentenceScore:
    """Compare two cleaned trees by the default rules. The gold tags say what is punctuation."""
    params = _UNLABELLED if unlabelled or spans else _COLLINS
    kept = [tag not in PUNCTUATION for tag in gold.tags]
    wanted = gold.keeping(kept)
    if test.words and test.words != gold.words and test.words != wanted.words:
        raise InputError(_difference(gold.words, test.words))
    given = test.keeping(kept) if test.words == gold.words else test
    if spans:
        wanted, given = _as_spans(wanted), _as_spans(given)
    row = match_brackets(wanted, given, len(gold.words), params)
    return row if test.words or not gold.words else replace(row, status="failed")


def gold_trees(gold: Trees, as_evalb: bool = False) -> list[Tree]:
    """The gold trees as they are written, of which there must be one."""
    found = [each.tree for each in located(gold, as_evalb)]
    if not found:
        source = source_name(gold) if isinstance(gold, os.PathLike) else None
        raise InputError("there are no gold trees", source=source)
    return found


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
        raise InputError("`spans` has its own settings; leave out `params`")
    wanted = gold_trees(gold, params is not None)
    given = parses_of(test, len(wanted), params is not None)
    fallbacks = sum(tree.fallback for *_, tree in given)
    pairs = track(list(zip(wanted, given, strict=True)), "Scoring")
    if params is not None:
        settings = params if isinstance(params, Parameters) else Parameters.read(params)
        settings = replace(settings, labelled=settings.labelled and not unlabelled)
        rows = [compare_as_evalb(right, parse.tree, settings) for right, parse in pairs]
        return Score(rows, settings.cutoff, fallbacks)
    rows = []
    for right, (source, line, parse) in pairs:
        try:
            rows.append(score_sentence(right.cleaned(), parse.cleaned(), unlabelled, spans))
        except InputError as error:
            raise error.at(source, line) from None
    return Score(rows, fallbacks=fallbacks)


def right_branching(sentence: Tree | InputSentence) -> Tree:
    """The tree that grammar induction has to beat."""
    size = len(sentence.words)
    brackets = tuple(("X", start, size) for start in range(size - 1))
    return Tree(sentence.words, sentence.tags or (UNKNOWN_TAG,) * size, brackets)
