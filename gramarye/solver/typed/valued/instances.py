"""Comparing hypotheses in which a token has a set of categories.

H is an instance of G if one substitution maps each set of G onto that of H. Two hypotheses are
*variants*, and count as one, if each is an instance of the other.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from gramarye.base.budget import spend
from gramarye.encodings.typed.equations import Values
from gramarye.encodings.typed.problem import Categories
from gramarye.grammar.sentence import Token
from gramarye.solver.engine import check_held


def subsumes(general: Categories, instance: Categories) -> bool:
    """Whether the second hypothesis is an instance of the first, by backtracking."""
    spend(len(general))
    if any(len(general[token]) < len(instance[token]) for token in general):
        return False
    # Tokens with few categories come first, since they bind variables without a choice.
    tokens = sorted(general, key=lambda token: len(instance[token]))
    goals = [(token, number) for token in tokens for number in range(len(general[token]))]
    bound: dict[int, int] = {}
    taken: dict[Token, list[Values]] = {token: [] for token in tokens}

    def images(token: Token, number: int) -> Iterator[None]:
        """Map a category to each possible image in turn."""
        pattern, left = general[token][number], len(general[token]) - number - 1
        for image in instance[token]:
            spend(2)
            new = {x: v for x, v in zip(pattern, image, strict=True) if x >= 0 and x not in bound}
            bound.update(new)
            taken[token].append(image)
            can_cover = len(set(taken[token])) + left >= len(instance[token])
            if can_cover and tuple([bound.get(x, x) for x in pattern]) == image:
                yield None
            taken[token].pop()
            for variable in new:
                del bound[variable]

    stack = [images(*goals[0])] if goals else []
    while stack:
        if next(stack[-1], "exhausted"):
            stack.pop()
        elif len(stack) == len(goals):
            return True
        else:
            stack.append(images(*goals[len(stack)]))
    return not goals


def _fingerprint(categories: Categories) -> int:
    """A number that variants share: each variable is known by the places where it stands."""
    places: Counter[int] = Counter()
    for number, some in enumerate(categories.values()):
        for category in some:
            for at, term in enumerate(category):
                if term >= 0:
                    places[term] += hash((number, at)) ** 2
    shapes = (
        tuple(sorted(tuple([places.get(term, term) for term in category]) for category in some))
        for some in categories.values()
    )
    return hash(tuple(shapes))


def distinct(hypotheses: Iterable[Categories]) -> Iterator[Categories]:
    """The first of each set of variants. Only its differences from the very first are held."""
    seen: dict[int, list[Categories]] = {}
    first: Categories = {}
    held = 0
    for hypothesis in hypotheses:
        spend(3 * len(hypothesis))
        first = first or hypothesis
        alike = seen.setdefault(_fingerprint(hypothesis), [])
        others = (first | differences for differences in alike)
        if not any(subsumes(hypothesis, each) and subsumes(each, hypothesis) for each in others):
            alike.append({t: some for t, some in hypothesis.items() if some != first[t]})
            check_held(held := held + 1 + len(alike[-1]) // 10, "the list")
            yield hypothesis
