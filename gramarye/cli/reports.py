"""A space's answers in words."""

import dataclasses
from typing import Any

from gramarye.base.errors import Unknown
from gramarye.cli.terminal import emit, emit_json, tell, with_flags
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.text import about, counted, exact, table
from gramarye.solver.answers import Conflict, Count, Explanation, Summary
from gramarye.solver.best import Best
from gramarye.solver.space import Space


def fields(value: Any) -> list[tuple[str, Any]]:
    """The fields of a dataclass, without the deep copy that ``asdict`` makes."""
    return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]


def noun(size: Count) -> str:
    """What a count is of, in the right number."""
    return size.of if size.count != 1 else size.of.replace("ses", "sis").replace("nts", "nt")


def summary(found: Summary) -> list[str]:
    """The lines under a learned lexicon."""
    lines = [f"{counted(found.sentences, 'sentence')}, {counted(found.words, 'word')}."]
    if found.k is not None:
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
    return [*lines, verdicts[found.unique]]


def best(found: Best | None) -> list[str]:
    """How good the best hypothesis is."""
    if found is None:
        return []
    length = f"up to {found.max_length} words"
    if found.optimal:
        return [f"Proved optimal: {counted(int(found.value), 'sentence')} of {length}."]
    measure = f"a negative log-likelihood of {found.value:,.1f} on sentences of {length}"
    return [f"The best found, not proved optimal: {measure}."]


def summary_json(found: Summary) -> dict[str, Any]:
    """The same as JSON, with null for what is not known."""
    size = found.count
    return {**dict(fields(found)), "count": size and exact(size.count), "of": size and size.of}


def _quoted_lines(space: Space, lines: list[int]) -> list[str]:
    wanted = set(lines)
    return [f"  {space.corpus.source}:{s.line}: {s}" for s in space.corpus if s.line in wanted]


def conflict(space: Space, found: Conflict) -> str:
    """Why there is no grammar, and the sentences at fault."""
    lines = [f"No grammar exists: {found.cause}.", *_quoted_lines(space, found.lines)]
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
    if found.drop is not None:
        lines += ["", *dropped(space, found.drop, "Drop")]
    return "\n".join(lines)


def unknown(error: Unknown, as_json: bool, stream: bool) -> None:
    """Print why there is no answer, and what was found by then."""
    tell(f"unknown: {error}; any output so far is partial")
    partial = dict(error.partial)
    if isinstance(found := partial.get("at_least"), int):
        tell(f"partial: there are at least {about(found)}")
        partial["at_least"] = exact(found)
    if isinstance(lexicon := partial.pop("lexicon", None), Lexicon):
        partial["grammar"] = [
            {"word": word, "category": str(category)} for word, category in lexicon
        ]
        if not as_json and not stream:
            lines = partial["lines"]
            assert isinstance(lines, list)
            emit(f"# PARTIAL: right on only {len(lines):,} of the sentences.\n{lexicon}")
    if as_json and not stream:
        emit_json({"status": "unknown", "reason": with_flags(str(error)), "partial": partial})
