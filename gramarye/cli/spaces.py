"""The commands that describe a whole space: list, count, explain and export."""

import sys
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
from gramarye.grammar.notation import Notation
from gramarye.render.text import about, counted, exact
from gramarye.solver.explanation import diagnose
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.method import watch
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.space import Format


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
    number = 0
    with watch() as method:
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
        for number, hypothesis in enumerate(track(found, "Listing"), 1):
            if output:
                _save(hypothesis, output / f"{noun}-{number:06}", automata, notation)
            if common.json:
                record = {
                    "grammar": hypothesis.grammar(),
                    "substitution": hypothesis.substitution,
                    "engine": method.engine,
                }
                group = {"group": groups[number - 1], "max_length": max_length} if groups else {}
                emit_json(record | group)
            elif not output:
                title = f"# {noun} {number}"
                if groups:
                    title += f", of language {groups[number - 1]} up to {max_length} words"
                emit(f"{title}\n{hypothesis.text(notation)}\n")
            if number <= 100:
                sys.stdout.flush()
    if not number and not space.is_consistent():
        raise Inconsistent(reports.conflict(space, diagnose(space)))
    if not number:
        tell(f"note: {space.size().note}")
    elif output:
        tell(f"saved {counted(number, 'lexicon')} in {output}")


def _save(hypothesis: Hypothesis, stem: Path, automata: str | None, notation: Notation) -> None:
    make_folder(stem.parent)
    hypothesis.lexicon.write(stem.with_suffix(".cg"))
    if automata:
        hypothesis.automata(notation=notation).write(stem.with_suffix(f".{automata}"))


def count(
    learning: Learning,
    common: Common,
    hypotheses: Annotated[
        bool, Option("--hypotheses", help="Count a typed corpus's hypotheses, not assignments.")
    ] = False,
    most_general: MostGeneral = False,
    estimate: Annotated[
        bool, Option("--estimate", help="Only estimate the size of a plain space, by sampling.")
    ] = False,
) -> None:
    """Count exactly: assignments for a typed corpus, else hypotheses.

    A plain space that is too large to count gets a lower bound and an estimate, with exit code 3.

    Example: gramarye count examples/paper.typed
    """
    if estimate:
        _estimate(learning, common, most_general)
        return
    with watch() as method:
        space = learning.space(common)
        size = space.size(hypotheses=hypotheses, most_general=most_general)
    if common.json:
        status = "found" if size.count or size.note else "none"
        found = {"status": status, "count": exact(size.count), "of": size.of, "note": size.note}
        emit_json({**found, **reports.method_json(method, space)})
    else:
        emit(f"{exact(size.count)} {reports.noun(size)}")
    if size.note:
        tell(f"note: {size.note}")


def _estimate(learning: Learning, common: Common, most_general: bool) -> None:
    with watch() as method:
        space = learning.space(common)
        found = space.estimate(most_general=most_general)
    if common.json:
        figures = {name: exact(figure) for name, figure in reports.fields(found)}
        status = "found" if found.high else "none"
        emit_json({"status": status, **figures, **reports.method_json(method, space)})
    else:
        emit(f"at least {about(found.at_least)}\n{reports.estimate(found)}")


def explain(
    learning: Learning,
    common: Common,
    repair: Annotated[
        bool, Option("--repair", help="Also find the fewest sentences to drop.")
    ] = False,
    max_length: MaxLength = LENGTH,
) -> int:
    """Show what every hypothesis agrees on and what each word may be, or what conflicts.

    Example: gramarye explain examples/paper.typed
    """
    with watch() as method:
        space = learning.space(common)
        explanation = space.explain(repair=repair, max_length=max_length)
    if common.json:
        fields = reports.explanation_json(explanation)
        if decision := explanation.decision:
            fields["decision"] = dict(
                reports.fields(decision), sentence=decision.sentence and str(decision.sentence)
            )
        emit_json({**fields, **reports.method_json(method, space)})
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
