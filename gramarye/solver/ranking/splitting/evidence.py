"""What the trees of a corpus show of the kinds of its properties.

A property that takes a subject is a verb phrase, one that a determiner takes is a noun, and one
that a preposition gives is a prepositional phrase.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gramarye.encodings.typed.equations import Values
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.sentence import Token
from gramarye.grammar.types import TRUTH, Function, Type
from gramarye.solver.ranking.splitting.kinds import ENTITY, OPERATOR, PROPERTY, Kind, Kinds
from gramarye.solver.typed.valued.draft import Example
from gramarye.solver.typed.valued.viterbi import Reading

_QUANTIFIER = Function(PROPERTY, TRUTH)
_TRANSITIVE = Function(ENTITY, PROPERTY)
DETERMINERS = frozenset({Function(PROPERTY, ENTITY), Function(PROPERTY, _QUANTIFIER)})
#: The kinds that applying a functor of each type shows, from its first property on. The last two
#: take a noun without its complement, as possessives do.
_SHOWN: dict[Type, Kinds] = {
    PROPERTY: (Kind.VERB,),
    **dict.fromkeys(DETERMINERS, (Kind.NOUN,)),
    Function(OPERATOR, ENTITY): (Kind.PP, Kind.NOUN),
    Function(OPERATOR, PROPERTY): (Kind.PP, Kind.NOUN),
}
#: A preposition's phrase takes a subject in at most this part of its uses, by a wrong tree.
_WITH_SUBJECT = 0.05
#: A word that takes the phrases of so many verbs is an auxiliary.
_AUXILIARY_VERBS = 4
#: A word whose phrases so many other words take is a preposition, and no participle.
_GOVERNORS = 3


class Use(NamedTuple):
    """A token in a sentence, with its slashes and the number of each of its properties.

    Properties that an application makes equal have the same number.
    """

    token: Token
    slashes: Values
    properties: tuple[int, ...]


class Tree(NamedTuple):
    """A sentence's uses by position, the kinds that it shows, and how often the corpus has it."""

    uses: dict[int, Use]
    shown: dict[int, Kind]
    #: The heads of each functor and its argument, where both are among the uses.
    links: list[tuple[Token, Token]]
    times: int


def tree_of(problem: TypedProblem, example: Example, reading: Reading) -> Tree:
    """Number the properties of a sentence, from its root down."""
    types, tokens = list(example.types), dict(example.tokens)
    applied = []
    for _, head, argument in reading.steps:
        function = types[head]
        assert isinstance(function, Function)
        applied.append((function, head, argument))
        types[head] = function.result
    # The properties in the type of the largest phrase so far that each word heads.
    numbers: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
    shown: dict[int, Kind] = {}
    fresh = 0
    for function, head, argument in reversed(applied):
        taken = [*problem.variables.headed(function.argument)].count(PROPERTY)
        numbers[argument] = tuple(range(fresh, fresh + taken))
        fresh += taken
        if function is not PROPERTY:
            numbers[head] = numbers[argument] + numbers[head]
        else:
            numbers[head], fresh = (fresh,), fresh + 1
        shown.update(zip(numbers[head], _SHOWN.get(function, ()), strict=False))
    uses = {at: Use(token, reading.categories[at], numbers[at]) for at, token in tokens.items()}
    links = [(tokens[a], tokens[b]) for _, a, b in applied if a in tokens and b in tokens]
    return Tree(uses, shown, links, len(example.sentences))


def adjunct_heads(problem: TypedProblem, uses: Iterable[Use]) -> set[tuple[str, Type]]:
    r"""The words that make a modifier facing away from their argument, as in ``(X\X)/Y``.

    Each is given with the type of that argument. They are prepositions or postpositions.
    """
    sides, found = problem.pretreatment.sides, set()
    for (word, type_), slashes in {(use.token, use.slashes) for use in uses}:
        if isinstance(type_, Function) and isinstance(made := type_.result, Function):
            _, own = sides(type_, slashes)
            taken, given = sides(made, own)
            if made.argument is made.result and taken == given and own[0] != slashes[0]:
                found.add((word, type_.argument))
    return found


def show_prepositions(trees: Sequence[Tree], adjuncts: set[tuple[str, Type]]) -> None:
    """Add to what the trees show the phrases of those transitive words that are prepositions."""
    transitive = [
        (use.token, use.properties[0], tree.shown)
        for tree in trees
        for use in tree.uses.values()
        if use.token[1] is _TRANSITIVE
    ]
    uses = Counter(token for token, _, _ in transitive)
    as_verb = Counter(token for token, own, shown in transitive if shown.get(own) is Kind.VERB)
    governed = _governed(trees)
    for token, own, shown in transitive:
        is_preposition = (token[0], ENTITY) in adjuncts or token in governed
        if is_preposition and as_verb[token] <= _WITH_SUBJECT * uses[token]:
            shown.setdefault(own, Kind.PP)


def _governed(trees: Sequence[Tree]) -> set[Token]:
    """The tokens whose phrases are taken by several words other than auxiliaries."""
    links = {
        (governor, token)
        for tree in trees
        for (governor, _), token in tree.links
        if token[1] in (_TRANSITIVE, PROPERTY)
    }
    verbs = Counter(governor for governor, _ in links)
    governors = Counter(token for governor, token in links if verbs[governor] < _AUXILIARY_VERBS)
    return {token for token, count in governors.items() if count >= _GOVERNORS}
