r"""NLTK's CCG lexicons, which write the result first under both slashes::

    :- S, NP            the primitive categories, the start first
    IV :: S\NP[sg]      a family, which abbreviates a category
    runs => IV          an entry

A categorial grammar has no features and no variable ``var``, so they are spelt out as entries.
"""

import re
from collections.abc import Iterator
from itertools import islice

from gramarye.base import limits
from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text
from gramarye.base.progress import track
from gramarye.exchange.formats.kinds import Document, GrammarFormat
from gramarye.exchange.names import distinct_names, percent_encoded
from gramarye.grammar.category import (
    Basic,
    Category,
    Functor,
    aligned,
    functor,
    spines,
    subcategories,
)
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.parsing import from_result_first
from gramarye.grammar.types import Type
from gramarye.render.text import counted, listed

_DEFINITION = re.compile(r"(?P<name>\S*?[^\s=-])\s*(?P<sign>::|[-=]++>)\s*")
#: NLTK skips comments, so they can hold what its format cannot: original spellings, and types.
_ANNOTATION = re.compile(r"#: (word|name|type) (\S+) (\S+)")
_MODALITY = re.compile(r"(?<=[/\\])[.,_]+")
_VAR = Basic("var")

_Entry = tuple[str, Category]


class _Reader:
    """What the lines of a lexicon have declared so far."""

    def __init__(self) -> None:
        self.primitives: list[str] = []
        self.families: dict[str, Category] = {}
        self.entries: list[_Entry] = []
        self.original_words: dict[str, str] = {}
        self.original_names: dict[str, str] = {}
        self.types: dict[str, Type] = {}
        self.with_semantics = 0
        self.modality_lines: list[int] = []

    def read_line(self, whole: str, number: int) -> None:
        line = whole.partition("#")[0].strip()
        if annotation := _ANNOTATION.fullmatch(whole.strip()):
            self._annotate(*annotation.groups())
        elif line.startswith(":-"):
            self.primitives += line[2:].replace(",", " ").split()
        elif definition := _DEFINITION.match(line):
            written, semantics, _ = line[definition.end() :].partition("{")
            if semantics:
                self.with_semantics += 1
            if _MODALITY.search(written):
                self.modality_lines.append(number)
            category = self._category(_MODALITY.sub("", written))
            if definition["sign"] == "::":
                self.families[definition["name"]] = category
            else:
                self.entries.append((definition["name"], category))
        elif line:
            raise InputError("expected ':- S, NP, …', 'word => category' or 'Family :: category'")

    def _annotate(self, kind: str, name: str, value: str) -> None:
        if kind == "type":
            self.types[name] = Type.parse(value)
        elif kind == "word":
            self.original_words[name] = value
        else:
            self.original_names[name] = value

    def _category(self, text: str) -> Category:
        category = Category.parse(text, result_first=True).replace(self._meaning)
        if len(str(category)) > limits.CATEGORY_TEXT:
            limit = f"{limits.CATEGORY_TEXT:,} characters"
            raise InputError(f"the category is longer than the limit of {limit}")
        return category

    def _meaning(self, basic: Basic) -> Category:
        """A family's category, or a primitive with its features in a fixed order."""
        name, features = _name_and_features(basic)
        if name in self.families:
            return self.families[name]
        if name not in self.primitives and name != _VAR.name:
            raise InputError(f"{quoted(name)} is neither a family nor a primitive on a :- line")
        return Basic(f"{name}[{','.join(sorted(features))}]" if features else name)

    def lexicon(self, entries: list[_Entry]) -> Lexicon:
        """Entries under their original names, with the start category as S."""
        start = self.primitives[0]
        names = {"S": start, start: "S"} | self.original_names

        def rename(basic: Basic) -> Basic:
            return Basic(names.get(basic.name, basic.name))

        original = self.original_words
        renamed = [(original.get(word, word), each.replace(rename)) for word, each in entries]
        return Lexicon(renamed, self.types)

    def losses(self) -> Iterator[str]:
        """Notes on what a categorial grammar cannot keep."""
        if self.with_semantics:
            yield f"left out the semantics of {counted(self.with_semantics, 'entry', 'entries')}"
        if self.modality_lines:
            lines = listed(self.modality_lines, most=5)
            yield f"left out each slash's modality, as only application is kept: lines {lines}"
        if self.primitives[0] != "S":
            yield f"the start category {self.primitives[0]} is now S"


def read(document: Document) -> Lexicon:
    """The lexicon that derives by application what an NLTK lexicon does."""
    reader, source = _Reader(), document.source
    for number, line in enumerate(clean_text(document.text, source).split("\n"), 1):
        try:
            reader.read_line(line, number)
        except InputError as error:
            raise error.at(source, number) from None
    if not reader.entries or not reader.primitives:
        cause = "the lexicon needs a ':- S, …' line and a 'word => category' line"
        raise InputError(cause, source=source)
    entries = list(islice(_features_spelt_out(_var_spelt_out(reader.entries)), limits.HELD + 1))
    if not entries:
        raise InputError("every entry has var, so it has nothing to stand for", source=source)
    if len(entries) > limits.HELD:
        cause = f"its features make more than the limit of {limits.HELD:,} entries"
        raise InputError(cause, source=source)
    if len(entries) > len(reader.entries):
        document.notes.append(f"spelling out var and features made {len(entries):,} entries")
    document.notes.extend(reader.losses())
    return reader.lexicon(entries)


def _var_spelt_out(entries: list[_Entry]) -> list[_Entry]:
    """Each entry that has ``var``, once for each category that the other entries can give."""
    polymorphic = {category for _, category in entries if _VAR in subcategories([category])}
    values = spines(category for _, category in entries if category not in polymorphic)
    spelt = []
    for word, category in entries:
        if category in polymorphic:
            spelt += [(word, _with_var(category, value)) for value in values]
        else:
            spelt.append((word, category))
    return spelt


def _with_var(category: Category, value: Category) -> Category:
    return category.replace(lambda basic: value if basic is _VAR else basic)


def _features_spelt_out(entries: list[_Entry]) -> Iterator[_Entry]:
    """Each entry, once for each choice of arguments that have at least the features it asks for."""
    offered = spines(category for _, category in entries)
    if not any("[" in str(category) for category in offered):
        yield from entries
        return
    variants: dict[Category, list[Category]] = {}
    for part in track(offered, "Spelling out features"):
        if not isinstance(part, Functor):
            variants[part] = [part]
            continue
        fitting = [part.argument, *(each for each in offered if _satisfies(each, part.argument))]
        functors = (
            functor(part.slash, argument, result)
            for argument in dict.fromkeys(fitting)
            for result in variants[part.result]
        )
        variants[part] = list(islice(functors, limits.HELD + 1))
    for word, category in entries:
        yield from ((word, variant) for variant in variants[category])


def _satisfies(given: Category, wanted: Category) -> bool:
    """Whether two categories differ only in further features that ``given`` has."""
    for given_part, wanted_part in aligned([(given, wanted)]):
        if not isinstance(given_part, Basic) or not isinstance(wanted_part, Basic):
            return False
        given_name, given_features = _name_and_features(given_part)
        wanted_name, wanted_features = _name_and_features(wanted_part)
        if given_name != wanted_name or not given_features >= wanted_features:
            return False
    return True


def _name_and_features(basic: Basic) -> tuple[str, frozenset[str]]:
    name, _, features = basic.name.partition("[")
    return name, frozenset(re.findall("[^],]+", features))


def spellings(lexicon: Lexicon) -> dict[str, str]:
    """Each word as NLTK's format can hold it."""
    return percent_encoded(lexicon.words, r"#|[=-]$|(?<=[=-])>|:(?=[:-]|$)")


def write(lexicon: Lexicon, notes: list[str]) -> str:
    """A lexicon for ``nltk.ccg.lexicon.fromstring``, whose basic categories can only be letters."""
    basics = [part.name for part in lexicon.subcategories() if isinstance(part, Basic)]
    names = distinct_names(basics, lambda name: re.sub("[^A-Za-z]", "", name) or "X", [_VAR.name])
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


FORMAT = GrammarFormat("an NLTK CCG lexicon", read, write)
