"""A bank: sentences whose words each have a category or a type, as a corpus or a lexicon."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from gramarye.base.errors import InputError, quoted
from gramarye.base.progress import track
from gramarye.exchange.banks.categories import category
from gramarye.exchange.banks.reduction import Reduction, reduce_to
from gramarye.exchange.banks.sentence import BankSentence, LabelledWord
from gramarye.exchange.names import distinct_names, percent_encoded
from gramarye.grammar.category import Basic, Category, S, subcategories
from gramarye.grammar.corpus import Corpus, Kind
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.types import TRUTH, BasicType, Type, homomorphism
from gramarye.render.text import counted, listed
from gramarye.solver.learn import learn

#: Any other basic category has a type of its own. Were N ``<e,t>``, a noun would pass for a verb.
DEFAULT_TYPES = {"NP": Type.parse("e")}
_NOUN, _NOUN_PHRASE = Basic("N"), Basic("NP")


class Bank(ABC):
    """A file's sentences, sorted into those that reduce by application and those that do not.

    ``table`` is the user's table of types. What cannot be carried over is added to ``notes``.
    """

    #: What a sentence must reduce to.
    goal: ClassVar[Category | Type]

    def __init__(self, source: str, table: Mapping[str, Sequence[Type]], notes: list[str]) -> None:
        self.source, self.table, self.notes = source, table, notes
        self.total = 0
        self.kept: list[tuple[Sentence, Reduction]] = []
        self.failed: list[Sentence] = []

    @abstractmethod
    def _candidates(self, word: LabelledWord) -> Sequence[Any]:
        """The categories or types that a word may use, the likeliest first."""

    @abstractmethod
    def _types_of(self, items: Iterable[Any]) -> Mapping[Any, Type]:
        """The type of each such candidate."""

    @abstractmethod
    def lexicon(self) -> Lexicon:
        """A lexicon for the sentences."""

    def read(self, sentences: Iterable[BankSentence], lower: bool, keep: bool) -> None:
        """Reduce each sentence. With ``keep``, one that fails is also kept as it is."""
        punctuation = 0
        for line, labelled, derivation in track(sentences, "Converting"):
            candidates = [self._placed_candidates(word) for word in labelled]
            words = [each.word for each, own in zip(labelled, candidates, strict=True) if own]
            punctuation += len(labelled) - len(words)
            sentence = Sentence(tuple(map(str.lower, words) if lower else words), line=line)
            self.total += 1
            if reduction := reduce_to(self.goal, candidates, derivation):
                self.kept.append((sentence, reduction))
                continue
            self.failed.append(sentence)
            if keep and words:
                self.kept.append((sentence, Reduction(tuple(own[0] for own in candidates if own))))
        self._note_losses(punctuation, keep)

    def _placed_candidates(self, word: LabelledWord) -> Sequence[Any]:
        try:
            return self._candidates(word)
        except InputError as error:
            raise error.at(self.source, word.line) from None

    def _note_losses(self, punctuation: int, keep: bool) -> None:
        problem = f"do not reduce to {self.goal} by application alone"
        if not self.kept:
            cause = f"its sentences all {problem}" if self.total else "there are no sentences"
            raise InputError(cause, source=self.source)
        if punctuation:
            marks = counted(punctuation, "punctuation mark")
            self.notes.append(f"left out {marks} with no category or type to apply")
        if self.failed:
            share = f"{len(self.failed):,} of {counted(self.total, 'sentence')}"
            fate = "kept" if keep else "left out"
            lines = listed((sentence.line for sentence in self.failed), most=5)
            self.notes.append(f"{share} {problem}, and are {fate}: lines {lines}")

    def sentences(self, kind: Kind) -> list[Sentence]:
        """The sentences that are kept: plain, with their types, or with their structures."""
        if kind == "typed":
            return self._typed()
        if kind == "structures":
            return self._structures()
        return [sentence for sentence, _ in self.kept]

    def _items(self) -> list[Any]:
        """The categories or types in use, each once."""
        return list(dict.fromkeys(item for _, found in self.kept for item in found.items))

    def _typed(self) -> list[Sentence]:
        types = self._types_of(self._items())
        return [
            replace(sentence, types=tuple(types[item] for item in reduction.items))
            for sentence, reduction in self.kept
        ]

    def _structures(self) -> list[Sentence]:
        words = dict.fromkeys(word for sentence, _ in self.kept for word in sentence.words)
        spelling = percent_encoded(words, "[(),]")
        if changed := [f"{old} as {new}" for old, new in spelling.items() if old != new]:
            self.notes.append(
                f"a structure's words have no bracket or comma; wrote {listed(changed, most=3)}"
            )
        if several := sum(reduction.ambiguous for _, reduction in self.kept):
            self.notes.append(f"chose one of several structures for {counted(several, 'sentence')}")
        return [
            replace(
                sentence,
                words=tuple(spelling[word] for word in sentence.words),
                structure=reduction.structure or None,
            )
            for sentence, reduction in self.kept
        ]


class CategoryBank(Bank):
    """A bank whose labels are categories. The table has the types of basic categories."""

    goal = S

    def _candidates(self, word: LabelledWord) -> Sequence[Category]:
        found = category(word.label)
        if found is _NOUN:
            # Banks make a phrase of a bare noun by a unary rule; here that is another entry.
            return [_NOUN, _NOUN_PHRASE]
        return [found] if found else []

    def _types_of(self, items: Iterable[Category]) -> Mapping[Category, Type]:
        return homomorphism(items, self._basic_types())

    def _basic_types(self) -> dict[str, Type]:
        given = {name.upper(): types[0] for name, types in self.table.items() if types}
        known = DEFAULT_TYPES | given
        parts = subcategories(self._items())
        basics = [part.name for part in parts if isinstance(part, Basic) and part is not S]
        fresh = distinct_names([name for name in basics if name not in known], _type_name, "et")
        if fresh and self.table:
            names = listed(fresh, most=5)
            self.notes.append(f"the table lacks {names}; gave each a basic type of its own")
        return {name: known.get(name) or BasicType(fresh[name]) for name in basics}

    def lexicon(self) -> Lexicon:
        """The categories that the sentences use."""
        entries: list[tuple[str, Category]] = []
        for sentence, reduction in self.kept:
            entries += zip(sentence.words, reduction.items, strict=True)
        return Lexicon(entries, self._basic_types())


class TagBank(Bank):
    """A bank whose labels are part-of-speech tags. The table has the types of each tag."""

    goal = TRUTH

    def _candidates(self, word: LabelledWord) -> Sequence[Type]:
        tags = [tag for tag in (word.label, word.other_label) if tag]
        if not tags:
            raise InputError(f"{quoted(word.word)} has no tag")
        for tag in tags:
            if tag in self.table:
                return self.table[tag]
        names = listed(map(quoted, dict.fromkeys(tags)), "or")
        raise InputError(f"the tag {names} is not in the table of types")

    def _types_of(self, items: Iterable[Type]) -> Mapping[Type, Type]:
        return {item: item for item in items}

    def lexicon(self) -> Lexicon:
        """A learned lexicon, since types do not tell the direction of a slash."""
        corpus = Corpus(tuple(dict.fromkeys(self._typed())), "typed", self.source)
        space = learn(corpus, repair=True)
        if space.dropped:
            lines = listed(space.dropped, most=5)
            self.notes.append(f"no one lexicon fits all the types; left out lines {lines}")
        return space.hypothesis().lexicon


def _type_name(basic: str) -> str:
    return "".join(filter(str.isalpha, basic.lower())) or "x"
