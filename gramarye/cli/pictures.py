"""The commands about automata: automaton and trace."""

from pathlib import Path
from typing import Annotated

from typer import Option

import gramarye
from gramarye.automata import Automaton, Pair, unparse, unparse_single
from gramarye.base.errors import InputError
from gramarye.base.outputs import Writes
from gramarye.cli.options import Common, Learning, LexiconFile, NotationOption
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.experiments.trace.report import Trace
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.picture import format_of


def automaton(
    lexicon: LexiconFile,
    common: Common,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Save as .svg .png .pdf .dot .tex or .json."),
        Writes(),
    ] = None,
    full: Annotated[bool, Option("--full", help="Keep useless states and transitions.")] = False,
    keep_words: Annotated[
        bool, Option("--keep-words", help="Keep every word in both automata, as the paper does.")
    ] = False,
    words: Annotated[
        list[str] | None,
        Option(metavar="'WORD …'", help="Only these words, separated by spaces. May be repeated."),
    ] = None,
    single: Annotated[
        bool, Option("--single", help="The one automaton of a unidirectional lexicon.")
    ] = False,
    notation: NotationOption = "lambek",
) -> None:
    """Unparse a lexicon into its pair of mutually recursive automata.

    Example: gramarye automaton examples/paper.cg --keep-words -o paper.svg
    """
    if output:
        format_of(output, "json")
    grammar = Lexicon.read(lexicon)
    found: Automaton | Pair
    if single:
        if words or notation != "lambek":
            raise InputError("--single cannot go with --words or --notation")
        found = unparse_single(grammar, full=full)
    else:
        chosen = _chosen_words(words or [], grammar)
        found = unparse(
            grammar, full=full, keep_words=keep_words, words=chosen or None, notation=notation
        )
    if not any(part.transitions for part in found.parts):
        tell("note: no sentence uses any of this, so all is useless; --full shows it")
    _deliver(found, output, common)


def _chosen_words(given: list[str], lexicon: Lexicon) -> list[str]:
    """Words may also have commas between them, unless the lexicon has a word with that comma."""
    words = []
    for piece in " ".join(given).split():
        words += [piece] if piece in lexicon else [word for word in piece.split(",") if word]
    return words


def trace(
    learning: Learning,
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="PAGE.html", help="Save as a page."), Writes()
    ] = None,
    limit: Annotated[int, Option(metavar="N", help="Show this many hypotheses a step.")] = 4,
    steps: Annotated[int, Option(metavar="N", help="Trace this many sentences.")] = 30,
) -> None:
    """Show each sentence's constraints as state splits and merges.

    Example: gramarye trace examples/paper.typed -o trace.html
    """
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError("the name must end in .html", source=str(output))
    found = gramarye.trace(learning.space(common), limit=limit, steps=steps)
    _deliver(found, output, common)


def _deliver(found: Automaton | Pair | Trace, output: Path | None, common: Common) -> None:
    if output:
        found.write(output)
    if common.json:
        emit_json(found.data())
    elif not output:
        emit(str(found))
