"""The kinds that the trees leave open, by expectation maximisation (Dempster and others 1977).

A use is judged by the expected counts of its word's other uses, which back off to those of all
words with its category, and these to the prior:

    P(kinds | word, category) ∝ uses(word, category, kinds) + P(kinds | category)
    P(kinds | category)       ∝ words(category, kinds) + 3 * prior(kinds)
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import SLASHES, Values
from gramarye.encodings.typed.problem import Categories, TypedProblem
from gramarye.grammar.sentence import Token
from gramarye.grammar.types import Function, Type
from gramarye.solver.ranking.splitting import evidence
from gramarye.solver.ranking.splitting.evidence import Tree, Use
from gramarye.solver.ranking.splitting.kinds import OPERATOR, PROPERTY, Chances, Kind, Kinds, prior
from gramarye.solver.typed.hypothesis import Uses
from gramarye.solver.typed.valued.generalisation import Generalisation

#: The words that must be taken by a determiner and yet have a verb's category, for a split.
_FEWEST_NOUNS = 30
#: The part of the sentences that must have a determiner. Under other types few words pass for one.
_WITH_DETERMINERS = 0.1
_PASSES = 4
#: The ways to give kinds to a sentence that are kept from word to word.
_BEAM = 12
#: One that is less than this times as likely as the best is dropped too.
_NEGLIGIBLE = 1e-4
_PRIOR_WORDS = 3.0

#: A type with its slashes, less those of its properties.
_Shape = tuple[Type | None, Values]
#: A kind for each of a sentence's properties, after its probability.
_Labelling = tuple[float, dict[int, Kind]]


class Split(NamedTuple):
    """Each token's categories after the split, and how often each is used."""

    categories: Categories
    uses: Uses


def split_properties(found: Generalisation, categories: Categories) -> Split | None:
    """Split ``<e,t>`` in these categories, if their nouns are verbs and the options allow it."""
    problem, setting = found.problem, found.problem.setting
    restricted = setting.known or setting.assume or setting.categories is not None
    if restricted or len(problem.positives) < len(problem.sentences):
        return None
    determined = sum(not evidence.DETERMINERS.isdisjoint(each.types) for each, _ in found.read)
    if determined < _WITH_DETERMINERS * len(found.read):
        return None
    trees = [evidence.tree_of(problem, example, reading) for example, reading in found.read]
    if len(_nouns_as_verbs(trees, categories)) < _FEWEST_NOUNS:
        return None
    model = _Model(problem, trees)
    for _ in range(_PASSES):
        labellings = model.train()
    counts: dict[Token, Counter[Values]] = {token: Counter() for token in categories}
    for tree, kinds in zip(trees, labellings, strict=True):
        for use in tree.uses.values():
            counts[use.token][model.terms(use, [kinds[n] for n in use.properties])] += tree.times
    result = Split(dict(categories), found.uses())
    for token, own in counts.items():
        if own:
            result.categories[token] = [terms for terms, _ in own.most_common()]
            result.uses[token] = [times for _, times in own.most_common()]
    return result if max(map(len, result.categories.values())) <= setting.k else None


def _nouns_as_verbs(trees: Sequence[Tree], categories: Categories) -> set[Token]:
    return {
        token
        for tree in trees
        for token, _, properties in tree.uses.values()
        if token[1] is PROPERTY
        and tree.shown.get(properties[0]) is Kind.NOUN
        and all(terms[0] in SLASHES for terms in categories[token])
    }


class _Model:
    """The expected kinds of every use, and their sums by word and by category."""

    def __init__(self, problem: TypedProblem, trees: Sequence[Tree]) -> None:
        self.problem, self.trees = problem, trees
        self.adjuncts = evidence.adjunct_heads(
            problem, (use for tree in trees for use in tree.uses.values())
        )
        evidence.show_prepositions(trees, self.adjuncts)
        self.shape = cache(self._shape)
        self.expected: list[dict[int, Chances]] = [{} for _ in trees]
        self._count()

    def terms(self, use: Use, kinds: Sequence[Kind]) -> Values:
        """A use's slashes, with a free variable for each noun and each prepositional phrase."""
        type_, rest = use.token[1], iter(kinds)
        terms = []
        for part, slash in zip(self.problem.variables.headed(type_), use.slashes, strict=True):
            kind = next(rest) if part is PROPERTY else Kind.VERB
            terms.append(slash if kind is Kind.VERB else self.problem.variables.end + kind)
        return tuple(terms)

    def _shape(self, type_: Type | None, slashes: Values) -> _Shape:
        pairs = zip(self.problem.variables.headed(type_), slashes, strict=True)
        return type_, tuple(slash for part, slash in pairs if part is not PROPERTY)

    def _count(self) -> None:
        self.by_word: defaultdict[tuple[str, _Shape], Chances] = defaultdict(dict)
        for tree, expected in zip(self.trees, self.expected, strict=True):
            for at, chances in expected.items():
                (word, type_), slashes, _ = tree.uses[at]
                _add(self.by_word[word, self.shape(type_, slashes)], chances, 1.0)
        self.by_shape: defaultdict[_Shape, Chances] = defaultdict(dict)
        for (_, shape), counts in self.by_word.items():
            _add(self.by_shape[shape], counts, 1 / sum(counts.values()))
        self.backoff = cache(self._backoff)

    def _backoff(self, shape: _Shape, is_preposition: bool) -> Chances:
        chances = prior(shape[0], is_preposition)
        if is_preposition and shape[0] is OPERATOR:
            return chances  # The other words of this category are adjectives and auxiliaries.
        counts = self.by_shape[shape]
        total = sum(counts.values()) + _PRIOR_WORDS
        return {k: (counts.get(k, 0.0) + _PRIOR_WORDS * p) / total for k, p in chances.items()}

    def train(self) -> list[dict[int, Kind]]:
        """One pass. It gives the likeliest kinds of each sentence."""
        likeliest = []
        for number, tree in enumerate(track(self.trees, "Telling nouns from verbs")):
            beam = self._labellings(tree, self.expected[number])
            likeliest.append(beam[0][1])
            self.expected[number] = {
                at: _marginal(beam, use) for at, use in tree.uses.items() if use.properties
            }
        self._count()
        return likeliest

    def _labellings(self, tree: Tree, expected: dict[int, Chances]) -> list[_Labelling]:
        """The likeliest ways to give kinds to a sentence, by beam search from left to right."""
        beam: list[_Labelling] = [(1.0, tree.shown)]
        for at, use in tree.uses.items():
            if all(n in tree.shown for n in use.properties):
                continue
            fixed = [i for i, n in enumerate(use.properties) if n in beam[0][1]]
            options: dict[Kinds, list[tuple[Kinds, float]]] = {}
            for own, weight in self._options(use, expected.get(at, {})):
                options.setdefault(tuple([own[i] for i in fixed]), []).append((own, weight))
            spend(20 + len(beam) * len(options))
            longer = []
            for chance, kinds in beam:
                fitting = options.get(tuple([kinds[use.properties[i]] for i in fixed]), ())
                longer += [(chance * weight, kinds, own) for own, weight in fitting]
            best = sorted(longer, key=itemgetter(0), reverse=True)[:_BEAM]
            best = [each for each in best if each[0] > _NEGLIGIBLE * best[0][0]]
            total = sum(chance for chance, _, _ in best)
            if not total:
                # A rare type fits none of its likely kinds. With verbs alone, the tree still holds.
                return [(1.0, defaultdict(lambda: Kind.VERB))]
            beam = [
                (chance / total, kinds | dict(zip(use.properties, own, strict=True)))
                for chance, kinds, own in best
            ]
        return beam

    def _options(self, use: Use, own: Chances) -> list[tuple[Kinds, float]]:
        """The weight of each of a use's possible kinds. ``own`` is its part in the counts."""
        word, type_ = use.token
        shape = self.shape(type_, use.slashes)
        is_preposition = isinstance(type_, Function) and (word, type_.argument) in self.adjuncts
        counts = self.by_word.get((word, shape), {})
        return [
            (kinds, max(0.0, counts.get(kinds, 0.0) - own.get(kinds, 0.0)) + chance)
            for kinds, chance in self.backoff(shape, is_preposition).items()
        ]


def _marginal(beam: Sequence[_Labelling], use: Use) -> Chances:
    chances: Chances = {}
    for chance, kinds in beam:
        own = tuple([kinds[n] for n in use.properties])
        chances[own] = chances.get(own, 0.0) + chance
    return chances


def _add(total: Chances, more: Chances, weight: float) -> None:
    for kinds, count in more.items():
        total[kinds] = total.get(kinds, 0.0) + weight * count
