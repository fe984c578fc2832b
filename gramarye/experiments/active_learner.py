"""The active learner: membership queries (Angluin 1987) on the sentences that tell rivals apart."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gramarye.base.errors import InputError
from gramarye.grammar.corpus import CorpusLike
from gramarye.grammar.sentence import Sentence
from gramarye.solver.explanation import decision
from gramarye.solver.learn import space_of
from gramarye.solver.ranking.inclusion import LENGTH
from gramarye.solver.space import Space


def ask(
    corpus: Space | CorpusLike,
    oracle: Callable[[Sentence], bool],
    *,
    max_length: int = LENGTH,
    answered: Callable[[Space], object] | None = None,
    **options: Any,
) -> Space:
    r"""Ask until the most general hypotheses agree on all sentences of up to ``max_length`` words.

    ``oracle`` says whether a sentence is in the language. The space that comes back has the
    answers as examples, and so has each one on the way, which ``answered`` is shown.

    >>> from gramarye import Lexicon
    >>> target = Lexicon.of({"John": "T", "runs": r"T\S", "fast": r"(T\S)\(T\S)"})
    >>> space = ask(["John runs", "John runs fast"], target.accepts, max_length=4)
    >>> space.is_unique("language", max_length=4)
    True
    """
    space = space_of(corpus, options)
    if space.corpus.kind == "structures":
        raise InputError("questions are plain or typed sentences, so they cannot extend structures")
    while len(rivals := space.rivals("language", max_length=max_length)) > 1:
        sentence = decision(space, rivals, max_length).sentence
        assert sentence is not None
        space = space.add(replace(sentence, negative=not oracle(sentence)))
        if answered:
            answered(space)
    return space
