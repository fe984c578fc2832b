"""The commands that learn: learn, list, count, explain and export."""

import sys
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from gramarye.base.errors import Inconsistent, InputError
from gramarye.base.files import make_folder, write_file
from gramarye.base.outputs import Writes
from gramarye.base.progress import track
from gramarye.cli import reports
from gramarye.cli.command import streams
from gramarye.cli.exits import NONE
from gramarye.cli.options import (
    Common,
    Learning,
    MaxLength,
    MostGeneral,
    NotationOption,
)
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.render.text import counted, exact
from gramarye.solver.inclusion import LENGTH
from gramarye.solver.space import PATIENCE, Format


def learn(
    learning: Learning,
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="LEXICON", help="Save the lexicon."), Writes()
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="First drop the fewest sentences that leave a grammar.")
    ] = False,
    best: Annotated[
        bool,
        Option("--best", help="Search for the smallest language, until --timeout or for 20 s."),
    ] = False,
    max_length: Annotated[
        int | None, Option(metavar="N", help="With --best, measure sentences of up to N words.")
    ] = None,
    notation: NotationOption = "lambek",
) -> int:
    """Find one hypothesis, and sum up the space.

    Example: gramarye learn examples/paper.typed -o paper.cg
    """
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
    summary = space.summary()
    winner = space.best(max_length=max_length) if best else None
    hypothesis = winner.hypothesis if winner else hypothesis
    if output:
        hypothesis.lexicon.write(output)
    if common.json:
        found = {"status": "found", "engine": space.engine, "grammar": hypothesis.grammar()}
        drop = {"drop": space.dropped} if repair else {}
        ranking = dict(reports.fields(winner)[1:]) if winner else {}
        emit_json({**found, **reports.summary_json(summary), **drop, **ranking})
        return 0
    if not output:
        emit(hypothesis.text(notation) + "\n")
    lines = reports.dropped(space, space.dropped, "Dropped") if repair else []
    # As comments, so that all that is printed is a lexicon file.
    emit("\n".join(f"# {line}" for line in lines + reports.summary(summary) + reports.best(winner)))
    return 0


@streams
def list_(
    learning: Learning,
    common: Common,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Stop after this many.")] = None,
    most_general: MostGeneral = False,
    assignments: Annotated[
        bool, Option("--assignments", help="List a typed corpus's assignments of slashes.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="Save each as a lexicon."),
        Writes(holding=("hypothesis-*", "assignment-*")),
    ] = None,
    by_language: Annotated[
        bool, Option("--by-language", help="Group them by their sentences up to --max-length.")
    ] = False,
    minimal: Annotated[
        bool, Option("--minimal", help="Group them, and keep the languages that include no other.")
    ] = False,
    max_length: MaxLength = LENGTH,
    automata: Annotated[
        Literal["svg", "png", "pdf", "dot", "tex", "json"] | None,
        Option(help="With -o, save each one's automata too, in this format."),
    ] = None,
    notation: NotationOption = "lambek",
) -> None:
    """Stream the hypotheses, each once.

    Example: gramarye list examples/paper.typed --assignments
    """
    if assignments and (most_general or by_language or minimal):
        raise InputError("--most-general, --by-language and --minimal cannot go with --assignments")
    if automata and not output:
        raise InputError("--automata needs -o FOLDER")
    noun = "assignment" if assignments else "hypothesis"
    if output and (earlier := next(output.glob(f"{noun}-*"), None)):
        raise InputError(
            f"it already holds {earlier.name}; choose another folder", source=str(output)
        )
    space = learning.space(common)
    groups: list[int] = []
    if assignments:
        found = space.assignments(limit=limit)
    elif by_language or minimal:
        languages = space.languages(
            most_general=most_general, minimal=minimal, max_length=max_length
        )
        groups = [group for group, members in enumerate(languages, 1) for _ in members]
        found = islice(chain.from_iterable(languages), limit)
    else:
        found = space.hypotheses(most_general=most_general, limit=limit)
    number = 0
    for number, hypothesis in enumerate(track(found, "Listing"), 1):
        if output:
            make_folder(output)
            hypothesis.lexicon.write(output / f"{noun}-{number:06}.cg")
            if automata:
                hypothesis.automata(notation=notation).write(
                    output / f"{noun}-{number:06}.{automata}"
                )
        if common.json:
            record = {"grammar": hypothesis.grammar(), "substitution": hypothesis.substitution}
            emit_json(
                {**record, "group": groups[number - 1], "max_length": max_length}
                if groups
                else record
            )
        elif not output:
            where = f", of language {groups[number - 1]} up to {max_length} words" if groups else ""
            emit(f"# {noun} {number}{where}\n{hypothesis.text(notation)}\n")
        if number <= 100:
            sys.stdout.flush()
    if not number and not space.is_consistent():
        raise Inconsistent(reports.conflict(space, space.some_conflict(PATIENCE)))
    if not number:
        tell(f"note: {space.size().note}")
    elif output:
        tell(f"saved {counted(number, 'lexicon')} in {output}")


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
    max_length: MaxLength = LENGTH,
) -> int:
    """Show what every hypothesis agrees on and what is open, or what conflicts.

    Example: gramarye explain examples/paper.typed
    """
    space = learning.space(common)
    explanation = space.explain(repair=repair, max_length=max_length)
    if common.json:
        fields = {key: value for key, value in reports.fields(explanation) if value is not None}
        entries = [dict(reports.fields(entry)) for entry in explanation.entries]
        if decision := explanation.decision:
            fields["decision"] = dict(
                reports.fields(decision), sentence=decision.sentence and str(decision.sentence)
            )
        emit_json({**fields, "entries": entries, "engine": space.engine})
    else:
        emit(reports.explanation(space, explanation))
    return NONE if explanation.status == "none" and not repair else 0


def export(
    learning: Learning,
    common: Common,
    to: Annotated[Format, Option(help="The language to write.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Save it, not print it."),
        Writes(),
    ] = None,
) -> None:
    """Write the constraints and the meaning of each variable, for another solver or a paper.

    Example: gramarye export examples/paper.typed --to smtlib
    """
    text = learning.space(common).export(to)
    if output:
        write_file(output, text)
    if common.json:
        emit_json({"format": to, "text": text})
    elif not output:
        emit(text.removesuffix("\n"))
