"""The command that finds one grammar: learn."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gramarye.base.outputs import Writes
from gramarye.cli import reports, summaries
from gramarye.cli.exits import NONE
from gramarye.cli.options import (
    Common,
    Learning,
    NotationOption,
)
from gramarye.cli.terminal import emit, emit_json, tell, with_flags
from gramarye.encodings.setting import ANY_K
from gramarye.solver.explanation import diagnose
from gramarye.solver.method import Method, watch
from gramarye.solver.space import Space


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
        Option(
            "--best", help="Search for the most plausible grammar, for a fixed number of steps."
        ),
    ] = False,
    max_length: Annotated[
        int | None, Option(metavar="N", help="With --best, measure sentences of up to N words.")
    ] = None,
    rounds: Annotated[
        int | None,
        Option(metavar="N", help="With --best, make N attempts, however long they take."),
    ] = None,
    split: Annotated[
        bool,
        Option(help="With --best, add entries that tell nouns of type <e,t> from verbs."),
    ] = True,
    extend: Annotated[
        bool, Option("--extend", help="Let known words gain categories, as few as can be.")
    ] = False,
    categories: Annotated[
        Path | None, Option(metavar="FILE", help="Words take their categories from this list.")
    ] = None,
    notation: NotationOption = "lambek",
) -> int:
    """Find one hypothesis, and sum up the space.

    Example: gramarye learn examples/paper.typed -o paper.cg
    """
    with watch() as method:
        space = learning.space(common, repair=repair, extend=extend, categories=categories)
        if not space.is_consistent():
            return _report_none(space, common, method)
        winner = space.best(max_length=max_length, rounds=rounds, split=split) if best else None
        hypothesis = winner.hypothesis if winner else space.hypothesis()
    lexicon = hypothesis.lexicon
    extended = space.extended(hypothesis)
    summary = space.summary()
    if output:
        lexicon.write(output)
    if common.json:
        found = {"status": "found", "grammar": hypothesis.grammar()}
        how = reports.method_json(method, space)
        drop = {"drop": space.dropped} if repair else {}
        ranking = dict(reports.fields(winner)[1:]) if winner else {}
        gains = [{"word": word, "category": str(category)} for word, category in extended]
        extras = {**drop, **ranking, **({"extended": gains} if extend else {})}
        emit_json({**found, **how, **summaries.summary_json(summary, space), **extras})
        return 0
    if not output:
        emit(hypothesis.text(notation) + "\n")
    lines = reports.dropped(space, space.dropped, "Dropped") if repair else []
    lines += summaries.extended(extended) if extend else []
    lines += summaries.summary(summary) + summaries.best(winner)
    lines += reports.methods({"grammar": method, **summary.methods}, space)
    # As comments, so that all that is printed is a lexicon file.
    emit("\n".join(f"# {line}" for line in lines))
    return 0


def _report_none(space: Space, common: Common, method: Method) -> int:
    why = diagnose(space)
    if common.json:
        none = {
            "status": "none",
            "conflict": why.lines,
            "cause": with_flags(why.cause),
            "minimal": why.minimal,
        }
        emit_json({**none, **reports.method_json(method, space)})
        return NONE
    emit("\n".join([reports.conflict(space, why), *reports.methods({"proof": method}, space)]))
    advice = "--repair drops the fewest sentences that leave a grammar"
    if space.setting.k < ANY_K:
        advice += ", and --k allows a word more categories"
    tell(advice)
    return NONE
