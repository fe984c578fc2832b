"""Tagged text: a sentence on each line, as ``word/TAG``."""

from collections.abc import Iterator

from gramarye.exchange.banks.sentence import BankSentence, LabelledWord
from gramarye.exchange.formats.kinds import BankFormat, Document
from gramarye.exchange.formats.token_lines import token_lines


def read(document: Document) -> Iterator[BankSentence]:
    """The sentences. The tag follows the last slash, so a word may have slashes."""
    for line in token_lines(document, "/", fields=2):
        words = []
        for token in line.tokens:
            word, _, tag = token.rpartition("/")
            if not word or not tag:
                raise line.error(token, "is not word/TAG")
            words.append(LabelledWord(word, tag, line.number))
        yield BankSentence(line.number, words)


FORMAT = BankFormat("lines of word/TAG", read, "tags")
