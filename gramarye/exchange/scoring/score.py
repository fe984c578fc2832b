"""``score``: a lexicon's entries against the gold's, and its derivations against a bank's."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose
from gramarye.exchange.banks import type_table
from gramarye.exchange.banks.bank import CategoryBank
from gramarye.exchange.banks.type_table import TypeTable
from gramarye.exchange.formats import CATEGORY_BANKS, SOURCES
from gramarye.exchange.formats.kinds import BankFormat, Document, GrammarFormat
from gramarye.exchange.scoring import results
from gramarye.exchange.scoring.renaming import basics, best_renaming
from gramarye.exchange.scoring.results import BankScore, Confusion, Failure, LexiconScore
from gramarye.grammar.category import Basic, Category, S
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.parsing import parse
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.types import homomorphism
from gramarye.render.text import counted

#: The formats that have categories.
GOLD_FORMATS = {
    name: each
    for name, each in SOURCES.items()
    if isinstance(each, GrammarFormat) or name in CATEGORY_BANKS
}

#: Gives one of the lexicon's categories the gold's names.
_Rename = Callable[[Category], Category]


def score(
    lexicon: LexiconLike,
    gold: LexiconLike,
    from_: str = "lexicon",
    *,
    guess: bool = False,
    lower: bool = False,
    types: TypeTable | None = None,
    ignore_types: bool = False,
    timeout: float | None = None,
) -> LexiconScore:
    r"""Score a lexicon against a gold lexicon or a bank, up to renaming of basic categories.

    Args:
        lexicon: The lexicon to judge.
        gold: A path, the text itself, or a lexicon.
        from_: The gold's format. A bank is recategorised as by :func:`gramarye.convert`.
        guess: Guess the category of a bank's word that the lexicon lacks.
        lower: Put the words of both in lower case. This is done anyway if the lexicon's all are.
        types: The types of the bank's basic categories. By default each has the type of the
            lexicon's category that is renamed to it.
        ignore_types: Parse the bank's words alone, although the lexicon has types.

    >>> found = score({"we": "x1", "row": [r"x1\S", "x2"]}, {"we": "NP", "row": r"NP\S"})
    >>> round(found.precision), found.recall, found.renaming
    (67, 100.0, {'x1': 'NP'})
    """
    choose("`from_`", from_, *GOLD_FORMATS)
    format_ = GOLD_FORMATS[from_]
    if isinstance(format_, GrammarFormat) and (guess or types or ignore_types):
        raise InputError(
            "`guess`, `types` and `ignore_types` are for a bank, whose format `from_` names"
        )
    with time_limit(timeout):
        judged = Lexicon.of(lexicon)
        document = Document.of(Lexicon.of(gold) if isinstance(gold, Mapping) else gold)
        lower = lower or all(word == word.lower() for word in judged.words)
        judged = _lowered(judged) if lower else judged
        if isinstance(format_, GrammarFormat):
            right = _gold_lexicon(format_, document)
            return _by_entries(judged, _lowered(right) if lower else right, document.notes)
        assert isinstance(format_, BankFormat)
        bank = CategoryBank(document.source, type_table.read(types or {}), [])
        bank.read(format_.read(document), lower, keep=False)
        if bank.failed:
            left_out = counted(len(bank.failed), "sentence")
            document.notes.append(f"left out {left_out} with no gold derivation; convert says why")
        return _against_bank(judged, bank, guess, ignore_types, document.notes)


def _gold_lexicon(format_: GrammarFormat, document: Document) -> Lexicon:
    try:
        return format_.read(document)
    except InputError as error:
        if ":=" not in document.text and format_ is GOLD_FORMATS["lexicon"]:
            error.cause += "; if this is a bank, name its format with `from_`"
        raise


def _lowered(lexicon: Lexicon) -> Lexicon:
    return lexicon.mapped(lambda word, category: (word.lower(), category))


def _by_entries(lexicon: Lexicon, gold: Lexicon, notes: list[str]) -> LexiconScore:
    names, optimal = best_renaming(lexicon, gold)
    if not optimal:
        notes.append("the search for a renaming reached its limit; another may score higher")
    if not any(word in gold for word in lexicon.words):
        notes.append("the lexicon has none of the gold's words")
    rename = _renamer(names, gold)
    right = sum(rename(category) in gold.get(word) for word, category in lexicon)
    return LexiconScore(len(lexicon), len(gold), right, names, optimal, notes=notes)


def _renamer(names: dict[str, str], gold: Lexicon) -> _Rename:
    """A basic category with no partner is primed, if it would pass for one of the gold's."""
    taken = set(basics(gold))

    def image(basic: Basic) -> Basic:
        if basic is S or basic.name in names:
            return Basic(names.get(basic.name, basic.name))
        name = basic.name
        while name in taken:
            name += "'"
        return Basic(name)

    return cache(lambda category: category.replace(image))


def _against_bank(
    lexicon: Lexicon, bank: CategoryBank, guess: bool, ignore_types: bool, notes: list[str]
) -> LexiconScore:
    gold = bank.lexicon()
    found = _by_entries(lexicon, gold, notes)
    rename = _renamer(found.renaming, gold)
    typed = not ignore_types and _has_types(lexicon)
    if bank.table and not (typed or ignore_types):
        raise InputError("`types` needs a lexicon in which each basic category has a type")
    sentences = _typed(bank, gold, lexicon, found.renaming) if typed else bank.sentences("plain")
    corpus = Corpus(tuple(sentences), "typed" if typed else "plain", bank.source)
    failures: list[Failure] = []
    pairs: Counter[tuple[Category, Category]] = Counter()
    for parsed, (_, right) in zip(parse(lexicon, corpus, guess=guess), bank.kept, strict=True):
        if categories := parsed.categories:
            pairs.update(zip(right.items, map(rename, categories), strict=True))
        else:
            failures.append(_failure(parsed.sentence, right.items, lexicon, rename, guess))
    if not guess and any(failure.cause == results.UNKNOWN_WORD for failure in failures):
        notes.append("to parse the sentences with unknown words too, use `guess`")
    parsing = BankScore(
        sentences=len(sentences),
        tokens=sum(len(sentence.words) for sentence in sentences),
        right_tokens=sum(n for (right, own), n in pairs.items() if right is own),
        failures=failures,
        confusions=[Confusion(*pair, n) for pair, n in pairs.most_common() if len(set(pair)) > 1],
        skipped=[sentence.line for sentence, _ in bank.failed],
        typed=typed,
    )
    # A bank says nothing of the words that it lacks.
    return replace(found, entries=sum(word in gold for word, _ in lexicon), bank=parsing)


def _has_types(lexicon: Lexicon) -> bool:
    return bool(lexicon.types) and all(name in lexicon.types for name in basics(lexicon))


def _typed(
    bank: CategoryBank, gold: Lexicon, lexicon: Lexicon, names: dict[str, str]
) -> list[Sentence]:
    """The bank's sentences, with the types of the user's table or else of the lexicon."""
    borrowed = {} if bank.table else {new: lexicon.types[old] for old, new in names.items()}
    types = homomorphism((category for _, category in gold), {**gold.types, **borrowed})
    return [
        replace(sentence, types=tuple(types[category] for category in reduction.items))
        for sentence, reduction in bank.kept
    ]


def _failure(
    sentence: Sentence, gold: Sequence[Category], lexicon: Lexicon, rename: _Rename, guess: bool
) -> Failure:
    """The gold entry to blame. Were all of them in the lexicon, the sentence would be derived."""
    suspects = []
    for (word, type_), category in zip(sentence.tokens, gold, strict=True):
        usable = lexicon.get(word)
        if type_ is not None:
            types = homomorphism(usable, lexicon.types)
            usable = tuple(own for own in usable if types[own] is type_)
        if category not in map(rename, usable):
            cause = results.MISSING_CATEGORY if usable else results.MISSING_TYPE
            cause = cause if word in lexicon else results.UNKNOWN_WORD
            suspects.append(Failure(sentence.line, cause, word, category))
    order = [results.UNKNOWN_WORD, results.MISSING_TYPE, results.MISSING_CATEGORY]
    if guess:
        order.reverse()  # A guess may have made up for the other two.
    return min(suspects, key=lambda suspect: order.index(suspect.cause))
