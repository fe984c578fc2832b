"""Rivals: hypotheses that all fit a corpus, and the sentences that would tell them apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gramarye.base.progress import track
from gramarye.grammar.category import Basic, Functor, S, aligned, subcategories
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import table
from gramarye.solver.hypothesis import Hypothesis
from gramarye.solver.ranking.inclusion import difference

_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Decision:
    """What tells two rivals apart.

    ``sentence`` is derived by the rival ``derived_by``, 1 or 2, and not by the other. It is None
    where they have the same sentences up to ``max_length``. ``differences`` has each word whose
    categories differ, with those of each rival.
    """

    sentence: Sentence | None
    derived_by: int | None
    max_length: int
    differences: tuple[tuple[str, str, str], ...]

    def __str__(self) -> str:
        rows = table([("word", "rival 1", "rival 2"), *self.differences[:_SHOWN]])
        if len(self.differences) > _SHOWN:
            rows.append(f"and {len(self.differences) - _SHOWN:,} more words")
        verdict = f"They derive the same sentences up to {self.max_length} words."
        if self.sentence:
            verdict = (
                f"Only rival {self.derived_by} derives this, so it would decide: {self.sentence}"
            )
        return "\n".join([*(f"  {row}" for row in rows), verdict])


def decide(
    one: Hypothesis, other: Hypothesis, corpus: Sequence[Sentence], max_length: int
) -> Decision:
    """Look for a deciding sentence, and first among the words near those that differ."""
    a, b = one.language, other.language
    pairs = _differing(a, b)
    rows = tuple((w, ", ".join(map(str, a[w])), ", ".join(map(str, b[w]))) for w in pairs)
    near = set(pairs[:_SHOWN])
    contexts = [words for s in corpus if not near.isdisjoint(words := s.labels)]
    near.update(*contexts[:_SHOWN])
    found = None
    for some in _widening(near, pairs[:_SHOWN], (a, b)):
        first, second = _among(a, some), _among(b, some)
        length = max_length
        for rival, pair in (1, (first, second)), (2, (second, first)):
            if length and (sentence := difference(*pair, length)):
                found = Decision(one.sentence(sentence), rival, max_length, rows)
                length = len(sentence) - 1
        if found:
            return found
    return Decision(None, None, max_length, rows)


def _widening(
    near: set[str], differing: list[str], rivals: tuple[Lexicon, Lexicon]
) -> Iterator[set[str]]:
    """Ever more words: the near ones, then some that take what only one rival gives, then all."""
    a, b = rivals
    yield near
    mine, theirs = ({*subcategories([c for w in differing for c in each[w]])} for each in rivals)
    takers = {
        category: word
        for lexicon in rivals
        for word, category in lexicon
        if isinstance(category, Functor)
        and (category.argument in mine) != (category.argument in theirs)
    }
    wider = near.union(list(takers.values())[:_SHOWN])
    if len(near) < len(wider) < len(a.words):
        yield wider
    if len(near) < len(a.words):
        yield {*a.words, *b.words}


def _differing(a: Lexicon, b: Lexicon) -> list[str]:
    """The words whose categories differ, beyond the names of their free basic categories."""
    names: dict[object, object] = {S: S}
    back: dict[object, object] = {S: S}

    def alike(word: str) -> bool:
        return len(a[word]) == len(b[word]) and all(
            isinstance(mine, Basic)
            and isinstance(theirs, Basic)
            and names.setdefault(mine, theirs) is theirs
            and back.setdefault(theirs, mine) is mine
            for mine, theirs in aligned(zip(a[word], b[word], strict=True))
        )

    return [word for word in a.words if not alike(word)] or [w for w in a.words if a[w] != b[w]]


def _among(lexicon: Lexicon, words: set[str]) -> Lexicon:
    return Lexicon(entry for entry in lexicon if entry.word in words)


def included(one: Hypothesis, other: Hypothesis, max_length: int) -> bool:
    """Whether the second derives every sentence of the first, up to a length."""
    return difference(one.language, other.language, max_length) is None


def same_language(one: Hypothesis, other: Hypothesis, max_length: int) -> bool:
    """Whether two hypotheses derive the same sentences, up to a length."""
    return included(one, other, max_length) and included(other, one, max_length)


def grouped(
    hypotheses: Iterable[Hypothesis], max_length: int, minimal: bool
) -> list[list[Hypothesis]]:
    """Hypotheses by language; with ``minimal``, only languages that include no other of these."""
    groups: list[list[Hypothesis]] = []
    for hypothesis in track(hypotheses, "Grouping by language"):
        group = next((g for g in groups if same_language(g[0], hypothesis, max_length)), None)
        if group is None:
            groups.append(group := [])
        group.append(hypothesis)
    return [
        group
        for group in groups
        if not (
            minimal and any(g is not group and included(g[0], group[0], max_length) for g in groups)
        )
    ]
