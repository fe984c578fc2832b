"""A bank: sentences whose words each have a category or a type, as a corpus or a lexicon."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from gramarye.base.errors import InputError, quoted
from gramarye.base.progress import track
from gramarye.exchange.banks.categories import bare, category
from gramarye.exchange.banks.following import followed
from gramarye.exchange.banks.phrase import RULES
from gramarye.exchange.banks.recategorisation import recategorised
from gramarye.exchange.banks.reduction import Placed, Reduction, Underivable, reduce_to
from gramarye.exchange.banks.search import derived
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
_CAUSES_SHOWN = 5


class Bank(ABC):
    """A file's sentences, sorted into those that have an AB derivation and those that have none.

    ``table`` is the user's table of types. What cannot be carried over is added to ``notes``.
    """

    def __init__(self, source: str, table: Mapping[str, Sequence[Type]], notes: list[str]) -> None:
        self.source, self.table, self.notes = source, table, notes
        self.total = 0
        self.kept: list[tuple[Sentence, Reduction]] = []
        #: The sentences with no derivation, each with the cause.
        self.failed: list[tuple[Sentence, str]] = []

    @abstractmethod
    def _candidates(self, word: LabelledWord) -> Sequence[Any]:
        """The categories or types that a word may use, the likeliest first."""

    @abstractmethod
    def _reduced(self, sentence: BankSentence, candidates: Sequence[Sequence[Any]]) -> Placed:
        """An AB derivation, or :class:`Underivable`. A word with no candidate is punctuation."""

    @abstractmethod
    def _types_of(self, items: Iterable[Any]) -> Mapping[Any, Type]:
        """The type of each such candidate."""

    @abstractmethod
    def lexicon(self) -> Lexicon:
        """A lexicon for the sentences."""

    def read(self, sentences: Iterable[BankSentence], lower: bool, keep: bool) -> None:
        """Reduce each sentence. With ``keep``, one that fails is also kept as it is."""
        punctuation = 0
        for given in track(sentences, "Converting"):
            candidates = [self._placed_candidates(word) for word in given.words]
            cause = None
            try:
                if not any(candidates):
                    raise Underivable("it has only punctuation")
                places, reduction = self._reduced(given, candidates)
            except Underivable as error:
                cause, places = str(error), _places(candidates)
                reduction = Reduction(tuple(candidates[at][0] for at in places))
            words = [given.words[at].word for at in places]
            sentence = Sentence(tuple(map(str.lower, words) if lower else words), line=given.line)
            self.total += 1
            punctuation += len(given.words) - len(words)
            if cause:
                self.failed.append((sentence, cause))
            if words and (keep or not cause):
                self.kept.append((sentence, reduction))
        self._note_losses(punctuation, keep)

    def recategorised(self) -> dict[str, int]:
        """How often each rule beyond application was used."""
        uses = Counter(rule for _, reduction in self.kept for rule in reduction.rules)
        return {rule: uses[rule] for rule in RULES if uses[rule]}

    def _placed_candidates(self, word: LabelledWord) -> Sequence[Any]:
        try:
            return self._candidates(word)
        except InputError as error:
            raise error.at(self.source, word.line) from None

    def _note_losses(self, punctuation: int, keep: bool) -> None:
        if not self.total:
            raise InputError("there are no sentences", source=self.source)
        if not self.kept:
            first, cause = self.failed[0]
            problem = f"no sentence has a derivation; in this one, {cause}"
            raise InputError(problem, source=self.source, line=first.line)
        if punctuation:
            marks = counted(punctuation, "punctuation mark")
            self.notes.append(f"left out {marks} with no category or type to apply")
        if uses := self.recategorised():
            changed = counted(sum(bool(found.rules) for _, found in self.kept), "sentence")
            rules = ", ".join(f"{rule} {count:,}" for rule, count in uses.items())
            self.notes.append(f"recategorised {changed} for application alone: {rules}")
        if self.failed:
            share = f"{len(self.failed):,} of {counted(self.total, 'sentence')}"
            self.notes.append(f"{'kept' if keep else 'left out'} {share} with no derivation")
            shown = self.failed[:_CAUSES_SHOWN]
            self.notes += [f"line {sentence.line}: {cause}" for sentence, cause in shown]
            if rest := [sentence.line for sentence, _ in self.failed[_CAUSES_SHOWN:]]:
                self.notes.append(f"also lines {listed(rest, most=5)}; the JSON has every cause")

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

    def __init__(self, source: str, table: Mapping[str, Sequence[Type]], notes: list[str]) -> None:
        super().__init__(source, table, notes)
        # In a bank of short sentences, most sequences of categories come more than once.
        self._derived = cache(derived)

    def _candidates(self, word: LabelledWord) -> Sequence[Category]:
        found = category(word.label)
        return [bare(found)] if found else []

    def _reduced(self, sentence: BankSentence, candidates: Sequence[Sequence[Any]]) -> Placed:
        if not sentence.derivation:
            return self._derived(tuple(word.label for word in sentence.words))
        try:
            return recategorised(followed(sentence.derivation, sentence.words))
        except InputError as error:
            raise error.at(self.source, sentence.line) from None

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
        """The categories that the sentences use, each with its number of uses as its weight."""
        entries: list[tuple[str, Category]] = []
        for sentence, reduction in self.kept:
            entries += zip(sentence.words, reduction.items, strict=True)
        return Lexicon(entries, self._basic_types(), weights=Counter(entries))


class TagBank(Bank):
    """A bank whose labels are part-of-speech tags. The table has the types of each tag."""

    def _candidates(self, word: LabelledWord) -> Sequence[Type]:
        tags = [tag for tag in (word.label, word.other_label) if tag]
        if not tags:
            raise InputError(f"{quoted(word.word)} has no tag")
        for tag in tags:
            if tag in self.table:
                return self.table[tag]
        names = listed(map(quoted, dict.fromkeys(tags)), "or")
        raise InputError(f"the tag {names} is not in the table of types")

    def _reduced(self, sentence: BankSentence, candidates: Sequence[Sequence[Any]]) -> Placed:
        if reduction := reduce_to(TRUTH, [own for own in candidates if own]):
            return Placed(_places(candidates), reduction)
        raise Underivable(f"its types do not reduce to {TRUTH}")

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


def _places(candidates: Sequence[Sequence[Any]]) -> tuple[int, ...]:
    return tuple(at for at, own in enumerate(candidates) if own)


def _type_name(basic: str) -> str:
    return "".join(filter(str.isalpha, basic.lower())) or "x"
