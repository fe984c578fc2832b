"""The commands for formal experiments: compare, teach, ask and experiment."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gramarye
from gramarye.base.errors import InputError, Unknown
from gramarye.base.outputs import Writes
from gramarye.cli import terminal
from gramarye.cli.answers import AnswerFile
from gramarye.cli.options import (
    Common,
    Learning,
    LexiconFile,
    MaxLength,
    Scheduler,
    numbers,
    values,
)
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.experiments.curves import results
from gramarye.experiments.curves.experiment import FILES
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import table
from gramarye.solver.ranking.inclusion import LENGTH


def compare(
    first: LexiconFile, second: LexiconFile, common: Common, max_length: MaxLength = LENGTH
) -> int:
    """Compare two languages up to a length. Exit 1 if they differ.

    Example: gramarye compare examples/paper.cg examples/english.cg --max-length 6
    """
    found = gramarye.compare(first, second, max_length=max_length)
    if common.json:
        emit_json(asdict(found))
    else:
        emit(f"{found.relation}, up to {max_length} words")
        for path, sentence in (first, found.only_first), (second, found.only_second):
            if sentence:
                emit(f"only {path}: {sentence}")
    return int(found.relation != "equal")


def teach(
    lexicon: LexiconFile,
    common: Common,
    typed: Annotated[bool, Option("--typed", help="Give each word its type.")] = False,
    max_length: MaxLength = LENGTH,
) -> None:
    """Print a small corpus from which a lexicon's language is learned.

    Example: gramarye teach examples/paper.cg --typed
    """
    found = gramarye.teach(lexicon, typed=typed, max_length=max_length)
    if common.json:
        lines = list(map(str, found.corpus))
        emit_json({"corpus": lines, "k": found.k, "max_length": max_length, "unique": found.unique})
        return
    emit(str(found.corpus).rstrip("\n"))
    learner = f"gramarye learn --k {found.k}" if found.k > 1 else "gramarye learn"
    who = "every most general hypothesis" if found.unique else f"the result of '{learner}'"
    tell(f"up to {max_length} words, {who} has this language")


def ask(
    learning: Learning,
    common: Common,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="LEXICON", help="Save the lexicon."), Writes()
    ] = None,
    save: Annotated[
        Path | None,
        Option(metavar="CORPUS", help="Save the corpus with each answer added, or go on from it."),
        Writes(),
    ] = None,
    max_length: MaxLength = LENGTH,
) -> None:
    """Ask about sentences at the terminal until no two rivals differ within the length.

    Example: gramarye ask examples/paper.txt --max-length 5 --save answers.txt
    """
    if str(learning.corpus) == "-":
        raise InputError("the answers come from standard input, so the corpus must be a file")
    space = learning.space(common)
    answers = AnswerFile(save) if save else None
    if answers:
        space = answers.resume(space)
    space = gramarye.ask(
        space, _question, max_length=max_length, answered=answers.save if answers else None
    )
    if answers:
        answers.save(space)
    hypothesis = next(space.hypotheses(most_general=True), None) or space.hypothesis()
    if output:
        hypothesis.lexicon.write(output)
    if common.json:
        corpus = list(map(str, space.corpus))
        emit_json({"status": "found", "grammar": hypothesis.grammar(), "corpus": corpus})
    elif not output:
        emit(str(hypothesis))
    tell(f"no rival differs from this one within {max_length} words")


def _question(sentence: Sentence) -> bool:
    with terminal.paused():
        while True:
            print(f"Is this a sentence? {sentence} [y/n] ", end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                raise Unknown("the answers ended before the questions did")
            if (answer := line.strip().lower()) in ("y", "yes", "n", "no"):
                return answer[0] == "y"


def experiment(
    common: Common,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FOLDER", help="Where results go."),
        FILES,
    ],
    source: Annotated[
        Path | None, Argument(metavar="[LEXICON|CORPUS]", help="A target (.cg), or a corpus.")
    ] = None,
    random: Annotated[int, Option(metavar="N", help="Use N random target grammars.")] = 0,
    classes: Annotated[
        str, Option("--classes", "--class", metavar="rigid,typed", help="What to learn.")
    ] = "",
    k: Annotated[
        str, Option("--k", metavar="N,…", help="The most categories of a word, or any.")
    ] = "",
    orders: Annotated[
        str, Option(metavar="LIST", help="Any of random, shortest, longest and given.")
    ] = "random",
    vocabulary: Annotated[str, Option(metavar="N,…", help="Sizes of the vocabulary.")] = "",
    known: Annotated[str, Option(metavar="N,…", help="How many words' categories to give.")] = "0",
    seeds: Annotated[int, Option(metavar="N", help="Runs of each setting.")] = 5,
    sentences: Annotated[int | None, Option(metavar="N", help="The most to learn from.")] = None,
    points: Annotated[int, Option(metavar="N", help="Points of each curve.")] = 12,
    max_length: MaxLength = LENGTH,
    rounds: Annotated[
        int | None,
        Option(metavar="N", help="Rounds of search a point; 0 for the first hypothesis."),
    ] = None,
    patience: Annotated[
        float, Option(metavar="N", help="Millions of steps for a search or count.")
    ] = 1.0,
    jobs: Annotated[int, Option(metavar="N", help="Processes.")] = os.cpu_count() or 1,
    scheduler: Scheduler = None,
) -> None:
    """Measure learning curves, as a table and a plot. Run it again to resume.

    Example: gramarye experiment examples/paper.cg --class typed --seeds 2 -o curves
    """
    rows = gramarye.experiment(
        source,
        output,
        random=random,
        classes=values(classes),
        k=values(k),
        orders=values(orders) or ["random"],
        vocabulary=numbers("--vocabulary", vocabulary),
        known=numbers("--known", known) or [0],
        seeds=seeds,
        sentences=sentences,
        points=points,
        max_length=max_length,
        rounds=rounds,
        patience=patience,
        jobs=jobs,
        scheduler=scheduler,
        seed=common.seed,
    )
    if common.json:
        emit_json({"rows": rows})
    else:
        emit("\n".join(table(results.summary(rows))))
    tell(f"saved curves.csv, curves.png, curves.pdf and table.tex in {output}")
