"""Experiments: learning curves over a grid of settings, saved as they finish."""

import math
import os
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose, require
from gramarye.base.files import PathLike
from gramarye.base.limits import CATEGORIES_OF_A_WORD
from gramarye.base.outputs import Output, Writes, check_outputs
from gramarye.base.progress import task
from gramarye.base.result_cache import ResultCache
from gramarye.base.workers import Workers
from gramarye.experiments.curves import results
from gramarye.experiments.curves.measurement import Class, CurveTask, K, Order, Row, measure
from gramarye.experiments.random_targets import random_lexicon
from gramarye.grammar.classes import check
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon
from gramarye.solver.ranking.inclusion import LENGTH

#: The points of one typed task. It is fixed, so that the number of jobs cannot change a result.
_STRETCH = 25
#: What an experiment writes into its folder.
FILES = Writes(holding=("curves.csv", "curves.png", "curves.pdf", "table.tex", "runs", "runs/*"))


def experiment(
    source: Lexicon | Corpus | os.PathLike[str] | None,
    output: PathLike,
    *,
    random: int = 0,
    classes: Sequence[Class] = (),
    k: K | Sequence[K] = (),
    orders: Sequence[Order] = ("random",),
    vocabulary: Sequence[int] = (),
    known: Sequence[int] = (0,),
    seeds: int = 5,
    sentences: int | None = None,
    points: int = 12,
    max_length: int = LENGTH,
    rounds: int | None = None,
    patience: float = 1.0,
    jobs: int = 1,
    scheduler: str | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> list[Row]:
    """Measure learning curves, write them to a folder, and return the rows.

    A second call with the same folder does only what the first did not finish.

    Args:
        source: A target lexicon or a corpus, or the path of either; None with ``random``.
        output: The folder for ``curves.csv``, ``curves.png``, ``curves.pdf`` and ``table.tex``.
        random: Use so many random target grammars, of 8 words unless ``vocabulary`` says more.
        classes: ``rigid``, ``typed`` or both. By default a corpus's own, or all for a target.
        k: The most categories of a word, or several such bounds. By default a target's own, or 1.
        orders: ``random``, ``shortest`` first, ``longest`` first, or as ``given``.
        vocabulary: Keep a target's first so many words, or a corpus's most frequent.
        known: Tell the learner the categories of so many random words of the target.
        seeds: Repeat each setting so many times.
        sentences: The most sentences to learn from; for a target, 100 by default.
        points: How many numbers of sentences to measure at.
        max_length: The length of a target's sentences, and that up to which it must be matched.
        rounds: Of the search at each point, in place of ``patience``; 0 takes the first hypothesis.
        patience: Millions of steps for each search and count at one point.
        jobs: Processes. With more than one, guard a script by ``if __name__ == "__main__"``.
        scheduler: The address of a Dask cluster, to run there instead.
        seed: The first of the seeds.
        timeout: Seconds for the whole. What has been finished is kept.
    """
    for name, values, least in (
        ("seeds", [seeds], 1),
        ("points", [points], 1),
        ("sentences", [sentences], 1),
        ("vocabulary", vocabulary, 1),
        ("known", known, 0),
        ("random", [random], 0),
        ("rounds", [rounds], 0),
    ):
        for value in values:
            require(name, value, least)
    for class_, order in product(classes or ["rigid"], orders):
        choose("class", class_, "rigid", "typed")
        choose("order", order, "random", "shortest", "longest", "given")
    bounds: list[K | None] = [k] if isinstance(k, int | str) else list(k)
    for bound in bounds:
        if bound != "any" and not (isinstance(bound, int) and 1 <= bound <= CATEGORIES_OF_A_WORD):
            raise InputError(f"`k` must be any, or from 1 to {CATEGORIES_OF_A_WORD}, not {bound}")
    if not 0 <= patience < math.inf:
        raise InputError(f"`patience` must be a number of millions of steps, not {patience}")
    check_outputs([Output(output, FILES)], inputs=[source])
    with time_limit(timeout):
        runs = [
            CurveTask(
                source=name,
                text=text,
                is_corpus=isinstance(given, Corpus),
                class_=class_,
                k=bound,
                order=order,
                vocabulary=words or None,
                known=told,
                seed=number,
                sentences=sentences,
                points=points,
                stretch=stretch,
                max_length=max_length,
                rounds=rounds,
                patience=patience,
            )
            for name, given in _sources(source, random, max(vocabulary, default=8), seed)
            for text in [str(given)]
            for class_, bound, order, words, told, number in product(
                _classes(given, classes, known),
                bounds or [None],
                orders,
                list(vocabulary) or [0],
                known,
                range(seed, seed + seeds),
            )
            for stretch in _stretches(class_, points)
        ]
        rows = _rows(runs, Path(output), jobs, scheduler)
    if not rows:
        raise InputError("these settings leave no sentence to learn from")
    results.write(rows, Path(output))
    return rows


def _stretches(class_: Class, points: int) -> list[tuple[int, int]]:
    """The points of each task. A plain curve is one, since each point starts from the last."""
    size = _STRETCH if class_ == "typed" else points
    return [(first, first + size) for first in range(0, points, size)]


def _sources(
    source: Lexicon | Corpus | os.PathLike[str] | None, random: int, words: int, seed: int
) -> Iterable[tuple[str, Lexicon | Corpus]]:
    if (source is None) == (not random):
        raise InputError("give a lexicon or a corpus, or else a number for `random`")
    if source is None:
        return [(f"random {n}", random_lexicon(words, n)) for n in range(seed, seed + random)]
    if not isinstance(source, Lexicon | Corpus):
        is_lexicon = Path(source).suffix.lower() == ".cg"
        source = Lexicon.read(source) if is_lexicon else Corpus.read(source)
    return [(Path(source.source or "target").name, source)]


def _classes(
    given: Lexicon | Corpus, asked: Sequence[Class], known: Sequence[int]
) -> Sequence[Class]:
    if isinstance(given, Lexicon):
        if "typed" in asked:
            given.homomorphism()
        return asked or (["rigid"] if check(given).untyped else ["rigid", "typed"])
    if any(known):
        raise InputError("`known` needs a target lexicon to take the categories from")
    if given.kind == "structures" or (given.kind != "typed" and "typed" in asked):
        raise InputError(
            "an experiment takes plain sentences, or typed ones for the typed class",
            source=given.source,
        )
    return asked or ["typed" if given.kind == "typed" else "rigid"]


def _rows(runs: list[CurveTask], folder: Path, jobs: int, scheduler: str | None) -> list[Row]:
    """Measure what the folder does not have yet, and return the rows of all."""
    cache = ResultCache(folder / "runs")
    runs = list(dict.fromkeys(runs))
    # The later stretches of a curve take longest, so they start first.
    waiting = sorted((run for run in runs if run not in cache), key=lambda run: -run.stretch[0])
    with task("Measuring", len(waiting)) as progress, Workers(jobs, scheduler) as workers:
        for run, rows in workers.finished(measure, waiting):
            cache.save(run, rows)
            progress.done += 1
    found = []
    for run in runs:
        setting: Row = {
            "source": run.source,
            "class": run.class_,
            "order": run.order,
            "vocabulary": run.vocabulary,
            "known": run.known,
            "seed": run.seed,
            "max_length": run.max_length,
        }
        try:
            found += [dict.fromkeys(results.COLUMNS) | setting | row for row in cache.load(run)]
        except TypeError:
            raise cache.damaged(run) from None
    for row in found:
        if row["class"] == "rigid" and row["k"] != 1:
            row["class"] = f"{row['k']}-valued"
    return found
