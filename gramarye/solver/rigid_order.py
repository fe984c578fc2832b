"""The order on rigid and k-valued hypotheses: instances, variants and the most general."""

import re
from itertools import combinations, islice

from gramarye.base.deadline import time_left
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.rigid import Parse, RigidProblem
from gramarye.grammar import unify as coded
from gramarye.grammar.derivation import Derivation
from gramarye.grammar.sentence import Sentence

_VARIABLE = re.compile("[0-\U000fffff]")


def _sets(problem: RigidProblem, state: str) -> list[list[str]]:
    terms = state.split(" ")
    own = (terms[slots.start : slots.stop] for slots in problem.slots.values())
    return [list(dict.fromkeys(filter(None, each))) for each in own]


def outline(problem: RigidProblem, state: str) -> tuple[tuple[str, ...], ...]:
    """Each word's categories with their variables blanked: the same for all variants."""
    return tuple(
        tuple(sorted(_VARIABLE.sub("0", t) for t in each)) for each in _sets(problem, state)
    )


def subsumes(problem: RigidProblem, general: str, instance: str) -> bool:
    """Whether one substitution maps each word's set of categories onto its set in the instance."""
    pairs = sorted(
        zip(_sets(problem, general), _sets(problem, instance), strict=True), key=lambda p: len(p[1])
    )
    if any(len(patterns) < len(images) for patterns, images in pairs):
        return False

    def search(word: int, hit: tuple[str, ...], given: dict[str, str]) -> Recursion[bool]:
        if word == len(pairs):
            return True
        patterns, images = pairs[word]
        if len(hit) == len(patterns):
            return len(set(hit)) == len(images) and bool((yield search(word + 1, (), given)))
        for image in images:
            more = coded.match(patterns[len(hit)], image, given)
            if more is not None and (yield search(word, (*hit, image), more)):
                return True
        return False

    return run(search(0, (), {}))


def are_variants(problem: RigidProblem, a: str, b: str) -> bool:
    """Whether two hypotheses are equal up to renaming."""
    return subsumes(problem, a, b) and subsumes(problem, b, a)


def parse_of(
    problem: RigidProblem, state: str, sentence: Sentence, derivation: Derivation
) -> Parse:
    """A derivation by a state's lexicon, as slots and applications."""
    choices = problem.choices(sentence)
    if all(len(slots) == 1 for slots in choices):
        return Parse(tuple([slots[0] for slots in choices]), derivation.structure)
    terms = state.split(" ")
    pairs = zip(map(problem.coder.code, derivation.categories), sentence.words, strict=True)
    slots = [terms.index(term, problem.slots[word].start) for term, word in pairs]
    return Parse(tuple(slots), derivation.structure)


def more_general(problem: RigidProblem, state: str) -> str | None:
    """A hypothesis of which a rigid one is a proper instance, if there is one.

    Its parses hold in the instance too, so only the instance's own ambiguities need be tried.
    """
    assert problem.start is not None
    lexicon = problem.lexicon(state)
    ways = {sentence.line: lexicon.count_parses(sentence) for sentence in problem.positives}
    open_ = sorted((s for s in problem.positives if ways[s.line] > 1), key=lambda s: ways[s.line])
    if not open_:
        return None
    sure = (s for s in problem.positives if ways[s.line] == 1)
    base = problem.extended(
        problem.start, (parse_of(problem, state, s, next(lexicon.derivations(s))) for s in sure)
    )
    seen = {state}

    def search(current: str | None) -> Recursion[str | None]:
        if current is None or current in seen:
            return None
        seen.add(current)
        own = problem.lexicon(current)
        sentence = next((s for s in open_ if not own.accepts(s)), None)
        if sentence is None:
            return current
        for derivation in lexicon.derivations(sentence):
            parse = parse_of(problem, state, sentence, derivation)
            if found := (yield search(problem.extended(current, [parse]))):
                return str(found)
        return None

    return run(search(base))


def most_general_over(problem: RigidProblem, state: str) -> str:
    """A most general hypothesis of which a rigid one is an instance."""
    while wider := more_general(problem, state):
        state = wider
    return state


def instance_within(problem: RigidProblem, state: str, limit: int) -> str | None:
    """An instance with at most so many subcategories that derives no negative example.

    Among any ``limit + 1`` subcategories, such an instance makes two the same.
    """
    seen = {state}
    stack = [state]
    while stack:
        time_left()
        current = stack.pop()
        parts = coded.subterms(current.split(" "))
        if len(parts) <= limit:
            return current
        # Those with no variable come first, since two of them can never be made the same.
        parts.sort(key=lambda part: bool(coded.variables_in(part)))
        for a, b in combinations(islice(parts, limit + 1), 2):
            merged = coded.unify(current, a, b)
            if merged and (merged := problem.canonical(merged)) not in seen:
                seen.add(merged)
                if not problem.derives_negative(merged):
                    stack.append(merged)
    return None
