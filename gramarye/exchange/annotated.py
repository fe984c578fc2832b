"""A bank's sentences as a corpus or a lexicon."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gramarye.base.errors import InputError, quoted
from gramarye.base.progress import track
from gramarye.exchange import banks
from gramarye.exchange.banks import Labelled
from gramarye.exchange.names import renamed, respelt
from gramarye.exchange.reduction import Reduced, reduced
from gramarye.grammar.category import Basic, S, subcategories
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence, check_length
from gramarye.grammar.types import TRUTH, BasicType, Type, homomorphism
from gramarye.render.text import counted, listed

DEFAULT_TYPES = {
    name: Type.parse(text) for name, text in dict(NP="e", N="<e,t>", PP="<e,t>").items()
}
_NOUN, _NOUN_PHRASE = Basic("N"), Basic("NP")


@dataclass
class Annotated:
    """Sentences that reduce by application, and those that do not.

    With a ``table``, labels are tags and their items are its types. Without, they are categories.
    """

    source: str
    table: Mapping[str, Sequence[Type]] | None
    notes: list[str]
    kept: list[tuple[Sentence, Reduced]] = field(default_factory=list)
    failed: list[Sentence] = field(default_factory=list)

    def _choices(self, label: str, line: int) -> Sequence[Any]:
        try:
            if self.table is None:
                category = banks.category(label)
                # Banks make a phrase of a bare noun by a unary rule; here that is another entry.
                return (
                    [category, _NOUN_PHRASE] if category is _NOUN else [category] * bool(category)
                )
            if label not in self.table:
                raise InputError(f"the tag {quoted(label)} is not in the table of types")
            return self.table[label]
        except InputError as error:
            raise error.at(self.source, line) from None

    def read(self, sentences: Iterable[Labelled], lower: bool, keep: bool) -> None:
        """Sort a bank's sentences. With ``keep``, those that fail are taken as they are as well."""
        marks = 0
        for line, words, labels, nodes in track(sentences, "Converting"):
            try:
                check_length(len(words))
            except InputError as error:
                raise error.at(self.source, line) from None
            choices = [self._choices(*label) for label in labels]
            words = [
                w.lower() if lower else w for w, own in zip(words, choices, strict=True) if own
            ]
            marks += len(choices) - len(words)
            sentence = Sentence(tuple(words), line=line)
            found = reduced(choices, S if self.table is None else TRUTH, nodes)
            if not found:
                self.failed.append(sentence)
            if found or (keep and words):
                as_given = Reduced(tuple(own[0] for own in choices if own), (), False)
                self.kept.append((sentence, found or as_given))
        if not self.kept and not self.failed:
            raise InputError("there are no sentences", source=self.source)
        if marks:
            self.notes.append(
                f"left out {counted(marks, 'punctuation mark')} with no category or type to apply"
            )

    def _types(self, given: Mapping[str, Sequence[Type]]) -> dict[str, Type]:
        known = DEFAULT_TYPES | {name.upper(): types[0] for name, types in given.items() if types}
        parts = subcategories({item: None for _, found in self.kept for item in found.items})
        basics = [part.name for part in parts if isinstance(part, Basic) and part is not S]
        others = [name for name in basics if name not in known]
        fresh = renamed(
            others, lambda name: "".join(filter(str.isalpha, name.lower())) or "x", "et"
        )
        if fresh:
            self.notes.append(
                f"gave {listed(fresh, most=5)} a basic type each; --types can give others"
            )
        return {name: known.get(name) or BasicType(fresh[name]) for name in basics}

    def typed(self, given: Mapping[str, Sequence[Type]]) -> list[Sentence]:
        """The sentences with their types."""
        items = {item: item for _, found in self.kept for item in found.items}
        types = homomorphism(items, self._types(given)) if self.table is None else items
        return [
            Sentence(s.words, tuple(types[i] for i in found.items), line=s.line)
            for s, found in self.kept
        ]

    def structures(self) -> list[Sentence]:
        """The sentences with their applications."""
        words = respelt(
            {word: None for sentence, _ in self.kept for word in sentence.words}, "[(),]"
        )
        if changed := [f"{old} as {new}" for old, new in words.items() if old != new]:
            self.notes.append(
                f"a structure's words have no bracket or comma; wrote {listed(changed, most=3)}"
            )
        if several := sum(found.ambiguous for _, found in self.kept):
            self.notes.append(f"chose one of several structures for {counted(several, 'sentence')}")
        return [
            Sentence(
                tuple(words[word] for word in s.words), None, found.structure or None, line=s.line
            )
            for s, found in self.kept
        ]

    def lexicon(self, given: Mapping[str, Sequence[Type]]) -> Lexicon:
        """The categories that the sentences use."""
        entries = (
            entry for s, found in self.kept for entry in zip(s.words, found.items, strict=True)
        )
        return Lexicon(entries, self._types(given))
