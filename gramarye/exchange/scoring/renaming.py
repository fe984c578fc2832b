"""The renaming of basic categories under which two lexicons share the most entries.

A renaming is one to one, and leaves ``S`` alone. An entry equals a gold one of the same word and
shape if the renaming has certain pairs of names, here called a demand. Meeting the most demands is
a quadratic assignment problem, which is solved by branch and bound (Land and Doig 1960).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gramarye.base.budget import MILLION, spend, within_budget
from gramarye.grammar.category import Basic, Category, S, aligned
from gramarye.grammar.lexicon import Lexicon

RENAMING_STEPS = 10 * MILLION

#: A basic category of the lexicon and one of the gold, by name.
_Pair = tuple[str, str]
#: Sets of pairs, each with the number of entries that it makes equal.
_Demands = Mapping[tuple[_Pair, ...], int]


class Renaming(NamedTuple):
    """The gold's name for those basic categories that have one, and whether none is better."""

    names: dict[str, str]
    optimal: bool


class _Branch(NamedTuple):
    """Some chosen pairs, the entries that they make equal, and the demands that are still open."""

    chosen: tuple[_Pair, ...]
    equal: int
    demands: _Demands


def best_renaming(lexicon: Lexicon, gold: Lexicon) -> Renaming:
    r"""The best renaming. Names that no entry decides are paired if they differ in case at most.

    >>> best_renaming(Lexicon.of({"runs": r"x1\S"}), Lexicon.of({"runs": r"NP\S"})).names
    {'x1': 'NP'}
    """
    found: list[_Branch] = []

    def search() -> bool:
        for branch in _better_and_better(_demands(lexicon, gold)):
            found.append(branch)
        return True

    optimal = bool(within_budget(RENAMING_STEPS, search))
    names = dict(found[-1].chosen if found else ())
    free = {name.casefold(): name for name in basics(gold) if name not in names.values()}
    for name in basics(lexicon):
        if name not in names and name.casefold() in free:
            names[name] = free.pop(name.casefold())
    return Renaming(names, optimal)


def basics(lexicon: Lexicon) -> list[str]:
    """The names of its basic categories other than ``S``."""
    parts = lexicon.subcategories()
    return [part.name for part in parts if isinstance(part, Basic) and part is not S]


def _demands(lexicon: Lexicon, gold: Lexicon) -> _Demands:
    rivals = Counter((own, other) for word, own in lexicon for other in gold.get(word))
    demands: Counter[tuple[_Pair, ...]] = Counter()
    for (own, other), entries in rivals.items():
        if pairs := _demand(own, other):
            demands[pairs] += entries
    return demands


def _demand(own: Category, other: Category) -> tuple[_Pair, ...] | None:
    """The pairs that make two categories equal, if any do."""
    pairs = []
    for one, two in aligned([(own, other)]):
        if not isinstance(one, Basic) or not isinstance(two, Basic) or (one is S) != (two is S):
            return None
        if one is not S:
            pairs.append((one.name, two.name))
    one_to_one = len(dict(pairs)) == len({name for _, name in pairs}) == len(pairs)
    return tuple(sorted(pairs)) if one_to_one else None


def _better_and_better(demands: _Demands) -> Iterator[_Branch]:
    """Depth first: the most promising pair is taken, and then it is ruled out."""
    most, waiting = 0, [_Branch((), 0, demands)]
    while waiting:
        branch = waiting.pop()
        if branch.equal > most:
            most = branch.equal
            yield branch
        spend(1 + 5 * len(branch.demands))
        worth = _worth(branch.demands)
        # The worths are fractions, and only a whole entry more is a gain.
        if branch.equal + _bound(worth) > most + 0.999:
            pair = max(worth, key=lambda p: (worth[p], p[0].casefold() == p[1].casefold()))
            without = {pairs: n for pairs, n in branch.demands.items() if pair not in pairs}
            waiting += branch._replace(demands=without), _taking(pair, branch)


def _worth(demands: _Demands) -> dict[_Pair, float]:
    """Each demand's entries, shared out among its pairs."""
    worth: defaultdict[_Pair, float] = defaultdict(float)
    for pairs, entries in demands.items():
        for pair in pairs:
            worth[pair] += entries / len(pairs)
    return worth


def _bound(worth: Mapping[_Pair, float]) -> float:
    """No renaming gains more than the best pair of each name, on either side."""
    totals = []
    for side in 0, 1:
        best: defaultdict[str, float] = defaultdict(float)
        for pair, value in worth.items():
            best[pair[side]] = max(best[pair[side]], value)
        totals.append(sum(best.values()))
    return min(totals)


def _taking(pair: _Pair, branch: _Branch) -> _Branch:
    demands: Counter[tuple[_Pair, ...]] = Counter()
    for pairs, entries in branch.demands.items():
        rest = tuple(other for other in pairs if other != pair)
        if all(own != pair[0] and gold != pair[1] for own, gold in rest):
            demands[rest] += entries
    met = demands.pop((), 0)
    return _Branch((*branch.chosen, pair), branch.equal + met, demands)
