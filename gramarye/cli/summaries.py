"""What ``learn`` says under a lexicon: the summary of its space, and how good it is."""

from typing import Any

from gramarye.cli.reports import fields, method_json, noun
from gramarye.encodings.setting import ANY_K
from gramarye.grammar.lexicon import Entry
from gramarye.render.text import about, counted, exact
from gramarye.solver.answers import (
    Summary,
)
from gramarye.solver.ranking.best import Best
from gramarye.solver.space import Space


def summary(found: Summary) -> list[str]:
    """The lines under a learned lexicon."""
    lines = [f"{counted(found.sentences, 'sentence')}, {counted(found.words, 'word')}."]
    if found.k is not None and found.k >= ANY_K:
        lines.append("A word may have any number of categories.")
    elif found.k is not None:
        lines.append(f"A word has up to k = {counted(found.k, 'category', 'categories')}.")
    if found.variables is not None:
        forced = "" if found.forced is None else f", {found.forced:,} forced"
        lines.append(f"{counted(found.variables, 'slash variable')}{forced}.")
    if found.count:
        note = f" ({found.count.note})" if found.count.note else ""
        lines.append(f"The space has {about(found.count.count)} {noun(found.count)}{note}.")
    else:
        lines.append("The size of the space is not known yet; 'gramarye count' works on it longer.")
    verdicts = {
        True: "This hypothesis is unique up to renaming.",
        False: "Other hypotheses fit too: see 'gramarye list' and 'gramarye explain'.",
        None: "Whether other hypotheses fit is not known yet; 'gramarye explain' decides it.",
    }
    lines.append(verdicts[found.unique])
    if found.trivial:
        lines.append(
            "That a grammar fits proves nothing here: with two categories a word, and no negative "
            "example or known word, any corpus has one."
        )
    return lines


def extended(entries: list[Entry]) -> list[str]:
    """The entries that known words have gained."""
    if not entries:
        return ["No known word needs another category."]
    head = f"Known words gained {counted(len(entries), 'category', 'categories')}:"
    return [head, *(f"  {word} := {category}" for word, category in entries)]


def best(found: Best | None) -> list[str]:
    """How good the best hypothesis is."""
    if found is None:
        return []
    length = f"up to {found.max_length} words"
    if found.measure == "entries":
        measure = counted(int(found.value), "extra entry", "extra entries")
    elif found.measure == "count":
        measure = f"{counted(int(found.value), 'sentence')} of {length}"
    else:
        measure = f"a negative log-likelihood of {found.value:,.1f} on sentences of {length}"
    lines = [
        f"{'Proved optimal' if found.optimal else 'The best found, not proved optimal'}: {measure}."
    ]
    if found.split is not None:
        added = counted(found.split, "entry", "entries")
        lines.append(f"Telling nouns from verbs then added {added}; --no-split leaves them out.")
    return lines


def summary_json(found: Summary, space: Space) -> dict[str, Any]:
    """A summary as JSON, with null for what is not known."""
    size = found.count
    return {
        **dict(fields(found)),
        "count": size and exact(size.count),
        "of": size and size.of,
        "methods": {answer: method_json(each, space) for answer, each in found.methods.items()},
    }
