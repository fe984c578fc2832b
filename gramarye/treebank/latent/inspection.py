"""Inspecting a latent grammar: the words and rules that each state has come to stand for."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from gramarye.base.errors import InputError, quoted, require
from gramarye.base.files import PathLike
from gramarye.treebank.binarisation import PART
from gramarye.treebank.latent.annotation import Annotation
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.models import parser_of
from gramarye.treebank.parser import Parser


@dataclass(frozen=True, slots=True)
class LatentState:
    """A state, such as ``NP-3``: its expected count, and its likeliest words or rules."""

    name: str
    count: float
    words: list[tuple[str, float]]
    rules: list[tuple[str, float]]


def _name(annotation: Annotation, symbol: int, state: int) -> str:
    found = annotation.classes.grammar.table.symbols[symbol]
    part = found.kind == PART and not found.siblings and not found.ancestors
    return f"@{found.label}-{state}" if part else f"{found}-{state}"


def _rules(annotation: Annotation, symbol: int, state: int, top: int) -> list[tuple[str, float]]:
    table, found = annotation.classes.grammar.table, []
    for rule in np.flatnonzero(table.parent == symbol).tolist():
        _, left, right, via = table.rules[rule]
        counts = annotation.layout.tensor(annotation.counts, rule)[state]
        for at in np.argsort(-counts, axis=None)[:top].tolist():
            b, c = divmod(at, counts.shape[1])
            children = [(left, c)] if right < 0 else [(left, b), (right, c)]
            names = " ".join(_name(annotation, *child) for child in children)
            found.append((" -> ".join([*via, names]), counts[b, c].item()))
    return found


def inspect(
    model: Parser | PathLike, label: str | None = None, *, top: int = 5, member: int = 1
) -> list[LatentState]:
    """The states of one label or of all, in a latent grammar or in one member of a product."""
    parser = parser_of(model)
    if not isinstance(parser, Latent):
        raise InputError(f"a {parser.kind} model has no latent states; train with `model` latent")
    require("top", top, 1)
    if not 1 <= member <= len(parser.annotations):
        raise InputError(f"`member` must be from 1 to {len(parser.annotations)}, not {member}")
    annotation, grammar = parser.annotations[member - 1], parser.pcfg.grammar
    symbols = [(s, n) for n, s in enumerate(grammar.table.symbols) if label in (None, s.label)]
    if not symbols:
        raise InputError(f"the grammar has no label {quoted(str(label))}")
    frequencies, found = annotation.frequencies(), []
    for _, symbol in sorted(symbols):
        entries = np.flatnonzero(grammar.lexicon.symbols == symbol)
        spellings = [grammar.lexicon.words[entry] for entry in entries.tolist()]
        for state in range(annotation.layout.states[symbol]):
            count = frequencies[symbol, state].item()
            word_counts = zip(spellings, annotation.words[entries, state].tolist(), strict=True)
            words = _likeliest(word_counts, count, top)
            rules = _likeliest(_rules(annotation, symbol, state, top), count, top)
            found.append(LatentState(_name(annotation, symbol, state), count, words, rules))
    return found


def _likeliest(
    counts: Iterable[tuple[str, float]], whole: float, top: int
) -> list[tuple[str, float]]:
    """The commonest, each with its share. Those below a thousandth are left out."""
    commonest = nlargest(top, counts, key=lambda each: each[1])
    return [(text, count / whole) for text, count in commonest if count > whole / 1000]
