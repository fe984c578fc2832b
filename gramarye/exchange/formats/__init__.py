"""The registry of formats. A new format is a module here with a ``FORMAT``, and a line below."""

from gramarye.exchange.formats import (
    abbadingo,
    auto,
    cfg,
    conllu,
    lexicon,
    nltk_ccg,
    pmb,
    supertags,
    tagged,
)
from gramarye.exchange.formats.kinds import BankFormat, CorpusFormat, Format, GrammarFormat

FORMATS: dict[str, Format] = {
    "pmb": pmb.FORMAT,
    "auto": auto.FORMAT,
    "supertags": supertags.FORMAT,
    "tagged": tagged.FORMAT,
    "conllu": conllu.FORMAT,
    "abbadingo": abbadingo.FORMAT,
    "plain": CorpusFormat("a corpus of words", "plain"),
    "typed": CorpusFormat("a corpus of words with types", "typed"),
    "structures": CorpusFormat("a corpus of FA and BA structures", "structures"),
    "lexicon": lexicon.FORMAT,
    "result-first": lexicon.RESULT_FIRST,
    "nltk": nltk_ccg.FORMAT,
    "cfg": cfg.FORMAT,
}

#: The formats that can be read, and those that can be written.
SOURCES = {name: each for name, each in FORMATS.items() if not isinstance(each, CorpusFormat)}
TARGETS = {
    name: each for name, each in FORMATS.items() if isinstance(each, CorpusFormat | GrammarFormat)
}
#: The banks whose words have categories.
CATEGORY_BANKS = [
    name
    for name, each in FORMATS.items()
    if isinstance(each, BankFormat) and each.labels == "categories"
]
