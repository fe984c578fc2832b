"""Experiments: learning curves over a grid of settings, saved as they finish."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import product
from pathlib import Path

from gramarye.base.deadline import time_limit
from gramarye.base.errors import InputError, choose, require
from gramarye.base.files import PathLike, make_folder, read_text, write_file
from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.experiments import results
from gramarye.experiments.curves import Class, Order, Row, Run, measure
from gramarye.experiments.targets import random_lexicon
from gramarye.grammar.classes import check
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.lexicon import Lexicon
from gramarye.solver.inclusion import LENGTH

#: The points of one task. It is fixed, so that the number of jobs cannot change a result.
_STRETCH = 25


def experiment(
    source: Lexicon | Corpus | os.PathLike[str] | None,
    output: PathLike,
    *,
    random: int = 0,
    classes: Sequence[Class] = (),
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
        orders: ``random``, ``shortest`` first, ``longest`` first, or as ``given``.
        vocabulary: Keep a target's first so many words, or a corpus's most frequent.
        known: Tell the learner the categories of so many random words of the target.
        seeds: Repeat each setting so many times.
        sentences: The most sentences to learn from; for a target, 100 by default.
        points: How many numbers of sentences to measure at.
        max_length: The length of a target's sentences, and that up to which it must be matched.
        rounds: Of :meth:`Space.best`; 0 takes the first hypothesis. 2 for a target, 0 for a corpus.
        patience: Seconds for a count at one point, after which its cell stays empty.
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
    with time_limit(timeout):
        runs = [
            Run(
                name,
                text,
                isinstance(given, Corpus),
                class_,
                order,
                words or None,
                told,
                number,
                sentences,
                points,
                (first, first + _STRETCH),
                max_length,
                (0 if isinstance(given, Corpus) else 2) if rounds is None else rounds,
                patience,
            )
            for name, given in _sources(source, random, max(vocabulary, default=8), seed)
            for text in [str(given)]
            for class_, order, words, told, number, first in product(
                _classes(given, classes, known),
                orders,
                list(vocabulary) or [0],
                known,
                range(seed, seed + seeds),
                range(0, points, _STRETCH),
            )
        ]
        rows = _rows(runs, Path(output), jobs, scheduler)
    if not rows:
        raise InputError("these settings leave no sentence to learn from")
    results.write(rows, Path(output))
    return rows


def _sources(
    source: Lexicon | Corpus | os.PathLike[str] | None, random: int, words: int, seed: int
) -> Iterable[tuple[str, Lexicon | Corpus]]:
    if (source is None) == (not random):
        raise InputError("give a lexicon or a corpus, or else --random N")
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
        raise InputError("--known needs a target lexicon to take the categories from")
    if given.kind == "structures" or (given.kind != "typed" and "typed" in asked):
        raise InputError(
            "an experiment takes plain sentences, or typed ones for the typed class",
            source=given.source,
        )
    return asked or ["typed" if given.kind == "typed" else "rigid"]


def _rows(runs: list[Run], folder: Path, jobs: int, scheduler: str | None) -> list[Row]:
    make_folder(folder / "runs")
    paths = {
        run: folder
        / "runs"
        / f"{hashlib.sha256(repr(astuple(run)).encode()).hexdigest()[:20]}.json"
        for run in runs
    }
    # The later stretches of a curve take longest, so they start first.
    waiting = sorted(
        (run for run in paths if not paths[run].exists()), key=lambda run: -run.stretch[0]
    )
    with task("Measuring", len(waiting)) as progress, Workers(jobs, scheduler) as workers:
        for run, rows in workers.finished(measure, waiting):
            write_file(paths[run], json.dumps(rows))
            progress.done += 1
    found = []
    for run, path in paths.items():
        setting: Row = {"source": run.source, "class": run.class_, "order": run.order}
        setting |= {
            "vocabulary": run.vocabulary,
            "known": run.known,
            "seed": run.seed,
            "max_length": run.max_length,
        }
        try:
            found += [
                dict.fromkeys(results.COLUMNS) | setting | row
                for row in json.loads(read_text(path))
            ]
        except (ValueError, TypeError):
            raise InputError(
                "it is damaged; delete it to measure it again", source=str(path)
            ) from None
    return found
