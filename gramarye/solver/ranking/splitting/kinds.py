"""The three kinds of ``<e,t>``, and how likely each is in a category before any word is seen."""

from enum import IntEnum
from functools import lru_cache
from heapq import nlargest

from gramarye.grammar.types import TRUTH, BasicType, Function, Type

ENTITY = BasicType("e")
PROPERTY = Function(ENTITY, TRUTH)
#: The type of adjectives, adverbs and auxiliaries, and of nouns and verbs with a complement.
OPERATOR = Function(PROPERTY, PROPERTY)


class Kind(IntEnum):
    """What a phrase of type ``<e,t>`` is. Only a verb phrase is a functor."""

    VERB = 0
    NOUN = 1
    PP = 2


#: A kind for each ``<e,t>`` in a type, from left to right.
Kinds = tuple[Kind, ...]
Chances = dict[Kinds, float]

_V, _N, _P = Kind
#: Few words give a prepositional phrase, and many take one.
_GIVEN: Chances = {(_V,): 0.5, (_N,): 0.5, (_P,): 0.002}
_TAKEN: Chances = {(_V,): 0.5, (_N,): 1 / 6, (_P,): 0.45}
_TAKEN_BY_PREPOSITION: Chances = {(_V,): 0.2, (_N,): 0.6, (_P,): 0.2}
#: What an operator takes and gives: it is a modifier, or a head with its complement, or else odd.
_OPERATORS: Chances = {
    (_V, _V): 0.3,
    (_N, _N): 0.3,
    (_P, _V): 0.15,
    (_P, _N): 0.15,
    (_V, _N): 0.01,
    (_N, _V): 0.01,
    (_N, _P): 0.01,
    (_P, _P): 0.002,
    (_V, _P): 0.0002,
}
#: For a preposition that has its article in it, as *im* and *nel* do.
_CONTRACTION: Chances = {**_OPERATORS, (_N, _P): 0.5}
#: The chance that a function from a type to itself gives the kinds that it takes.
_MODIFIER = 0.8
#: A type with n properties has 3^n ways to give them kinds, so only the likeliest are kept.
_KEPT = 100


def prior(type_: Type | None, is_preposition: bool) -> Chances:
    """The probability of the kinds of a word with this type."""
    chances = _CONTRACTION if is_preposition and type_ is OPERATOR else _of(type_, is_preposition)
    total = sum(chances.values())
    return {kinds: chance / total for kinds, chance in chances.items()}


@lru_cache(maxsize=10_000)
def _of(type_: Type | None, is_preposition: bool = False) -> Chances:
    if type_ is PROPERTY:
        return _GIVEN
    if type_ is OPERATOR:
        return _OPERATORS
    if not isinstance(type_, Function):
        return {(): 1.0}
    taken, given = _of(type_.argument), _of(type_.result)
    if type_.argument is PROPERTY:
        taken = _TAKEN_BY_PREPOSITION if is_preposition else _TAKEN
    chances = {a + b: p * q for a, p in taken.items() for b, q in given.items()}
    if type_.argument is type_.result:
        chances = {kinds: (1 - _MODIFIER) * chance for kinds, chance in chances.items()}
        for kinds, chance in taken.items():
            chances[kinds + kinds] += _MODIFIER * chance
    return {kinds: chances[kinds] for kinds in nlargest(_KEPT, chances, key=chances.__getitem__)}
