r"""Lexicon files, in Lambek order or with results first as CCG has them: ``S\NP``."""

from gramarye.exchange.formats.kinds import Document, GrammarFormat
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.parsing import from_result_first


def _read(document: Document, result_first: bool = False) -> Lexicon:
    entries, types, weights = lexicon_file.parse(
        document.text, document.source, result_first=result_first
    )
    return Lexicon(entries, types, document.source, weights)


def _read_result_first(document: Document) -> Lexicon:
    return _read(document, result_first=True)


def _write(lexicon: Lexicon, notes: list[str]) -> str:
    return f"{lexicon}\n"


def _write_result_first(lexicon: Lexicon, notes: list[str]) -> str:
    # Swapping the two sides of each backslash is its own inverse.
    return f"{from_result_first(lexicon)}\n"


FORMAT = GrammarFormat("a .cg file", _read, _write)
RESULT_FIRST = GrammarFormat(
    "a .cg file with categories as CCG writes them", _read_result_first, _write_result_first
)
