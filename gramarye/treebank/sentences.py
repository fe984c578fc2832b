"""The sentences that parsers are given, and how they are read: words, perhaps with their tags."""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gramarye.base import conllu, limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, Note, choose, quoted
from gramarye.base.files import PathLike, normalised
from gramarye.render.text import listed
from gramarye.treebank.files import located, texts_in, trees_in
from gramarye.treebank.formats import penn
from gramarye.treebank.formats.registry import format_of
from gramarye.treebank.trees import Tree, escaped

InputKind = Literal["words", "tagged", "trees"]

#: A no-break space may be inside a word, as it is in some treebanks.
_TOKEN = re.compile(r"[^ \t\n\r\f\v]+")
#: How a text of trees opens, without its white space, even if the first tree has a fault.
_TREE_OPENINGS = ("((", "(ROOT(", "(TOP(", "(S(")
_LIMIT = f"longer than the limit for parsing, {limits.PARSED_WORDS} words"


class InputSentence(NamedTuple):
    """Words as a treebank writes them. Without tags, the parser chooses them."""

    words: tuple[str, ...]
    tags: tuple[str, ...] | None = None

    @classmethod
    def of(cls, tree: Tree) -> "InputSentence":
        """A tree's words and tags."""
        return cls(tree.words, tree.tags)


def too_long(sentence: InputSentence | Tree) -> bool:
    """Whether a sentence has more words than a parser takes."""
    return len(sentence.words) > limits.PARSED_WORDS


def one_sentence(given: Any, tags: Sequence[str] | None = None) -> InputSentence:
    """A sentence to parse, from a text, a list of words or of (word, tag) pairs, or a tree."""
    sentence = _sentence(given, tags)
    if too_long(sentence):
        raise InputError(f"the sentence is {_LIMIT}")
    return sentence


def _sentence(given: Any, tags: Sequence[str] | None = None) -> InputSentence:
    if isinstance(given, Tree | InputSentence):
        return InputSentence(given.words, given.tags)
    if hasattr(given, "label"):
        return InputSentence.of(next(located(given)).tree.cleaned())
    words: list[Any] = given.split() if isinstance(given, str) else list(given)
    if words and not isinstance(words[0], str):
        words, tags = [word for word, _ in words], [tag for _, tag in words]
    if tags is not None and len(tags) != len(words):
        raise InputError(f"there are {len(words)} words and {len(tags)} tags")
    return InputSentence(_tokens(words), None if tags is None else _tokens(tags))


def _tokens(given: Sequence[str]) -> tuple[str, ...]:
    tokens = tuple(_TOKEN.findall(escaped(normalised(" ".join(given)))))
    if len(tokens) != len(given) or not all(given):
        raise InputError("a word or a tag is empty or has white space in it")
    return tokens


def _tagged(line: str) -> InputSentence:
    pairs = [token.rpartition("/") for token in line.split()]
    for word, slash, tag in pairs:
        if not word or not tag:
            raise InputError(f"{quoted(word + slash + tag)} has no tag; write word/TAG")
    return _sentence([(word, tag) for word, _, tag in pairs])


def _line(line: str, kind: InputKind | None) -> InputSentence:
    """The sentence on a line. One that is too long even for a flat tree is an error."""
    if len(line.split(maxsplit=limits.LINE_WORDS)) > limits.LINE_WORDS:
        cause = f"the line is longer than the limit of {limits.LINE_WORDS:,} words"
        raise InputError(f"{cause}; put one sentence on each line")
    return _tagged(line) if kind == "tagged" else _sentence(line)


def _guessed_kind(text: str, source: str) -> InputKind:
    """Trees if the text opens with one. Tags are never guessed, since words have slashes too."""
    if text.lstrip().startswith(("(", "<", "#", "/")) and format_of(text):
        return "trees"
    try:
        first = next(penn.scan(text, source), None)
        if first and first[1].brackets:
            return "trees"
    except InputError:
        if "".join(text[:200].split()).startswith(_TREE_OPENINGS):
            return "trees"
    tokens = text[:1000].split()[:-1]
    if len(tokens) > 1 and all("/" in token for token in tokens):
        warnings.warn(f"{source} looks like word/TAG; say so with `input` tagged", Note, 2)
    return "words"


def _items_of_texts(given: PathLike, kind: InputKind | None) -> Iterator[tuple[str, int, Any]]:
    """The lines, trees or CoNLL-U sentences of a text, a file or a folder, after their places."""
    if isinstance(given, os.PathLike) and os.path.isdir(given):
        kind = kind or "trees"
    treebanks = []
    for source, text in texts_in(given, "<sentences>"):
        if conllu.recognised(text):
            for line, words, tags in conllu.sentences(text, source):
                yield source, line, _sentence(words, tags)
        elif (kind or _guessed_kind(text, source)) == "trees":
            treebanks.append((source, text))
        elif text:
            for line, item in enumerate(text.removesuffix("\n").split("\n"), 1):
                yield source, line, item
    for source, line, tree in trees_in(treebanks):
        yield source, line, tree.cleaned()


def _items(given: Any, kind: InputKind | None) -> Iterator[tuple[str, int, Any]]:
    if isinstance(given, str | os.PathLike):
        return _items_of_texts(given, kind)
    if kind == "trees":
        return ((source, line, tree.cleaned()) for source, line, tree in located(given))
    return (("<sentences>", number, item) for number, item in enumerate(given, 1))


def read_sentences(given: Any, kind: InputKind | None = None) -> list[InputSentence]:
    """The sentences of a path, a text or a collection. An empty line is an empty sentence.

    Those that are too long to parse are kept in their places, and a note names them.
    """
    choose("input", kind, None, "words", "tagged", "trees")
    found, refused = [], []
    for source, line, item in _items(given, kind):
        time_left()
        try:
            sentence = _line(item, kind) if isinstance(item, str) else _sentence(item)
        except InputError as error:
            raise error.at(source, line) from None
        if too_long(sentence):
            refused.append(f"{source}:{line}")
        found.append(InputSentence(sentence.words) if kind == "words" else sentence)
    if refused:
        message = f"{listed(refused, most=5)}: not parsed, being {_LIMIT}"
        warnings.warn(f"{message}; put one sentence on each line", Note, stacklevel=2)
    return found
