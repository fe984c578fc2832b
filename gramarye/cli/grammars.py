"""The commands that take a lexicon: parse, generate and check."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, Option

import gramarye
from gramarye.base.errors import quoted
from gramarye.base.outputs import Writes
from gramarye.base.progress import track
from gramarye.cli.command import streams
from gramarye.cli.options import Common, LexiconFile, NotationOption, Reading
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.notation import shown_in
from gramarye.grammar.parsing import Parsed, derivations_graph, from_result_first
from gramarye.render.picture import format_of, save
from gramarye.render.text import counted, exact, listed, table


@streams
def parse(
    lexicon: LexiconFile,
    reading: Reading,
    common: Common,
    corpus: Annotated[
        Path, Argument(metavar="[CORPUS]", help="A corpus file; - is standard input.")
    ] = Path("-"),
    show: Annotated[
        int, Option(metavar="N", min=0, help="Print up to this many derivations of a sentence.")
    ] = 1,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PICTURE", help="Draw them: .svg .png .pdf .dot or .tex."),
        Writes(),
    ] = None,
    notation: NotationOption = "lambek",
    guess: Annotated[
        bool, Option("--guess", help="Guess the category of a word that the lexicon lacks.")
    ] = False,
    ignore_types: Annotated[
        bool, Option("--ignore-types", help="Let a typed word use any of its categories.")
    ] = False,
) -> None:
    """Derive sentences, the likeliest derivation first, and count their derivations.

    Example: echo 'a man runs fast' | gramarye parse examples/paper.cg
    """
    if output:
        format_of(output)
    grammar = Lexicon.read(lexicon)
    sentences = Corpus.read(corpus, **vars(reading))
    grammar = sentences.matching(grammar)
    shown = shown_in(notation, grammar)
    accepted: list[Parsed] = []
    rejected: list[Parsed] = []
    for result in gramarye.parse(grammar, sentences, guess=guess, ignore_types=ignore_types):
        (accepted if result.accepted else rejected).append(result)
        if common.json:
            emit_json(_parsed_json(result))
        else:
            emit(_parsed(result, map(shown, islice(result.derivations(), show))))
    if not common.json:
        emit(f"{len(accepted):,} of {counted(len(accepted) + len(rejected), 'sentence')} accepted")
    _suggest_order(grammar, accepted, rejected)
    if output:
        save(derivations_graph(grammar, accepted, max(show, 1), notation), output)


def _parsed_json(result: Parsed) -> dict[str, object]:
    derivation = result.derivation
    return {
        "line": result.line,
        "accepted": result.accepted,
        "parses": exact(result.parses),
        "categories": derivation and list(map(str, derivation.categories)),
        "meaning": derivation and derivation.meaning,
        "guessed": result.guessed,
    }


def _parsed(result: Parsed, shown: Iterable[Derivation]) -> str:
    words = result.sentence.spoken
    if not result.accepted:
        lacking = listed(map(quoted, result.unknown), most=5)
        return f"{result.line}: {words}  (rejected{lacking and ': the lexicon lacks '}{lacking})"
    proofs = [f"\n{indent(derivation.proof(), '    ')}\n" for derivation in shown]
    verdict = counted(result.parses, "parse")
    if result.guessed:
        verdict += f", with a guess for {listed(map(quoted, result.unknown), most=5)}"
    return f"{result.line}: {words}  ({verdict}){''.join(proofs)}"


def _suggest_order(grammar: Lexicon, accepted: list[Parsed], rejected: list[Parsed]) -> None:
    """Where no sentence parses, see whether the lexicon was written with results first."""
    missed = [result for result in rejected if not result.sentence.negative]
    if not missed or any(not result.sentence.negative for result in accepted):
        return
    turned = from_result_first(grammar)
    if rescued := next((r for r in missed[:20] if turned.accepts(r.sentence)), None):
        word = next(w for w in rescued.sentence.words if grammar[w] != turned[w])
        tell(
            f"note: the lexicon would derive line {rescued.line} if it were in result-first order, "
            "but it is read in Lambek order, where B\\A takes a B on its left and gives A. To "
            f"make {word} := {', '.join(map(str, turned[word]))} and so on, run: gramarye convert "
            f"{grammar.source} --from result-first --to lexicon"
        )


@streams
def generate(
    lexicon: LexiconFile,
    common: Common,
    max_length: Annotated[
        int | None, Option(metavar="N", help="Every sentence of up to this many words.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="This many random sentences.")] = None,
    typed: Annotated[bool, Option("--typed", help="Give each word its type.")] = False,
) -> None:
    """Print distinct sentences of a lexicon, as a corpus.

    Example: gramarye generate examples/paper.cg --max-length 4 --typed
    """
    sentences = gramarye.generate(
        lexicon, max_length=max_length, sample=sample, typed=typed, seed=common.seed
    )
    total = 0
    for sentence in track(sentences, "Generating"):
        total += 1
        if common.json:
            emit_json({"sentence": str(sentence), "words": sentence.words})
        else:
            emit(str(sentence))
    if total < (1 if sample is None else sample):
        bound = f" of up to {counted(max_length, 'word')}" if max_length else ""
        tell(f"note: the language has {counted(total, 'sentence')}{bound}")


def check(lexicon: LexiconFile, common: Common) -> None:
    """Say which classes of grammars a lexicon is in.

    Example: gramarye check examples/paper.cg
    """
    classes = gramarye.check(lexicon)
    if common.json:
        emit_json(asdict(classes))
        return
    types = "yes"
    if classes.clashes:
        types = f"no: two categories of one type for {listed(map(quoted, classes.clashes), most=5)}"
    elif classes.untyped:
        types += f", with a type of its own for each of {listed(classes.untyped, most=5)}"
    size = "empty" if classes.empty else "infinite" if classes.recursive else "finite"
    rows = [
        ("rigid", "yes" if classes.rigid else "no"),
        ("k-valued", f"k = {classes.k}"),
        (
            "unidirectional",
            ", ".join(["yes", *classes.directions]) if classes.unidirectional else "no",
        ),
        ("learnable from types", types),
        ("recursive", f"{'yes' if classes.recursive else 'no'}: the language is {size}"),
    ]
    emit("\n".join(table(rows)))
