"""The file formats of treebanks. A new one is a file with a ``TreeFormat``, and a line here."""

from gramarye.treebank.formats import unsupported
from gramarye.treebank.formats.corpus_search import CORPUS_SEARCH
from gramarye.treebank.formats.format import TreeFormat
from gramarye.treebank.formats.lemmatised import LEMMATISED

#: The first that recognises a text reads it. If none does, it is plain Penn brackets.
FORMATS = (
    unsupported.CONLLU,
    unsupported.XML,
    unsupported.NEGRA,
    unsupported.DISCBRACKET,
    CORPUS_SEARCH,
    LEMMATISED,
)


def format_of(text: str) -> TreeFormat | None:
    """The format that recognises a text."""
    return next((each for each in FORMATS if each.recognises(text)), None)
