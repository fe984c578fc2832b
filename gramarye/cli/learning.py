"""The commands that learn: learn, list, count, explain and export."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from gramarye.base.errors import Inconsistent, InputError
from gramarye.base.files import write_file
from gramarye.base.progress import track
from gramarye.cli import reports
from gramarye.cli.command import NONE
from gramarye.cli.options import Common, Learning, MostGeneral, NotationOption, check_output
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.render.text import counted, exact
from gramarye.solver.space import PATIENCE, Format


def learn(
    learning: Learning,
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="LEXICON", help="Save the lexicon.")
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="First drop the fewest sentences that leave a grammar.")
    ] = False,
    notation: NotationOption = "lambek",
) -> int:
    """Find one hypothesis, and sum up the space.

    Example: gramarye learn examples/paper.typed -o paper.cg
    """
    check_output(output, learning.corpus, learning.known)
    space = learning.space(common, repair=repair)
    if not space.is_consistent():
        why = space.some_conflict(PATIENCE)
        if common.json:
            none = {"status": "none", "engine": space.engine, "conflict": why.lines}
            emit_json({**none, "cause": why.cause, "minimal": why.minimal})
        else:
            emit(reports.conflict(space, why))
            more = ", and --k allows a word more categories" * (space.corpus.kind != "typed")
            tell(f"--repair drops the fewest sentences that leave a grammar{more}")
        return NONE
    hypothesis = space.hypothesis()
    if output:
        hypothesis.lexicon.write(output)
    summary = space.summary()
    if common.json:
        found = {"status": "found", "engine": space.engine, "grammar": hypothesis.grammar()}
        drop = {"drop": space.dropped} if repair else {}
        emit_json({**found, **reports.summary_json(summary), **drop})
        return 0
    if not output:
        emit(hypothesis.text(notation) + "\n")
    lines = reports.dropped(space, space.dropped, "Dropped") if repair else []
    # As comments, so that all that is printed is a lexicon file.
    emit("\n".join(f"# {line}" for line in lines + reports.summary(summary)))
    return 0


def list_(
    learning: Learning,
    common: Common,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Stop after this many.")] = None,
    most_general: MostGeneral = False,
    assignments: Annotated[
        bool, Option("--assignments", help="List a typed corpus's assignments of slashes.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="Save each as a lexicon.")
    ] = None,
    automata: Annotated[
        Literal["svg", "png", "pdf", "dot", "tex", "json"] | None,
        Option(help="With -o, save each one's automata too, in this format."),
    ] = None,
    notation: NotationOption = "lambek",
) -> None:
    """Stream the hypotheses, each once.

    Example: gramarye list examples/paper.typed --assignments
    """
    if assignments and most_general:
        raise InputError("--most-general is for hypotheses, and cannot go with --assignments")
    if automata and not output:
        raise InputError("--automata needs -o FOLDER")
    noun = "assignment" if assignments else "hypothesis"
    if output and (earlier := next(output.glob(f"{noun}-*"), None)):
        raise InputError(
            f"it already holds {earlier.name}; choose another folder", source=str(output)
        )
    space = learning.space(common)
    if assignments:
        found = space.assignments(limit=limit)
    else:
        found = space.hypotheses(most_general=most_general, limit=limit)
    number = 0
    for number, hypothesis in enumerate(track(found, "Listing"), 1):
        if output:
            _make_folder(output)
            hypothesis.lexicon.write(output / f"{noun}-{number:06}.cg")
            if automata:
                hypothesis.automata(notation=notation).write(
                    output / f"{noun}-{number:06}.{automata}"
                )
        if common.json:
            emit_json({"grammar": hypothesis.grammar(), "substitution": hypothesis.substitution})
        elif not output:
            emit(f"# {noun} {number}\n{hypothesis.text(notation)}\n")
        if number <= 100:
            sys.stdout.flush()
    if not number and not space.is_consistent():
        raise Inconsistent(reports.conflict(space, space.some_conflict(PATIENCE)))
    if not number:
        tell(f"note: {space.size().note}")
    elif output:
        tell(f"saved {counted(number, 'lexicon')} in {output}")


def _make_folder(folder: Path) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", source=str(folder)) from None


def count(
    learning: Learning,
    common: Common,
    hypotheses: Annotated[
        bool, Option("--hypotheses", help="Count a typed corpus's hypotheses, not assignments.")
    ] = False,
    most_general: MostGeneral = False,
) -> None:
    """Count exactly: assignments for a typed corpus, else hypotheses.

    Example: gramarye count examples/paper.typed
    """
    size = learning.space(common).size(hypotheses=hypotheses, most_general=most_general)
    if common.json:
        status = "found" if size.count or size.note else "none"
        emit_json({"status": status, **asdict(size), "count": exact(size.count)})
    else:
        emit(f"{exact(size.count)} {reports.noun(size)}")
    if size.note:
        tell(f"note: {size.note}")


def explain(
    learning: Learning,
    common: Common,
    repair: Annotated[
        bool, Option("--repair", help="Also find the fewest sentences to drop.")
    ] = False,
) -> int:
    """Show what every hypothesis agrees on and what is open, or what conflicts.

    Example: gramarye explain examples/paper.typed
    """
    space = learning.space(common)
    explanation = space.explain(repair=repair)
    if common.json:
        fields = {key: value for key, value in reports.fields(explanation) if value is not None}
        entries = [dict(reports.fields(entry)) for entry in explanation.entries]
        emit_json({**fields, "entries": entries, "engine": space.engine})
    else:
        emit(reports.explanation(space, explanation))
    return NONE if explanation.status == "none" and not repair else 0


def export(
    learning: Learning,
    common: Common,
    to: Annotated[Format, Option(help="The language to write.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save it, not print it.")
    ] = None,
) -> None:
    """Write the constraints and the meaning of each variable, for another solver or a paper.

    Example: gramarye export examples/paper.typed --to smtlib
    """
    check_output(output, learning.corpus, learning.known)
    text = learning.space(common).export(to)
    if output:
        write_file(output, text)
    if common.json:
        emit_json({"format": to, "text": text})
    elif not output:
        emit(text.removesuffix("\n"))
