"""NLTK's CCG lexicons, which write the result first under both slashes."""

import re
from collections.abc import Iterator
from itertools import islice

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text
from gramarye.base.progress import track
from gramarye.exchange.names import renamed, respelt
from gramarye.grammar.category import (
    Basic,
    Category,
    Functor,
    S,
    aligned,
    functor,
    spines,
    subcategories,
)
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.parsing import from_result_first
from gramarye.grammar.types import Type
from gramarye.render.text import counted, listed

_ENTRY = re.compile(r"(\S*?[^\s=-])\s*(::|[-=]++>)\s*")
#: NLTK skips comments, so they can hold what its format cannot.
_KEPT = re.compile(r"#: (word|name|type) (\S+) (\S+)")
_MODALITY = re.compile(r"(?<=[/\\])[.,_]+")
_VAR = Basic("var")


def _parts(basic: Basic) -> tuple[str, frozenset[str]]:
    name, _, features = basic.name.partition("[")
    return name, frozenset(re.findall("[^],]+", features))


def _accepts(wanted: Category, given: Category) -> bool:
    """Whether an argument is satisfied: a basic category is by one with at least its features."""
    return all(
        isinstance(a, Basic)
        and isinstance(b, Basic)
        and _parts(a)[0] == _parts(b)[0]
        and _parts(a)[1] <= _parts(b)[1]
        for a, b in aligned([(wanted, given)])
    )


def _instances(entries: list[tuple[str, Category]]) -> Iterator[tuple[str, Category]]:
    """The entries with ``var`` and with underspecified arguments spelt out."""
    open_ = {category for _, category in entries if _VAR in subcategories([category])}
    values = spines(category for _, category in entries if category not in open_)
    entries = [
        (word, category.replace(lambda basic, v=value: v if basic is _VAR else basic))  # type: ignore[misc]
        for word, category in entries
        for value in (values if category in open_ else [S])
    ]
    offered = spines(category for _, category in entries)
    if not any("[" in str(category) for category in offered):
        yield from entries
        return
    variants: dict[Category, list[Category]] = {}
    for part in track(offered, "Spelling out features"):
        variants[part] = [part]
        if isinstance(part, Functor):
            fitting = [part.argument, *(c for c in offered if _accepts(part.argument, c))]
            every = (
                functor(part.slash, a, r)
                for a in dict.fromkeys(fitting)
                for r in variants[part.result]
            )
            variants[part] = list(islice(every, limits.HELD + 1))
    yield from ((word, each) for word, category in entries for each in variants[category])


def _category(text: str, primitives: list[str], families: dict[str, Category]) -> Category:
    def meaning(basic: Basic) -> Category:
        name, features = _parts(basic)
        if name not in (*families, *primitives, _VAR.name):
            raise InputError(f"{quoted(name)} is neither a family nor a primitive on a :- line")
        spelt = f"{name}[{','.join(sorted(features))}]" if features else name
        return families.get(name) or Basic(spelt)

    found = Category.parse(_MODALITY.sub("", text), result_first=True).replace(meaning)
    if len(str(found)) > limits.CATEGORY_TEXT:
        raise InputError(
            f"the category is longer than the limit of {limits.CATEGORY_TEXT:,} characters"
        )
    return found


def read(text: str, source: str, notes: list[str]) -> Lexicon:
    """The lexicon that derives by application what an NLTK lexicon does."""
    primitives, families, entries = list[str](), dict[str, Category](), []
    kept: dict[str, dict[str, str]] = {"word": {}, "name": {}}
    types, meanings = {}, 0
    for number, whole in enumerate(clean_text(text, source).split("\n"), 1):
        line = whole.partition("#")[0].strip()
        try:
            if comment := _KEPT.fullmatch(whole.strip()):
                if comment[1] == "type":
                    types[comment[2]] = Type.parse(comment[3])
                else:
                    kept[comment[1]][comment[2]] = comment[3]
            elif line.startswith(":-"):
                primitives += line[2:].replace(",", " ").split()
            elif entry := _ENTRY.match(line):
                written, brace, _ = line[entry.end() :].partition("{")
                category, meanings = (
                    _category(written, primitives, families),
                    meanings + bool(brace),
                )
                if entry[2] == "::":
                    families[entry[1]] = category
                else:
                    entries.append((entry[1], category))
            elif line:
                raise InputError(
                    "expected ':- S, NP, …', 'word => category' or 'Family :: category'"
                )
        except InputError as error:
            raise error.at(source, number) from None
    if not entries or not primitives:
        raise InputError(
            "the lexicon needs a ':- S, …' line and a 'word => category' line", source=source
        )
    spelt = list(islice(_instances(entries), limits.HELD + 1))
    if len(spelt) > limits.HELD:
        raise InputError(
            f"its features make more than the limit of {limits.HELD:,} entries", source=source
        )
    if len(spelt) > len(entries):
        notes.append(f"spelling out var and features made {len(spelt):,} entries")
    if meanings:
        notes.append(f"left out the semantics of {counted(meanings, 'entry', 'entries')}")
    names = {"S": primitives[0], primitives[0]: "S"} | kept["name"]
    if primitives[0] != "S":
        notes.append(f"the start category {primitives[0]} is now S")
    words = [kept["word"].get(word, word) for word, _ in spelt]
    categories = [
        c.replace(lambda basic: Basic(names.get(basic.name, basic.name))) for _, c in spelt
    ]
    return Lexicon(zip(words, categories, strict=True), types)


def spellings(lexicon: Lexicon) -> dict[str, str]:
    """Each word as NLTK's format can hold it."""
    return respelt(lexicon.words, r"#|[=-]$|(?<=[=-])>|:(?=[:-]|$)")


def write(lexicon: Lexicon, notes: list[str]) -> str:
    """A lexicon for ``nltk.ccg.lexicon.fromstring``, whose basic categories can only be letters."""
    basics = [part.name for part in lexicon.subcategories() if isinstance(part, Basic)]
    names = renamed(basics, lambda name: re.sub("[^A-Za-z]", "", name) or "X", [_VAR.name])
    words = spellings(lexicon)
    lines = [f":- {', '.join(names[name] for name in basics)}"]
    for kind, mapping in (("name", names), ("word", words)):
        changed = {old: new for old, new in mapping.items() if old != new}
        lines += [f"#: {kind} {new} {old}" for old, new in changed.items()]
        if changed:
            pairs = (f"{old} as {new}" for old, new in changed.items())
            notes.append(f"NLTK cannot spell every {kind}; wrote {listed(pairs, most=3)}")
    lines += [f"#: type {name} {type_}" for name, type_ in lexicon.types.items()]
    for word, category in from_result_first(lexicon):
        lines.append(f"{words[word]} => {category.replace(lambda basic: Basic(names[basic.name]))}")
    return "\n".join(lines) + "\n"
