"""The command for other tools' files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gramarye
from gramarye.base.outputs import Writes
from gramarye.cli.options import Common
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.exchange.conversion import Source, Target


def convert(
    file: Annotated[Path, Argument(metavar="FILE", help="The file; - is standard input.")],
    from_: Annotated[Source, Option("--from", help="What the file holds.")],
    to: Annotated[Target, Option(help="What to make of it.")],
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save the result."), Writes()
    ] = None,
    types: Annotated[
        Path | None, Option(metavar="TABLE", help="The types of basic categories, or of tags.")
    ] = None,
    lower: Annotated[bool, Option("--lower", help="Put a bank's words in lower case.")] = False,
    keep: Annotated[
        bool, Option("--keep", help="Keep the sentences that need more than application.")
    ] = False,
) -> None:
    """Convert other tools' corpora, lexicons and context-free grammars.

    pmb is the Parallel Meaning Bank's CoNLL, auto is CCGbank's AUTO, supertags is
    word|POS|category, tagged is word/TAG, and nltk is an NLTK CCG lexicon.

    Example: gramarye convert examples/paper.cg --from lexicon --to nltk
    """
    result = gramarye.convert(file, from_, to, output, types=types, lower=lower, keep=keep)
    if common.json:
        emit_json({key: getattr(result, key) for key in ("text", "sentences", "skipped", "notes")})
    elif output is None:
        emit(result.text.removesuffix("\n"))
    for note in result.notes:
        tell(f"note: {note}")
