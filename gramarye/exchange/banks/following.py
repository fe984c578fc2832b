"""Following a bank's own derivation: naming the rule at each of its nodes.

A node that fits none of CCG's rules is kept too, as one part taking the other, so every derivation
converts with its tree unchanged.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gramarye.exchange.banks import phrase
from gramarye.exchange.banks.categories import CONJUNCTION, NOUN, NOUN_PHRASE, bare, category
from gramarye.exchange.banks.combinators import binary_steps
from gramarye.exchange.banks.phrase import Phrase
from gramarye.exchange.banks.sentence import LabelledWord, Node
from gramarye.grammar.category import Category, Functor, S, Under

#: CCGbank writes a conjunction with its right conjunct as ``X[conj]``.
_CONJUNCT = "[conj]"


class _Part(NamedTuple):
    """A node's phrase. A ``mark`` is punctuation, which is kept only where it does some work."""

    phrase: Phrase
    mark: bool = False


def followed(derivation: Sequence[Node], words: Sequence[LabelledWord]) -> Phrase:
    """The derivation as phrases, with ``S`` at the root."""
    stack: list[_Part] = []
    places = iter(range(len(words)))
    for label, children in derivation:
        given = _category(label)
        if children == 0:
            stack.append(_Part(Phrase(given or CONJUNCTION, place=next(places)), given is None))
        elif children == 1:
            if given and not stack[-1].mark:
                stack.append(_Part(_changed(stack.pop().phrase, given)))
        else:
            right, left = stack.pop(), stack.pop()
            stack.append(_joined(left, right, given, words))
    root = stack[0].phrase
    return root if bare(root.category) is S else Phrase(S, phrase.OTHER_ROOT, (root,))


def _category(label: str) -> Category | None:
    found = category(label.removesuffix(_CONJUNCT))
    return Under(found, found) if found and label.endswith(_CONJUNCT) else found


def _changed(old: Phrase, new: Category) -> Phrase:
    """The phrase under a unary node, which may change no more than a feature."""
    before, after = bare(old.category), bare(new)
    if before is after:
        return old
    rule = phrase.TYPE_CHANGING
    if (before, after) == (NOUN, NOUN_PHRASE):
        rule = phrase.BARE_NOUN
    elif (
        isinstance(after, Functor)
        and isinstance(taken := after.argument, Functor)
        and (taken.argument, taken.result) == (before, after.result)
        and taken.slash != after.slash
    ):
        rule = phrase.TYPE_RAISING
    return Phrase(new, rule, (old,))


def _joined(
    left: _Part, right: _Part, given: Category | None, words: Sequence[LabelledWord]
) -> _Part:
    if given is None or (left.mark and right.mark):
        given = given or (right if left.mark else left).phrase.category
        if left.mark and right.mark:
            return left
    parts, goal = (left.phrase, right.phrase), bare(given)
    for own, other in (left, right), (right, left):
        if not own.mark and bare(own.phrase.category) is goal and _is_absorbed(other, words):
            return own
    first, second = (part.category for part in parts)
    if first is CONJUNCTION and isinstance(goal, Under) and goal.argument is goal.result:
        return _Part(Phrase(given, phrase.COORDINATION, parts))
    steps = () if left.mark or right.mark else binary_steps(first, second)
    for step in steps:
        if bare(step.category) is goal:
            return _Part(_by_rule(given, step.rule, parts, step.functor))
    if steps and steps[0].rule == phrase.APPLICATION:
        # Some banks join two phrases and change the result in one step.
        applied = Phrase(steps[0].category, parts=parts, functor=steps[0].functor)
        return _Part(_changed(applied, given))
    right_takes = right.mark or (bare(first) is goal and bare(second) is not goal)
    return _Part(Phrase(given, phrase.OTHER_RULE, parts, functor=int(right_takes)))


def _is_absorbed(part: _Part, words: Sequence[LabelledWord]) -> bool:
    """Whether it is punctuation, for which each bank has basic categories of its own."""
    word = part.phrase
    if word.parts or isinstance(word.category, Functor):
        return False
    return part.mark or not any(map(str.isalnum, words[word.place].word))


def _by_rule(given: Category, rule: str, parts: tuple[Phrase, Phrase], functor: int) -> Phrase:
    """A phrase that is raised only to compose is taken as the search takes it, in one step."""
    raised = parts[functor]
    if raised.rule == phrase.TYPE_RAISING and len(raised.parts) == 1 and rule != phrase.APPLICATION:
        lowered = (raised.parts[0], parts[1]) if functor == 0 else (parts[0], raised.parts[0])
        for step in binary_steps(lowered[0].category, lowered[1].category):
            if step.rule == phrase.TYPE_RAISING and bare(step.category) is bare(given):
                return Phrase(given, step.rule, lowered, step.functor)
    return Phrase(given, rule, parts, functor)
