"""The entry point of learning: from sentences and options to a hypothesis space."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from gramarye.base import limits
from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, Note, choose
from gramarye.encodings.setting import ANY_K, Direction, Setting
from gramarye.grammar.corpus import Corpus, CorpusLike, Kind
from gramarye.grammar.formats.category_list import CategoriesLike, categories_of
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.solver.registry import ENGINE_NAMES, space_class
from gramarye.solver.space import SearchOptions, Space


def learn(
    corpus: CorpusLike,
    *,
    k: int | Literal["least", "any"] = 1,
    class_: Literal["rigid", "typed"] | None = None,
    max_categories: int | None = None,
    known: LexiconLike | None = None,
    extend: bool = False,
    categories: CategoriesLike | None = None,
    direction: Direction | None = None,
    assume: str | Iterable[str] = (),
    repair: bool = False,
    best: bool = False,
    engine: str = "auto",
    input: Kind | None = None,
    chars: bool = False,
    fold: bool = False,
    timeout: float | None = None,
    seed: int = 0,
) -> Space:
    r"""The space of the grammars that are consistent with a corpus.

    >>> space = learn(["John:e runs:<e,t>"])
    >>> space.count(), space.constraints()
    (1, ['x1 = \\'])

    Args:
        corpus: Sentences, the text of a corpus, a :class:`pathlib.Path` or a :class:`Corpus`.
        k: The most categories of a word, or of a word and type; ``least`` finds that number.
        class_: ``rigid`` ignores types; ``typed`` insists on them.
        max_categories: For plain input, only grammars with at most so many subcategories.
        known: Words that have exactly these categories.
        extend: Let known words gain categories, as few as can be found.
        categories: The categories that words may take: a list, its text or its path.
        direction: ``forward`` or ``backward``, for unidirectional grammars only.
        assume: Further constraints, such as ``x5 = \``.
        repair: First drop the fewest sentences that leave a grammar.
        best: Make :meth:`Space.hypothesis` that of :meth:`Space.best`.
        engine: ``auto``, ``z3``, ``csp`` or ``reference``.
        input: What the lines hold, where that is not to be told from them.
        chars: Make each character a word.
        fold: Lower the case of words, and strip the punctuation at their ends.
        timeout: Seconds for this call, and for each question to the space.
        seed: Fixes the solver's random choices.
    """
    with time_limit(timeout):
        search = SearchOptions(engine, timeout, seed, best)
        choose("engine", engine, *ENGINE_NAMES)
        assumed = (assume,) if isinstance(assume, str) else tuple(assume)
        choose("class", class_, "rigid", "typed", None)
        sentences = Corpus.of(corpus, input=input, chars=chars, fold=fold)
        lexicon = None if known is None else sentences.matching(Lexicon.of(known))
        listed, types = (None, {}) if categories is None else categories_of(categories)
        setting = Setting(
            lexicon, direction, assumed, _bound(k), max_categories, extend, listed, types
        )
        if all(sentence.negative for sentence in sentences):
            raise InputError("there is no positive example to learn from", source=sentences.source)
        space: Space
        if sentences.kind == "typed" and class_ != "rigid":
            if max_categories:
                raise InputError(
                    "`max_categories` is for plain input; `class_` rigid ignores types"
                )
            space = space_class("typed")(sentences, setting, search)
        elif class_ == "typed":
            raise InputError("`class_` typed needs types, as in John:e", source=sentences.source)
        else:
            space = space_class("rigid")(sentences, setting, search)
        space = space.least_k() if k == "least" else space
        space = space.repair() if repair else space
    for note in space.engine.problem.notes():
        warnings.warn(note, Note, stacklevel=2)
    return space


def _bound(k: int | str) -> int:
    """The most categories of a word, or 1 as the start of the search for the least."""
    if k in ("least", "any"):
        return 1 if k == "least" else ANY_K
    if not (isinstance(k, int) and 1 <= k <= limits.CATEGORIES_OF_A_WORD):
        most = limits.CATEGORIES_OF_A_WORD
        raise InputError(f"`k` must be least, any, or from 1 to {most}, not {k}")
    return k


def space_of(subject: Space | CorpusLike, options: Mapping[str, Any]) -> Space:
    """A space as it is, or that of a corpus under the options of :func:`learn`."""
    if not isinstance(subject, Space):
        return learn(subject, **options)
    if options:
        raise InputError(f"a space has its options already; give {', '.join(options)} to learn()")
    return subject
