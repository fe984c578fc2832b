"""The commands under ``gramarye treebank``."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import gramarye
from gramarye.base.outputs import Writes
from gramarye.cli import exits
from gramarye.cli.command import streams
from gramarye.cli.options import Common, Scheduler
from gramarye.cli.terminal import emit, emit_json, tell
from gramarye.render.text import counted, listed, table

#: The library checks the name, since its registry of parsers is slow to import.
MODEL_KINDS = "pcfg|pmpg|latent"
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file.")]
ModelOutput = Annotated[
    Path, Option("--output", "-o", metavar="MODEL", help="Where the model goes."), Writes()
]
InputOption = Annotated[
    Literal["words", "tagged", "trees"] | None,
    Option(
        help="Words, word/TAG, or a treebank's words and tags. Trees and CoNLL-U are recognised."
    ),
]


@dataclass(frozen=True)
class Shape:
    """How trees become rules."""

    vertical: Annotated[
        int | None, Option(metavar="N", help="A label carries N - 1 of its ancestors.")
    ] = None
    horizontal: Annotated[
        str | None, Option(metavar="N|all", help="A part of a phrase remembers N children.")
    ] = None
    cycles: Annotated[
        int | None, Option(metavar="N", help="Latent: rounds of split and merge.")
    ] = None

    def options(self) -> dict[str, Any]:
        """As keyword arguments."""
        width = self.horizontal or ""
        return {
            **vars(self),
            "horizontal": int(width[:9]) if width.isdecimal() else self.horizontal,
        }


def train(
    trees: Annotated[list[Path], Argument(metavar="TREES…", help="Treebank files or folders.")],
    output: ModelOutput,
    shape: Shape,
    common: Common,
    model: Annotated[
        str,
        Option(
            metavar=MODEL_KINDS,
            help="pcfg is the fastest, latent the most accurate, pmpg the paper's.",
        ),
    ] = "pcfg",
) -> None:
    """Train a parser straight from trees.

    Example: gramarye treebank train train.mrg --model latent -o harbour.model
    """
    found = gramarye.treebank.examples(trees)
    gramarye.treebank.train(found, model, seed=common.seed, **shape.options()).save(output)
    if common.json:
        emit_json({"model": model, "trees": len(found)})
    tell(f"saved a {model} model of {counted(len(found), 'tree')} as {output}")


@streams
def parse(
    model: ModelFile,
    common: Common,
    file: Annotated[
        Path, Argument(metavar="[FILE]", help="A sentence a line; standard input by default.")
    ] = Path("-"),
    input: InputOption = None,
    retag: Annotated[bool, Option("--retag", help="Ignore the tags that are given.")] = False,
    jobs: Annotated[int, Option(metavar="N", help="Cores to use.")] = 1,
    scheduler: Scheduler = None,
) -> int:
    """Print a tree for each sentence. One with no parse gets its best pieces under NOPARSE.

    Example: gramarye treebank parse harbour.model sentences.txt
    """
    from gramarye.treebank.sentences import too_long

    trees = gramarye.treebank.parse(
        model, file, input=input, retag=retag, jobs=jobs, scheduler=scheduler
    )
    fallbacks, refused = [], 0
    for number, tree in enumerate(trees, 1):
        text = str(tree) if tree.words else ""
        if common.json:
            emit_json({"sentence": number, "tree": text or None, "fallback": tree.fallback})
        else:
            emit(text)
        if too_long(tree):
            refused += 1
        elif tree.fallback:
            fallbacks.append(number)
    if fallbacks:
        count, lines = counted(len(fallbacks), "sentence"), listed(fallbacks, most=10)
        tell(f"note: {count} had no parse and got a fallback tree, marked NOPARSE: {lines}")
    if refused:
        tell(f"unknown: {counted(refused, 'sentence')} past the limit got a flat NOPARSE tree")
        return exits.UNKNOWN
    return 0


def score(
    gold: Annotated[Path, Argument(metavar="GOLD", help="The right trees.")],
    test: Annotated[Path, Argument(metavar="TEST", help="A parser's trees.")],
    common: Common,
    params: Annotated[
        Path | None, Option(metavar="FILE.prm", help="Score exactly as EVALB does with this file.")
    ] = None,
    unlabelled: Annotated[bool, Option("--unlabelled", help="Ignore the labels.")] = False,
    spans: Annotated[
        bool, Option("--spans", help="For induced trees: each span of two words or more, once.")
    ] = False,
    by_label: Annotated[bool, Option("--by-label", help="Add a line for each label.")] = False,
    against: Annotated[
        Path | None, Option(metavar="TREES", help="Test the difference from a second parser.")
    ] = None,
) -> None:
    """Score parses against gold trees, and print EVALB's summary.

    Example: gramarye treebank score test.mrg parsed.mrg --by-label
    """
    from gramarye.treebank.evaluation.scoring import gold_trees

    treebank = gramarye.treebank
    right = gold_trees(gold, as_evalb=params is not None)
    how: dict[str, Any] = {"params": params, "unlabelled": unlabelled, "spans": spans}
    found = treebank.score(right, test, **how)
    result, lines = found.as_json(), [str(found)]
    if spans:
        branching = map(treebank.right_branching, treebank.read(right))
        result["right_branching"] = treebank.score(right, branching, spans=True).f1
        lines += ["", f"Right-branching trees get an F-measure of {result['right_branching']:.2f}"]
    if by_label:
        names = ("gold", "test", "matched", "recall", "precision", "f1")
        rows = {a: {name: getattr(c, name) for name in names} for a, c in found.by_label.items()}
        cells = [[a, *(f"{round(v, 2):.10g}" for v in row.values())] for a, row in rows.items()]
        result["labels"], lines = rows, [*lines, "", *table([["label", *names], *cells])]
    if against:
        gap = treebank.bootstrap(found, treebank.score(right, against, **how), seed=common.seed)
        result["difference"] = asdict(gap)
        interval = f"95% interval {gap.low:+.2f} to {gap.high:+.2f}"
        lines += ["", f"F-measure against {against}: {gap.f1:+.2f}, {interval}, p = {gap.p:.4f}"]
    if common.json:
        emit_json(result)
    else:
        emit("\n".join(lines))
    if found.failed:
        tell(f"note: {counted(found.failed, 'failed parse')}, counted against recall")
    if left_out := found.errors + found.skipped:
        tell(f"note: as in EVALB, the figures leave out {counted(left_out, 'sentence')}")


def inspect(
    model: ModelFile,
    common: Common,
    label: Annotated[str | None, Argument(metavar="[LABEL]", help="A tag or a phrase.")] = None,
    top: Annotated[int, Option(metavar="N", help="Words or rules for each state.")] = 5,
    member: Annotated[int, Option(metavar="N", help="Which grammar of a committee.")] = 1,
) -> None:
    """Show which words and rules each state of a latent grammar has taken on.

    Example: gramarye treebank inspect harbour.model NP
    """
    states = gramarye.treebank.inspect(model, label, top=top, member=member)
    if common.json:
        emit_json({"states": [asdict(state) for state in states]})
        return
    rows = [
        [s.name, f"{s.count:.0f}", ", ".join(f"{text} {p:.0%}" for text, p in s.words + s.rules)]
        for s in states
    ]
    emit("\n".join(table([["state", "count", "likeliest words or rules"], *rows])))
