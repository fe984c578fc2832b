"""CoNLL-U, the format of Universal Dependencies, as tagged sentences. ``base.conllu`` parses it."""

import re
from collections.abc import Iterator

from gramarye.base import conllu
from gramarye.base.errors import InputError
from gramarye.base.files import clean_text
from gramarye.exchange.banks.sentence import BankSentence, LabelledWord
from gramarye.exchange.formats.kinds import BankFormat, Document
from gramarye.grammar.sentence import check_length

_XPOS = re.compile(r"^((?:[^\t\n]*\t){4})[^\t\n]*", re.MULTILINE)


def read(document: Document) -> Iterator[BankSentence]:
    """The sentences, with each word's tag of the language (XPOS) and its universal one (UPOS)."""
    text = clean_text(document.text, document.source)
    own = conllu.sentences(text, document.source)
    # The parser gives the universal tags where the language's own are missing.
    universal = conllu.sentences(_XPOS.sub(r"\1_", text), document.source)
    for sentence, same in zip(own, universal, strict=True):
        try:
            check_length(len(sentence.words))
        except InputError as error:
            raise error.at(document.source, sentence.line) from None
        untagged = [""] * len(sentence.words)
        columns = zip(sentence.words, sentence.tags or untagged, same.tags or untagged, strict=True)
        words = [LabelledWord(word, tag, sentence.line, other) for word, tag, other in columns]
        yield BankSentence(sentence.line, words)


FORMAT = BankFormat("the CoNLL-U of Universal Dependencies", read, "tags")
