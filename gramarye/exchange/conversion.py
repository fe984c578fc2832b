"""``convert``: read one format as sentences or as a lexicon, and write another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose
from gramarye.base.files import PathLike, write_file
from gramarye.base.outputs import check_outputs
from gramarye.base.progress import track
from gramarye.exchange.banks import type_table
from gramarye.exchange.banks.bank import Bank, CategoryBank, TagBank
from gramarye.exchange.banks.type_table import TypeTable
from gramarye.exchange.formats import CATEGORY_BANKS, SOURCES, TARGETS
from gramarye.exchange.formats.kinds import (
    BankFormat,
    CorpusFormat,
    Document,
    GrammarFormat,
    SampleFormat,
)
from gramarye.grammar.corpus import Corpus, Kind
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import counted


@dataclass
class Converted:
    """The new file's text, the corpus or lexicon in it, and what could not be carried over."""

    text: str = ""
    corpus: Corpus | None = None
    lexicon: Lexicon | None = None
    #: The file's sentences, and the lines of those that no categorial grammar can take as they are.
    sentences: int = 0
    skipped: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: For a bank, why each of those lines has no derivation.
    causes: dict[int, str] = field(default_factory=dict)
    #: For a bank, how often each rule beyond application was turned into application.
    recategorised: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text


def convert(
    given: PathLike | Lexicon,
    from_: str,
    to: str,
    output: PathLike | None = None,
    *,
    types: TypeTable | None = None,
    lower: bool = False,
    keep: bool = False,
    weights: bool = False,
    timeout: float | None = None,
) -> Converted:
    r"""Convert a file, a text or a lexicon.

    Args:
        given: A path, the text itself, or a Lexicon.
        from_: Its format, one of ``gramarye.exchange.formats.SOURCES``.
        to: The format to make, one of ``gramarye.exchange.formats.TARGETS``.
        output: Where to save the result. It may not be an input.
        types: The types of a bank's basic categories, or of its tags. ``"montague"`` makes
            ``N`` and ``PP`` properties; by default each has a type of its own.
        lower: Put the words of sentences in lower case.
        keep: Keep a bank's sentences that have no derivation, as they are.
        weights: In the lexicon of a bank's categories, say how often each entry is used.

    >>> print(convert(r"it|PRP|NP rains|VBZ|S[dcl]\NP .|.|.", "supertags", "typed"))
    it:e rains:<e,t>
    """
    choose("`from_`", from_, *SOURCES)
    choose("`to`", to, *TARGETS)
    _check_options(from_, to, types, lower, keep)
    if weights and (from_ not in CATEGORY_BANKS or to not in ("lexicon", "result-first")):
        raise InputError("`weights` is for making lexicon or result-first from a bank's categories")
    check_outputs([output], inputs=[given, types])
    source, target = SOURCES[from_], TARGETS[to]
    with time_limit(timeout):
        document = Document.of(given)
        if isinstance(source, GrammarFormat):
            assert isinstance(target, GrammarFormat)
            result = _as_grammar(source.read(document), target, document)
        elif isinstance(source, SampleFormat):
            result = _as_plain(source.read(document), lower, document)
        elif source.labels == "tags" and types is None:
            result = _as_plain(_untagged(source, document), lower, document)
        else:
            bank_class = TagBank if source.labels == "tags" else CategoryBank
            bank = bank_class(document.source, type_table.read(types or {}), document.notes)
            bank.read(source.read(document), lower, keep)
            result = _from_bank(bank, target, keep, weights, document)
    if output is not None:
        write_file(output, result.text)
    return result


def _check_options(from_: str, to: str, types: TypeTable | None, lower: bool, keep: bool) -> None:
    """Refuse what the source does not hold enough for."""
    source, target = SOURCES[from_], TARGETS[to]
    if isinstance(source, GrammarFormat):
        if isinstance(target, CorpusFormat) or types or lower or keep:
            raise InputError(
                f"{from_} is a grammar: it has no sentences, and takes no `types`, `lower` or "
                "`keep`; gramarye generate makes sentences from a lexicon"
            )
    elif isinstance(source, SampleFormat):
        if to != "plain" or types or keep:
            raise InputError(
                f"{from_} has words alone: it converts only to plain, and takes no `types` or "
                "`keep`; gramarye learn makes a lexicon from that"
            )
    elif source.labels == "tags" and (types == type_table.MONTAGUE or not (types or to == "plain")):
        raise InputError("tagged text needs `types`, a table with lines such as: NNP e")
    elif keep and to == "structures":
        raise InputError("a sentence with no derivation has no structure to keep")


def _untagged(source: BankFormat, document: Document) -> Iterable[Sentence]:
    for sentence in track(source.read(document), "Converting"):
        yield Sentence(tuple(each.word for each in sentence.words), line=sentence.line)


def _from_bank(
    bank: Bank, target: CorpusFormat | GrammarFormat, keep: bool, weights: bool, document: Document
) -> Converted:
    if isinstance(target, GrammarFormat):
        lexicon = bank.lexicon()
        result = _as_grammar(
            lexicon if weights else Lexicon(lexicon, lexicon.types), target, document
        )
    else:
        result = _as_corpus(bank.sentences(target.kind), target.kind, document)
        if not keep:
            for sentence, cause in bank.failed:
                result.text += f"# line {sentence.line} is left out: {sentence.spoken} ({cause})\n"
    causes = {sentence.line: cause for sentence, cause in bank.failed}
    return replace(
        result,
        sentences=bank.total,
        skipped=list(causes),
        causes=causes,
        recategorised=bank.recategorised(),
    )


def _as_plain(given: Iterable[Sentence], lower: bool, document: Document) -> Converted:
    sentences = list(given)
    if not sentences:
        raise InputError("there are no sentences", source=document.source)
    if lower:
        sentences = [replace(s, words=tuple(map(str.lower, s.words))) for s in sentences]
    result = _as_corpus(sentences, "plain", document)
    total = len(sentences) + len(document.skipped)
    return replace(result, sentences=total, skipped=sorted(document.skipped))


def _as_corpus(sentences: Sequence[Sentence], kind: Kind, document: Document) -> Converted:
    corpus = Corpus(tuple(dict.fromkeys(sentences)), kind, document.source)
    if repeats := len(sentences) - len(corpus):
        document.notes.append(f"wrote {counted(repeats, 'repeated sentence')} once")
    return Converted(str(corpus), corpus=corpus, notes=document.notes)


def _as_grammar(lexicon: Lexicon, target: GrammarFormat, document: Document) -> Converted:
    return Converted(target.write(lexicon, document.notes), lexicon=lexicon, notes=document.notes)
