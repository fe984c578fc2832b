"""What parsers are given: words, perhaps with their tags."""

import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gramarye.base import limits
from gramarye.base.errors import InputError, Note, choose, quoted
from gramarye.base.files import clean_text, normalised, read_text, source_name
from gramarye.treebank.penn import located, scan
from gramarye.treebank.trees import Tree, escaped

Input = Literal["words", "tagged", "trees"]


class Sentence(NamedTuple):
    """Words as a treebank writes them. Without tags, the parser chooses them."""

    words: tuple[str, ...]
    tags: tuple[str, ...] | None = None


def sentence(given: Any, tags: Sequence[str] | None = None) -> Sentence:
    """A sentence from a text, a list of words or of (word, tag) pairs, or a tree."""
    if isinstance(given, Tree | Sentence):
        return _checked(Sentence(given.words, given.tags))
    if hasattr(given, "label"):
        return sentence(next(located(given))[2].cleaned())
    words: list[Any] = _split(given) if isinstance(given, str) else list(given)
    if words and not isinstance(words[0], str):
        words, tags = [word for word, _ in words], [tag for _, tag in words]
    if tags is not None and len(tags) != len(words):
        raise InputError(f"there are {len(words)} words and {len(tags)} tags")
    return _checked(Sentence(_tokens(words), None if tags is None else _tokens(tags)))


def _tokens(given: Sequence[str]) -> tuple[str, ...]:
    tokens = tuple(escaped(normalised(" ".join(given))).split())
    if len(tokens) != len(given) or not all(given):
        raise InputError("a word or a tag is empty or has white space in it")
    return tokens


def _split(text: str) -> list[str]:
    return list(_checked(Sentence(tuple(text.split(maxsplit=limits.PARSED_WORDS)))).words)


def _checked(found: Sentence) -> Sentence:
    if len(found.words) > limits.PARSED_WORDS:
        raise InputError(
            f"the sentence is longer than the limit for parsing, {limits.PARSED_WORDS} words; "
            "put one sentence on each line"
        )
    return found


def _tagged(line: str) -> Sentence:
    pairs = [token.rpartition("/") for token in _split(line)]
    for word, slash, tag in pairs:
        if not word or not tag:
            raise InputError(f"{quoted(word + slash + tag)} has no tag; write word/TAG")
    return sentence([(word, tag) for word, _, tag in pairs])


def _guess(text: str, source: str) -> Input:
    """Trees if the text opens with one. Tags are never guessed, since words have slashes too."""
    try:
        if (first := next(scan(text, source), None)) and first[1].brackets:
            return "trees"
    except InputError:
        if "".join(text[:200].split()).startswith(("((", "(ROOT(", "(TOP(", "(S(")):
            return "trees"
    tokens = text[:1000].split()[:-1]
    if len(tokens) > 1 and all("/" in token for token in tokens):
        warnings.warn(f"{source} looks like word/TAG; say so with --input tagged", Note, 2)
    return "words"


def _items(given: Any, input: Input | None) -> Iterator[tuple[str, int, Any]]:
    if isinstance(given, os.PathLike) and os.path.isdir(given):
        input = input or "trees"
    elif isinstance(given, str | os.PathLike):
        source = "<sentences>" if isinstance(given, str) else source_name(given)
        text = clean_text(given if isinstance(given, str) else read_text(given), source)
        if (input or _guess(text, source)) == "trees":
            yield from ((source, line, tree.cleaned()) for line, tree in scan(text, source))
        elif text:
            yield from (
                (source, *each) for each in enumerate(text.removesuffix("\n").split("\n"), 1)
            )
        return
    if input == "trees":
        yield from ((source, line, tree.cleaned()) for source, line, tree in located(given))
    else:
        yield from (("<sentences>", *each) for each in enumerate(given, 1))


def read_sentences(given: Any, input: Input | None = None) -> list[Sentence]:
    """The sentences of a path, a text or a collection. An empty line is an empty sentence."""
    choose("input", input, None, "words", "tagged", "trees")
    found = []
    for source, line, item in _items(given, input):
        try:
            tagged = input == "tagged" and isinstance(item, str)
            found.append(_tagged(item) if tagged else sentence(item))
        except InputError as error:
            raise error.at(source, line) from None
    return [Sentence(each.words) for each in found] if input == "words" else found
