"""A space's answers in words."""

import dataclasses
from typing import Any

from gramarye.base.errors import Unknown
from gramarye.cli.terminal import emit, emit_json, tell, with_flags
from gramarye.render.text import about, counted, exact, rounded, table
from gramarye.solver.answers import (
    Conflict,
    Count,
    Estimate,
    Explanation,
    LowerBound,
    PartialExplanation,
    PartialGrammar,
    UnminimisedConflict,
    WordReport,
)
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import Z3, Method
from gramarye.solver.space import Space

#: The candidates of a word that the text shows.
_SHOWN = 5


def fields(value: Any) -> list[tuple[str, Any]]:
    """The fields of a dataclass, without the deep copy that ``asdict`` makes."""
    return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]


def noun(size: Count) -> str:
    """What a count is of, in the right number."""
    return size.of if size.count != 1 else size.of.replace("ses", "sis").replace("nts", "nt")


def estimate(found: Estimate) -> str:
    """An estimate and its interval, so worded that nobody takes it for a count."""
    ends = f"95% interval {rounded(found.low)} to {rounded(found.high)}"
    return f"estimate, not a count: {rounded(found.estimate)} ({ends})"


def methods(found: dict[str, Method], space: Space) -> list[str]:
    """Which algorithms gave each answer, and how much of the corpus Z3 saw."""
    lines = []
    for answer, method in found.items():
        if Z3 in method.algorithms:
            seen = f"Z3 saw {len(method.z3_lines):,} of {counted(len(space.corpus), 'sentence')}"
        else:
            seen = "no Z3 check"
        algorithms = ", ".join(method.algorithms) or "the options alone"
        lines.append(f"{_ANSWERS[answer]} by {algorithms}; {seen}.")
    return lines


_ANSWERS = {
    "grammar": "Grammar",
    "proof": "Proved",
    "count": "Count",
    "unique": "Uniqueness",
    "forced": "Forced slashes",
}


def method_json(method: Method, space: Space) -> dict[str, Any]:
    """The same for one answer, as keys of its JSON."""
    details = {
        "algorithms": method.algorithms,
        "z3_sentences": len(method.z3_lines),
        "sentences": len(space.corpus),
    }
    return {"engine": method.engine, "method": details}


def _quoted_lines(space: Space, lines: list[int]) -> list[str]:
    wanted = set(lines)
    return [f"  {space.corpus.source}:{s.line}: {s}" for s in space.corpus if s.line in wanted]


def conflict(space: Space, found: Conflict) -> str:
    """Why there is no grammar, and the sentences at fault."""
    lines = [f"No grammar exists: {with_flags(found.cause)}.", *_quoted_lines(space, found.lines)]
    if not found.minimal:
        lines.append(
            "Fewer of these sentences may conflict too: the search for them was cut short."
        )
    return "\n".join(lines)


def dropped(space: Space, lines: list[int], verb: str) -> list[str]:
    """The sentences that a repair leaves out."""
    if not lines:
        return ["No sentence needs to be dropped."]
    head = f"{verb} {len(lines):,} of {len(space.corpus):,} sentences; no fewer will do:"
    return [head, *_quoted_lines(space, lines)]


def explanation(space: Space, found: Explanation) -> str:
    """All that ``explain`` prints."""
    if found.status == "none":
        lines = [
            conflict(space, Conflict(found.conflict or [], found.cause or "", bool(found.minimal)))
        ]
    else:
        rows = [(e.word, e.initial, e.agreed, " ".join(e.open)) for e in found.entries]
        lines = table([("word", "initial assignment", "in every hypothesis", "open"), *rows])
        lines += _candidates(found.entries)
        lines += ["", "Constraints of every hypothesis:"]
        lines += [f"  {constraint}" for constraint in found.constraints or ["none"]]
        lines.append("")
        if found.variables is not None:
            lines.append(f"Forced slashes: {found.forced:,} of {found.variables:,}")
        for strength, unique in ("renaming", found.unique), ("slashes", found.unique_slashes):
            if unique is not None:
                lines.append(f"Unique up to {strength}: {'yes' if unique else 'no'}")
    if found.decision:
        lines += ["", "Two rivals differ in", str(found.decision)]
    elif found.witnesses:
        lines += _witnesses(found.witnesses)
    if found.drop is not None:
        lines += ["", *dropped(space, found.drop, "Drop")]
    return "\n".join(lines)


def _candidates(entries: list[WordReport]) -> list[str]:
    """Each word's smallest categories, and whether it is proved to have no others."""
    rows = []
    for entry in {entry.word: entry for entry in entries}.values():
        if entry.candidates is not None:
            size = f"{'all' if entry.complete else 'at least'} {len(entry.candidates):,}"
            more = ["..."] if len(entry.candidates) > _SHOWN else []
            rows.append((entry.word, size, ", ".join([*entry.candidates[:_SHOWN], *more])))
    return ["", *table([("word", "categories", "smallest first"), *rows])] if rows else []


def _witnesses(witnesses: list[Hypothesis]) -> list[str]:
    return [f"\nRival {number}:\n{each}" for number, each in enumerate(witnesses, 1)]


def explanation_json(found: Explanation | PartialExplanation) -> dict[str, Any]:
    """An explanation's fields that have a value, with its entries and witnesses as plain data."""

    def given(value: Any) -> dict[str, Any]:
        return {key: each for key, each in fields(value) if each is not None}

    record = given(found) | {"entries": list(map(given, found.entries))}
    if found.witnesses:
        record["witnesses"] = [each.grammar() for each in found.witnesses]
    return record


def unknown(error: Unknown, as_json: bool, stream: bool) -> None:
    """Print why there is no answer, and what was found by then."""
    tell(f"unknown: {error}; any output so far is partial")
    partial: dict[str, Any] = {}
    match error.partial:
        case Estimate(at_least):
            tell(f"partial: there are at least {about(at_least)}")
            tell(estimate(error.partial))
            partial = {name: exact(figure) for name, figure in fields(error.partial)}
        case LowerBound(at_least):
            tell(f"partial: there are at least {about(at_least)}")
            partial = {"at_least": exact(at_least)}
        case PartialExplanation(entries, unique, witnesses):
            partial = explanation_json(error.partial)
            if not as_json and not stream:
                verdict = {None: "not known", True: "yes", False: "no"}[unique]
                head = ["# PARTIAL: what is proved so far.", *_candidates(entries), ""]
                tail = [f"Unique up to renaming: {verdict}", *_witnesses(witnesses or [])]
                emit("\n".join(head + tail))
        case UnminimisedConflict(lines):
            partial = {"conflict": lines}
        case PartialGrammar(lexicon, lines):
            grammar = [{"word": word, "category": str(category)} for word, category in lexicon]
            partial = {"grammar": grammar, "lines": lines}
            if not as_json and not stream:
                emit(f"# PARTIAL: right on only {len(lines):,} of the sentences.\n{lexicon}")
    if as_json and not stream:
        emit_json({"status": "unknown", "reason": with_flags(str(error)), "partial": partial})
