"""From one format to another."""

import os
from dataclasses import dataclass, field
from typing import Literal, get_args

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose
from gramarye.base.files import PathLike, read_text, source_name, write_file
from gramarye.exchange import banks, cfg, nltk_ccg, type_table
from gramarye.exchange.annotated import Annotated
from gramarye.exchange.type_table import TypeTable
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.parsing import from_result_first
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import counted, listed
from gramarye.solver.learning import learn

Source = Literal["pmb", "auto", "supertags", "tagged", "lexicon", "result-first", "nltk", "cfg"]
Target = Literal["plain", "typed", "structures", "lexicon", "result-first", "nltk", "cfg"]

_BANKS = {
    "pmb": banks.pmb,
    "auto": banks.auto,
    "supertags": banks.supertags,
    "tagged": banks.tagged,
}
_CORPORA = ("plain", "typed", "structures")


@dataclass
class Converted:
    """The new file's text, the corpus or lexicon in it, and what could not be carried over."""

    text: str = ""
    corpus: Corpus | None = None
    lexicon: Lexicon | None = None
    #: A bank's sentences, and the lines of those that need more than application.
    sentences: int = 0
    skipped: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text


def _read_grammar(text: str, source: str, format_: str, notes: list[str]) -> Lexicon:
    if format_ in ("nltk", "cfg"):
        return (nltk_ccg.read if format_ == "nltk" else cfg.read)(text, source, notes)
    return Lexicon(
        *lexicon_file.parse(text, source, result_first=format_ == "result-first"), source
    )


def _grammar_text(lexicon: Lexicon, format_: str, notes: list[str]) -> str:
    if format_ in ("nltk", "cfg"):
        return (nltk_ccg.write if format_ == "nltk" else cfg.write)(lexicon, notes)
    return f"{from_result_first(lexicon) if format_ == 'result-first' else lexicon}\n"


def _from_bank(
    bank: Annotated, to: str, types: TypeTable | None, keep: bool, result: Converted
) -> None:
    given = type_table.read(types) if types is not None and bank.table is None else {}
    result.skipped = [sentence.line for sentence in bank.failed]
    result.sentences = (
        len(bank.kept) + len(bank.failed) - keep * sum(bool(s.words) for s in bank.failed)
    )
    problem = f"do not reduce to {'S' if bank.table is None else 't'} by application alone"
    if not bank.kept:
        raise InputError(f"its sentences all {problem}", source=bank.source)
    if bank.failed:
        share = f"{len(bank.failed):,} of {counted(result.sentences, 'sentence')}"
        fate = "kept" if keep else "left out"
        result.notes.append(
            f"{share} {problem}, and are {fate}: lines {listed(result.skipped, most=5)}"
        )
    if to not in _CORPORA and bank.table is None:
        result.lexicon = bank.lexicon(given)
        return
    sentences: list[Sentence] = [sentence for sentence, _ in bank.kept]
    if to != "plain":
        sentences = bank.structures() if to == "structures" else bank.typed(given)
    lines = [str(sentence) for sentence in dict.fromkeys(sentences)]
    if to in _CORPORA:
        if len(lines) < len(sentences):
            result.notes.append(
                f"wrote {counted(len(sentences) - len(lines), 'repeated sentence')} once"
            )
        left_out = [] if keep else [f"# line {s.line} is left out: {s.spoken}" for s in bank.failed]
        result.text = "".join(f"{line}\n" for line in lines + left_out)
        result.corpus = Corpus(tuple(dict.fromkeys(sentences)), to, bank.source)  # type: ignore[arg-type]
        return
    # Types have no direction, so the slashes must be learned.
    corpus = Corpus(tuple(dict.fromkeys(sentences)), "typed", bank.source)
    if drop := learn(corpus).drop():
        result.notes.append(
            f"no one lexicon fits all the types; left out lines {listed(drop, most=5)}"
        )
    result.lexicon = learn(corpus, repair=True).hypothesis().lexicon


def convert(
    given: PathLike | Lexicon,
    from_: Source,
    to: Target,
    output: PathLike | None = None,
    *,
    types: TypeTable | None = None,
    lower: bool = False,
    keep: bool = False,
    timeout: float | None = None,
) -> Converted:
    r"""Convert a file, a text or a lexicon.

    Args:
        given: A path, the text itself, or a Lexicon.
        output: Where to save the result.
        types: The types of a bank's basic categories, or of the tags of ``tagged``.
        lower: Put a bank's words in lower case.
        keep: Keep a bank's sentences that need more than application.

    >>> print(convert(r"it|PRP|NP rains|VBZ|S[dcl]\NP .|.|.", "supertags", "typed"))
    it:e rains:<e,t>
    """
    choose("from", from_, *get_args(Source))
    choose("to", to, *get_args(Target))
    if from_ not in _BANKS and (to in _CORPORA or types is not None or lower or keep):
        cause = f"{from_} is a grammar: it has no sentences, and takes no types, lower or keep"
        raise InputError(f"{cause}; gramarye generate makes sentences from a lexicon")
    if keep and to == "structures":
        raise InputError("a sentence that needs more than application has no structure to keep")
    if from_ == "tagged" and types is None:
        raise InputError("tagged text needs --types, a table with lines such as: NNP e")
    source = source_name(given) if isinstance(given, os.PathLike) else "<text>"
    text, result = read_text(given) if isinstance(given, os.PathLike) else str(given), Converted()
    with time_limit(timeout):
        if from_ in _BANKS:
            table = type_table.read(types) if from_ == "tagged" and types is not None else None
            bank = Annotated(source, table, result.notes)
            bank.read(_BANKS[from_](text, source), lower, keep)
            _from_bank(bank, to, types, keep, result)
        else:
            result.lexicon = _read_grammar(text, source, from_, result.notes)
        if result.lexicon is not None:
            result.text = _grammar_text(result.lexicon, to, result.notes)
    if output is not None:
        write_file(output, result.text)
    return result
