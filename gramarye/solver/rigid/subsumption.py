"""The order on rigid and k-valued hypotheses: instances, variants and the most general.

H is an instance of G if one substitution maps each word's set of categories in G onto its set in H
(Kanazawa 1998). Two hypotheses that are instances of each other are variants.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import combinations, islice

from gramarye.base.budget import spend
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.lexicon import derive
from gramarye.grammar.sentence import Sentence, Structure
from gramarye.grammar.terms import Bindings, Term, TermList, match, shape, subterms, variables_in

#: The most derivations of a sentence that are compared.
_DERIVATIONS = 64


def _sets(problem: RigidProblem, hypothesis: TermList) -> list[list[Term]]:
    """The distinct categories of each word."""
    spend(2 * len(problem.words))
    terms = hypothesis.terms()
    own = (terms[slots.start : slots.stop] for slots in problem.slots.values())
    return [list(dict.fromkeys(filter(None, each))) for each in own]


def subsumes(problem: RigidProblem, general: TermList, instance: TermList) -> bool:
    """Whether the second hypothesis is an instance of the first."""
    pairs = list(zip(_sets(problem, general), _sets(problem, instance), strict=True))
    if any(len(patterns) < len(images) for patterns, images in pairs):
        return False
    return _maps(pairs, onto=True)


def maps_into(problem: RigidProblem, goal: TermList) -> Callable[[TermList], bool]:
    """A test of whether further parses might turn a hypothesis into a variant of the goal."""
    images = _sets(problem, goal)

    @cache
    def test(hypothesis: TermList) -> bool:
        if problem.has_sets:
            return _maps(list(zip(_sets(problem, hypothesis), images, strict=True)), onto=False)
        spend(3 + hypothesis.symbols // 5)
        return hypothesis.match(goal) is not None

    return test


def _maps(pairs: list[tuple[list[Term], list[Term]]], onto: bool) -> bool:
    """Whether one substitution maps each set of patterns into its set of images, or onto it."""
    pairs.sort(key=lambda pair: len(pair[1]))

    def search(word: int, hit: tuple[Term, ...], given: Bindings) -> Recursion[bool]:
        """Choose an image for the next category of a word. ``hit`` has those of the former."""
        if word == len(pairs):
            return True
        spend(3 + len(given) // 50)
        patterns, images = pairs[word]
        if len(hit) == len(patterns):
            covered = not onto or len(set(hit)) == len(images)
            return covered and bool((yield search(word + 1, (), given)))
        for image in images:
            more = match(patterns[len(hit)], image, given)
            if more is not None and (yield search(word, (*hit, image), more)):
                return True
        return False

    return run(search(0, (), {}))


class Variants:
    """The hypotheses met so far, of which it keeps one for all that are equal up to renaming."""

    def __init__(self, problem: RigidProblem) -> None:
        self.problem = problem
        self._by_shape: dict[Hashable, list[TermList]] = {}

    def first_of(self, hypothesis: TermList) -> TermList:
        """The first variant met of a canonical hypothesis, which may be itself."""
        problem = self.problem
        if not problem.has_sets:
            return hypothesis
        shapes = tuple(tuple(sorted(map(shape, each))) for each in _sets(problem, hypothesis))
        alike = self._by_shape.setdefault(shapes, [])
        for other in alike:
            if subsumes(problem, hypothesis, other) and subsumes(problem, other, hypothesis):
                return other
        alike.append(hypothesis)
        return hypothesis


def parse_of(
    problem: RigidProblem, hypothesis: TermList, sentence: Sentence, derivation: Derivation
) -> Parse:
    """A derivation by a hypothesis's lexicon, as slots and applications."""
    choices = problem.choices(sentence)
    if all(len(slots) == 1 for slots in choices):
        return Parse(tuple([slots[0] for slots in choices]), derivation.structure)
    terms = hypothesis.terms()
    pairs = zip(map(problem.coder.term, derivation.categories), sentence.words, strict=True)
    slots = [terms.index(term, problem.slots[word].start) for term, word in pairs]
    return Parse(tuple(slots), derivation.structure)


def more_general(problem: RigidProblem, instance: TermList) -> TermList | None:
    """A hypothesis of which a rigid one is a proper instance, if there is one.

    Its parses hold in the instance too, so only the instance's own ambiguities need be tried.
    """
    assert problem.start is not None
    lexicon = problem.lexicon(instance)
    ways = {sentence.line: lexicon.count_parses(sentence) for sentence in problem.positives}
    ambiguous = [sentence for sentence in problem.positives if ways[sentence.line] > 1]
    if not ambiguous:
        return None
    ambiguous.sort(key=lambda sentence: ways[sentence.line])
    sure = (sentence for sentence in problem.positives if ways[sentence.line] == 1)
    parses = (parse_of(problem, instance, s, next(lexicon.derivations(s))) for s in sure)
    seen = {instance}

    def search(current: TermList | None) -> Recursion[TermList | None]:
        if current is None or current in seen:
            return None
        seen.add(current)
        own = problem.lexicon(current)
        sentence = next((s for s in ambiguous if not own.accepts(s)), None)
        if sentence is None:
            return current
        for derivation in lexicon.derivations(sentence):
            parse = parse_of(problem, instance, sentence, derivation)
            found: TermList | None = yield search(problem.extended(current, [parse]))
            if found:
                return found
        return None

    return run(search(problem.extended(problem.start, parses)))


def most_general_over(problem: RigidProblem, hypothesis: TermList) -> TermList:
    """A most general hypothesis of which a rigid one is an instance."""
    while wider := more_general(problem, hypothesis):
        hypothesis = wider
    return hypothesis


def unrelated_pair(problem: RigidProblem, hypotheses: Iterable[TermList]) -> list[TermList]:
    """The first hypothesis and a later one such that none has both as instances; or else none.

    An instance keeps every derivation, so a sentence to which the two give no common structure
    proves that. Sentences with many derivations are passed over.
    """
    known: dict[Hashable, set[Structure] | None] = {}

    def structures(terms: list[Term], sentence: Sentence) -> set[Structure] | None:
        spend(5 + len(sentence.words))
        cells = problem.cells(terms, sentence)
        if (key := (cells, sentence.structure)) not in known:
            options = [[problem.coder.category(t) for t in cell if t] for cell in cells]
            found = [each.structure for each in islice(derive(sentence, options), _DERIVATIONS)]
            spend(50 * len(found))
            known[key] = set(found) if len(found) < _DERIVATIONS else None
        return known[key]

    stream = iter(hypotheses)
    if (first := next(stream, None)) is None:
        return []
    terms = first.terms()
    clear = [(s, own) for s in problem.positives if (own := structures(terms, s))]
    for other in stream:
        terms = other.terms()
        for sentence, own in clear:
            if (theirs := structures(terms, sentence)) and own.isdisjoint(theirs):
                return [first, other]
    return []


def is_admitted(problem: RigidProblem, unifier: TermList) -> bool:
    """Whether the solution of some parses keeps to the negative examples and the bound of size."""
    limit = problem.setting.max_categories
    if problem.derives_negative(unifier):
        return False
    return not limit or instance_within(problem, unifier, limit) is not None


def instance_within(problem: RigidProblem, hypothesis: TermList, limit: int) -> TermList | None:
    """An instance with at most so many subcategories that derives no negative example.

    Among any ``limit + 1`` subcategories, such an instance makes two the same.
    """
    seen = {hypothesis}
    stack = [hypothesis]
    while stack:
        current = stack.pop()
        spend(current.symbols + limit * limit)
        parts = subterms(current)
        if len(parts) <= limit:
            return current
        # Those with no variable come first, since two of them can never be made the same.
        parts.sort(key=lambda part: bool(variables_in(part)))
        for pair in combinations(islice(parts, limit + 1), 2):
            merged = current.unified([pair])
            if merged and (merged := problem.canonical(merged)) not in seen:
                seen.add(merged)
                if not problem.derives_negative(merged):
                    stack.append(merged)
    return None
