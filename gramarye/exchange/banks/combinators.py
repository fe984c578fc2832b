r"""CCG's rules beyond application (Steedman 2000, "The Syntactic Process"), each with a cost.

The unary rules are those of CCGbank (Hockenmaier and Steedman 2007), with their mirror images for
languages whose modifiers come first. A cost says how far a rule takes a phrase from what the bank
wrote, so the cheapest derivation is the one that needs the fewest and the plainest new entries.

Categories match without their features. Features that clash only add to the cost, since banks are
not consistent in them.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gramarye.exchange.banks import phrase
from gramarye.exchange.banks.categories import NOUN, NOUN_PHRASE, bare, form, is_modifier
from gramarye.grammar.category import Category, Functor, S, functor

#: Cheapest first. A name is a phrase by itself, so two names are joined as two phrases.
BARE_WORD_COST = 1
CONJUNCTION_COST = 1
BARE_PHRASE_COST = 3
_CLASH_COST = 4
_COMPOSITION_COST = 6
_CROSSING_COST = 1
_RAISING_COST = 8
#: A comma that stands for a conjunction.
COMMA_COST = 10
#: Banks that are projected from another language keep the direction that a modifier had there.
_TURNING_COST = 12
#: Two modifiers apply one after the other if they can, so that neither modifies the other.
_STACKING_COST = 2
#: A subject is raised before its verb is changed, as then all verbs share the new category.
_NEW_FRAME_COST = 1
#: Of equal chains of composition, the one in normal form (Eisner 1996) changes each word least.
CHAINING_COST = 1
#: For each argument beyond the first that composition or type-raising passes over.
_DEGREE_COST = 2
_HIGHEST_DEGREE = 2

#: What a phrase may turn into, in Lambek order, and the cost.
_TYPE_CHANGES = {
    # Reduced relative clauses, and then clauses of purpose and of circumstance.
    r"NP\S": {r"N\N": 10, r"NP\NP": 11, "N/N": 14, r"(NP\S)\(NP\S)": 12, "S/S": 13, "NP": 16},
    # Relative clauses with no pronoun.
    "S/NP": {r"N\N": 10, r"NP\NP": 11},
    # Modifiers of nouns that are moved to the end of the clause.
    r"NP\NP": {r"S\S": 13},
    r"N\N": {r"S\S": 13},
    # Relational nouns with no argument.
    "N/PP": {"N": 9, "NP": 10},
    # Clauses side by side, with no conjunction.
    "S": {"S/S": 24},
}
#: A finite verb phrase modifies nothing in most languages, so it is the last choice.
_FINITE, _FINITE_COST = "DCL", 12
#: What may be a whole utterance: an order or a clause with no subject, and then fragments.
_ROOTS = {r"NP\S": 9, "NP": 15, "S/NP": 18, "PP": 18, r"(NP\S)/NP": 22}


class Step(NamedTuple):
    """What a rule gives. ``functor`` is as in :class:`~gramarye.exchange.banks.phrase.Phrase`."""

    category: Category
    rule: str
    cost: int
    functor: int = 0


@lru_cache(maxsize=500_000)
def binary_steps(left: Category, right: Category) -> tuple[Step, ...]:
    r"""All that two adjacent phrases give, cheapest first.

    >>> step = binary_steps(Category.parse("S/NP"), Category.parse("NP/N"))[0]
    >>> print(step.category, step.rule)
    S/N composition
    """
    steps = [*_steps(left, right, "/", 0), *_steps(right, left, "\\", 1)]
    return tuple(sorted(steps, key=lambda step: step.cost))


def _steps(taker: Category, other: Category, slash: str, side: int) -> Iterator[Step]:
    """The steps in which ``taker`` finds its argument in ``other``, on the side of ``slash``."""
    # Application, and composition: the argument is what the other gives after some of its own.
    for passed, inner in _peeled(other):
        if applied := _applied(taker, inner, slash):
            result, cost = applied
            rule = phrase.APPLICATION
            if passed:
                crossed = passed[-1].slash != slash
                rule = phrase.CROSSED_COMPOSITION if crossed else phrase.COMPOSITION
                cost += _COMPOSITION_COST + _CROSSING_COST * crossed + _degree_cost(passed)
                cost += _STACKING_COST * (is_modifier(taker) and bare(taker) is bare(other))
            yield Step(_wrapped(result, passed), rule, cost, side)
    # Type-raising and then composition: the other is an argument that the taker would take later.
    for passed, inner in _peeled(taker):
        if passed and (applied := _applied(inner, other, slash)):
            result, cost = applied
            cost += _RAISING_COST + _degree_cost(passed)
            # A verb that took its subject before its object would have its usual type with the
            # arguments crossed. There the subject changes; elsewhere the verb does.
            crosses = bare(passed[0].argument) is bare(other)
            changing = 1 - side if crosses else side
            cost += 0 if crosses else _NEW_FRAME_COST
            yield Step(_wrapped(result, passed), phrase.TYPE_RAISING, cost, changing)


def _applied(taker: Category, argument: Category, slash: str) -> tuple[Category, int] | None:
    if not isinstance(taker, Functor) or taker.slash != slash:
        return None
    if bare(taker.argument) is not bare(argument):
        return None
    wanted, given = form(taker.argument), form(argument)
    cost = _CLASH_COST if wanted and given and wanted != given else 0
    return (argument if is_modifier(taker) else taker.result), cost


def _peeled(category: Category) -> Iterator[tuple[tuple[Functor, ...], Category]]:
    """A category and what it gives by application, each after the functors on the way to it."""
    passed: tuple[Functor, ...] = ()
    yield passed, category
    while isinstance(category, Functor) and len(passed) < _HIGHEST_DEGREE:
        passed, category = (*passed, category), category.result
        yield passed, category


def _wrapped(result: Category, passed: tuple[Functor, ...]) -> Category:
    for outer in reversed(passed):
        result = functor(outer.slash, outer.argument, result)
    return result


def _degree_cost(passed: tuple[Functor, ...]) -> int:
    return _DEGREE_COST * (len(passed) - 1)


def unary_steps(category: Category, one_word: bool) -> Iterator[Step]:
    """All that one phrase may turn into."""
    if category is NOUN:
        yield Step(NOUN_PHRASE, phrase.BARE_NOUN, BARE_WORD_COST if one_word else BARE_PHRASE_COST)
    if isinstance(category, Functor) and is_modifier(category):
        turned = functor("/" if category.takes_left else "\\", category.argument, category.result)
        yield Step(turned, phrase.TURNED_MODIFIER, _TURNING_COST)
    finite = form(category) == _FINITE and bare(category).takes_left is not None
    for result, cost in _TYPE_CHANGES.get(str(bare(category)), {}).items():
        yield Step(_parsed(result), phrase.TYPE_CHANGING, cost + _FINITE_COST * finite)


def root_steps(category: Category) -> Iterator[Step]:
    """How a phrase that has all the words may be a sentence although it is no ``S``."""
    if cost := _ROOTS.get(str(bare(category))):
        yield Step(S, phrase.OTHER_ROOT, cost)


_parsed = lru_cache(Category.parse)
