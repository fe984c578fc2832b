"""The commands ``convert`` and ``score``, whose choices come from the registry of formats."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import gramarye
from gramarye.base.outputs import Writes
from gramarye.cli.options import Common, LexiconFile
from gramarye.cli.terminal import emit, emit_json, tell, with_flags
from gramarye.exchange.banks.type_table import MONTAGUE
from gramarye.exchange.formats import FORMATS, SOURCES, TARGETS
from gramarye.exchange.scoring.results import LexiconScore
from gramarye.exchange.scoring.score import GOLD_FORMATS
from gramarye.render.text import table

# typer takes an option's choices from its Literal, which mypy cannot follow.
if TYPE_CHECKING:
    Source = str
    Target = str
    Gold = str
else:
    Source, Target = Literal[tuple(SOURCES)], Literal[tuple(TARGETS)]
    Gold = Literal[tuple(GOLD_FORMATS)]

#: In the help, a paragraph that starts with a backspace keeps its lines.
_FORMAT_TABLE = "\n".join(["\b", *table([(name, f.summary) for name, f in FORMATS.items()])])


def convert(
    file: Annotated[Path, Argument(metavar="FILE", help="The file; - is standard input.")],
    from_: Annotated[Source, Option("--from", help="What the file holds.")],
    to: Annotated[Target, Option(help="What to make of it.")],
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save the result."), Writes()
    ] = None,
    types: Annotated[
        str | None,
        Option(metavar="TABLE", help="The types of basic categories or tags: a file, or montague."),
    ] = None,
    lower: Annotated[bool, Option("--lower", help="Put the words in lower case.")] = False,
    keep: Annotated[
        bool, Option("--keep", help="Keep the sentences that have no derivation.")
    ] = False,
    weights: Annotated[
        bool, Option("--weights", help="Give each entry of a bank's lexicon its number of uses.")
    ] = False,
) -> None:
    """Convert other tools' corpora, lexicons and context-free grammars.

    {formats}

    Example: gramarye convert examples/paper.cg --from lexicon --to nltk
    """
    given = _type_table(types)
    result = gramarye.convert(
        file, from_, to, output, types=given, lower=lower, keep=keep, weights=weights
    )
    if common.json:
        emit_json(
            {
                "text": result.text,
                "sentences": result.sentences,
                "skipped": result.skipped,
                "causes": [{"line": line, "cause": why} for line, why in result.causes.items()],
                "recategorised": result.recategorised,
                "notes": list(map(with_flags, result.notes)),
            }
        )
    elif output is None:
        emit(result.text.removesuffix("\n"))
    for note in result.notes:
        tell(f"note: {note}")


def score(
    lexicon: LexiconFile,
    gold: Annotated[Path, Argument(metavar="GOLD", help="A gold lexicon, or a bank.")],
    common: Common,
    from_: Annotated[Gold, Option("--from", help="What the gold file holds.")] = "lexicon",
    guess: Annotated[
        bool, Option("--guess", help="Guess the category of a word that the lexicon lacks.")
    ] = False,
    lower: Annotated[
        bool, Option("--lower", help="Ignore case, as is done for a lexicon all in lower case.")
    ] = False,
    types: Annotated[
        str | None,
        Option(
            metavar="TABLE", help="The bank's types, if not the lexicon's: a file, or montague."
        ),
    ] = None,
    ignore_types: Annotated[
        bool, Option("--ignore-types", help="Parse the bank's words without their types.")
    ] = False,
) -> None:
    """Score a lexicon against a gold lexicon or a bank, up to renaming of basic categories.

    Example: gramarye score examples/small.seed.cg examples/small.gold.cg
    """
    result = gramarye.score(
        lexicon,
        gold,
        from_,
        guess=guess,
        lower=lower,
        types=_type_table(types),
        ignore_types=ignore_types,
    )
    if common.json:
        emit_json(_score_json(result))
    else:
        emit(str(result))
    for note in result.notes:
        tell(f"note: {note}")


def _score_json(result: LexiconScore) -> dict[str, object]:
    keys = "precision", "recall", "entries", "gold_entries", "right_entries", "renaming", "optimal"
    data = {key: getattr(result, key) for key in keys}
    if bank := result.bank:
        data |= {key: getattr(result, key) for key in ("accuracy", "coverage", "causes")}
        data |= vars(bank)
        data["failures"] = [
            {**failure._asdict(), "category": str(failure.category)} for failure in bank.failures
        ]
        data["confusions"] = [
            {"gold": str(gold), "found": str(found), "tokens": tokens}
            for gold, found, tokens in bank.confusions
        ]
    return {**data, "notes": list(map(with_flags, result.notes))}


def _type_table(types: str | None) -> Path | str | None:
    return types if types in (None, MONTAGUE) else Path(str(types))


convert.__doc__ = inspect.cleandoc(convert.__doc__ or "").format(formats=_FORMAT_TABLE)
