"""A minimal conflict in a plain corpus, starting from the core of Z3's proof."""

from collections import Counter
from collections.abc import Callable

from gramarye.base.errors import Unknown
from gramarye.solver.answers import UnminimisedConflict
from gramarye.solver.conflicts import minimal_conflict
from gramarye.solver.rigid.core_search import CoreSearch

#: A conflict of so few sentences is quick to minimise as it is.
_FEW = 5


def conflict(search: CoreSearch, fits: Callable[[list[int]], bool]) -> list[int]:
    """Minimise what a search has refuted. ``fits`` decides where its solver soon cannot."""
    has_negatives = bool(search.problem.negatives)

    def fails(lines: list[int]) -> bool:
        # The proof's solver has learned much, but not all about negative examples.
        if not has_negatives:
            if set(lines) >= set(search.refuted):
                return True
            if lines and (verdict := search.refute(lines)) is not None:
                return verdict
        return not fits(lines)

    try:
        if not has_negatives or not search.refuted_by_search:
            _drop_rare_words(search)
    except Unknown as unknown:
        unknown.partial = UnminimisedConflict(sorted(_supported(search)))
        raise
    return minimal_conflict(_supported(search), fails)


def _drop_rare_words(search: CoreSearch) -> None:
    """Try a proof without each word in turn, the rarest first.

    Near a minimal conflict every check is hard, the more so the more words it has. So words go
    first, while further sentences over the remaining ones keep the checks easy.
    """
    tried: set[str] = set()
    while len(search.refuted) > _FEW:
        uses = Counter(word for line in search.refuted for word in search.sentences[line].words)
        untried = [word for word in uses if word not in tried]
        if not untried:
            return
        tried.add(rarest := min(untried, key=uses.__getitem__))
        search.refute(search.with_witnesses(search.refuted, rarest))


def _supported(search: CoreSearch) -> list[int]:
    """The refuted lines, shortest first, with positive examples for the negative ones' words."""
    problem = search.problem
    chosen = {line: search.sentences[line] for line in search.refuted}
    wanted = {word for s in chosen.values() if s.negative for word, _ in problem.needed_by(s)}
    for sentence in sorted(problem.positives, key=lambda s: (s.line not in chosen, len(s.words))):
        if not wanted.isdisjoint(sentence.words):
            chosen[sentence.line] = sentence
            wanted.difference_update(sentence.words)
    return sorted(chosen, key=lambda line: (len(chosen[line].words), line))
