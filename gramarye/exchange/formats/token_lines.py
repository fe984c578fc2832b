"""What two formats share: a sentence on each line, whose tokens have fields such as word/TAG."""

from collections.abc import Iterator
from typing import NamedTuple

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text
from gramarye.exchange.formats.kinds import Document
from gramarye.grammar.sentence import plain_words
from gramarye.render.text import listed


class TokenLine(NamedTuple):
    """A sentence's line, split at white space."""

    source: str
    number: int
    text: str
    tokens: tuple[str, ...]

    def error(self, token: str, fault: str) -> InputError:
        """An error that points at one of the tokens."""
        error = InputError(f"{quoted(token)} {fault}", text=self.text, column=self.text.find(token))
        return error.at(self.source, self.number)


def token_lines(document: Document, separator: str, fields: int) -> Iterator[TokenLine]:
    """The lines that are sentences. One that starts with # is, if that token has all its fields."""
    hashtags = []
    for number, raw in enumerate(clean_text(document.text, document.source).split("\n"), 1):
        line = raw.strip()
        if line.startswith("#"):
            first = line.split(maxsplit=1)[0]
            if first.count(separator) < fields - 1:
                continue
            if not first.startswith("#" + separator):
                hashtags.append(number)
        line = line.removeprefix("\\")
        try:
            tokens = plain_words(line)
        except InputError as error:
            raise error.at(document.source, number) from None
        if tokens:
            yield TokenLine(document.source, number, line, tokens)
    if hashtags:
        document.notes.append(
            f"took # as a part of the first word on lines {listed(hashtags, most=5)}; "
            "a comment needs a space after it"
        )
