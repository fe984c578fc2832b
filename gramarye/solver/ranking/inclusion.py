"""The inclusion test between two languages, up to a length: without one it is undecidable.

Short sentences are listed and parsed. For longer ones Z3 looks for a string that one grammar
derives and the other does not (Axelsson, Heljanko and Lange 2008).
"""

from dataclasses import dataclass
from typing import Literal

from gramarye.base.budget import spend
from gramarye.base.deadline import time_limit
from gramarye.base.errors import require
from gramarye.base.progress import task
from gramarye.encodings.smtlib import asserted, at_most_one, declared, disjunction
from gramarye.grammar import chart
from gramarye.grammar.category import Basic, Category, S, aligned
from gramarye.grammar.classes import useful_functors
from gramarye.grammar.language import derivations_by_length, generate
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.sentence import check_length
from gramarye.solver.z3_session import Session

#: The length up to which languages are compared, unless another is given.
LENGTH = 8
#: Up to so many derivations, the chart lists one language's sentences for the other to parse.
_LISTED = 3000

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the first language stands to the second, with a shortest sentence that only each has."""

    relation: Literal["equal", "subset", "superset", "incomparable"]
    max_length: int
    only_first: str | None
    only_second: str | None


def compare(
    first: LexiconLike,
    second: LexiconLike,
    *,
    max_length: int = LENGTH,
    timeout: float | None = None,
) -> Comparison:
    r"""Compare the sentences of up to ``max_length`` words of two lexicons.

    >>> compare({"a": "S"}, {"a": "S", "b": r"S\S"})
    Comparison(relation='subset', max_length=8, only_first=None, only_second='a b')
    """
    with time_limit(timeout), task("Comparing"):
        one, other = Lexicon.of(first), Lexicon.of(second)
        a, b = (difference(*pair, max_length) for pair in ((one, other), (other, one)))
    texts = [" ".join(words) if words else None for words in (a, b)]
    if a:
        return Comparison("incomparable" if b else "superset", max_length, *texts)
    return Comparison("subset" if b else "equal", max_length, *texts)


def difference(one: Lexicon, other: Lexicon, max_length: int) -> Words | None:
    """A shortest sentence that one lexicon derives and the other does not."""
    require("max_length", max_length, 1)
    check_length(max_length)
    spend(50 + 5 * len(one))
    one, other = _representatives(one, other)
    if _maps_into(one, other):
        return None
    totals = derivations_by_length(one, max_length)
    listed = max(length for length in range(max_length + 1) if sum(totals[: length + 1]) <= _LISTED)
    for sentence in generate(one, max_length=listed) if listed else ():
        if not other.accepts(sentence):
            return sentence.words
    lengths = (length for length in range(listed + 1, max_length + 1) if totals[length])
    return next(filter(None, (_solved(one, other, length) for length in lengths)), None)


def _representatives(one: Lexicon, other: Lexicon) -> tuple[Lexicon, Lexicon]:
    """Both lexicons with one word for all that neither tells apart."""
    useful = useful_functors(one)
    kinds: dict[tuple[tuple[Category, ...], ...], str] = {}
    for word in one.words:
        if own := tuple(category for category in one[word] if category in useful):
            kinds.setdefault((own, other.get(word)), word)
    first, second = (Lexicon((w, c) for kind, w in kinds.items() for c in kind[n]) for n in (0, 1))
    return first, second


def _maps_into(one: Lexicon, other: Lexicon) -> bool:
    """Whether a substitution plainly takes each entry to one of the other's, at any length."""
    images: dict[Category, Category] = {S: S}
    pairs: list[tuple[Category, Category]] = []
    for word in one.words:
        if len(one[word]) > len(other.get(word)):
            return False
        pairs += zip(one[word], other[word], strict=False)
    return all(isinstance(a, Basic) and images.setdefault(a, b) is b for a, b in aligned(pairs))


def _solved(one: Lexicon, other: Lexicon, length: int) -> Words | None:
    """Z3 chooses the words, with a Boolean for each item of each lexicon's chart."""
    picks = [{word: f"w{at}.{n}" for n, word in enumerate(one.words)} for at in range(length)]
    script = declared(name for pick in picks for name in pick.values())
    script += asserted(at_most_one(list(pick.values())) for pick in picks)
    (mine, derived), (theirs, refuted) = _chart(one, "a", picks), _chart(other, "b", picks)
    session = Session(
        "QF_FD", script=script + mine + theirs + asserted([derived, f"(not {refuted})"])
    )
    if not session.check():
        return None
    model = session.model()
    return tuple(next(w for w, name in pick.items() if model.get(name) == "true") for pick in picks)


def _chart(lexicon: Lexicon, prefix: str, picks: list[dict[str, str]]) -> tuple[str, str]:
    """Definitions of the items that can lead to ``S`` over the whole string, and its name."""
    words: dict[Category, list[str]] = {}
    for word, category in lexicon:
        words.setdefault(category, []).append(word)
    cells = [{}, {category: chart.Packed(category, [], 1) for category in words}]
    packing = chart.packing()
    while len(cells) <= len(picks):
        chart.extend_lengths(cells, packing)
    if S not in cells[len(picks)]:
        return "", "false"
    lengths = {node: length for length, cell in enumerate(cells) for node in cell.values()}
    names: dict[tuple[chart.Packed, int], str] = {}
    agenda: list[tuple[chart.Packed, int]] = []

    def name(node: chart.Packed, start: int) -> str:
        if (node, start) not in names:
            names[node, start] = f"{prefix}{len(names)}"
            agenda.append((node, start))
        return names[node, start]

    root, formulas = name(cells[len(picks)][S], 0), []
    for node, start in agenda:
        spend(5 * len(node.steps))
        ways = [f"(and {name(a, start)} {name(b, start + lengths[a])})" for _, a, b in node.steps]
        ways = ways or [picks[start][word] for word in words[node.item]]
        formulas.append(f"(= {names[node, start]} {disjunction(ways)})")
    return declared(names.values()) + asserted(formulas), root
