"""The paper's three tables, on any treebank."""

import hashlib
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, Note, require
from gramarye.base.files import PathLike, make_folder, read_text, write_file
from gramarye.base.progress import track
from gramarye.grael.induction import Variant, induce
from gramarye.grael.outcome import Outcome
from gramarye.grael.systems import discover, held_out, optimize, worst_case
from gramarye.render import page
from gramarye.render.plot import spreadsheet
from gramarye.render.text import markdown
from gramarye.treebank.parser import Parser
from gramarye.treebank.penn import Trees, examples
from gramarye.treebank.scoring import right_branching, score
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.training import train as trained
from gramarye.treebank.trees import Tree

TITLES = ("Table 1: optimisation", "Table 2: rule discovery", "Table 3: induction")


class _Experiments:
    """The runs behind the tables. Each gives some rows of one table."""

    def __init__(
        self, train: list[Tree], validation: list[Tree], test: list[Tree], **options: Any
    ) -> None:
        self.train, self.validation, self.test, self.options = train, validation, test, options
        worst = set(worst_case(train, test))
        self.hard = [at for at, tree in enumerate(test) if tree in worst]

    def _parsed(self, parser: Parser) -> list[Tree]:
        how = {name: self.options[name] for name in ("jobs", "scheduler") if name in self.options}
        return list(parser.parse_all(self.test, **how))

    def _labelled(self, parser: Parser, hard: bool = False) -> dict[str, float]:
        parses = self._parsed(parser)
        whole = score(self.test, parses)
        figures = {"F1": whole.f1, "Exact match": whole.exact_match}
        if hard and self.hard:
            worst = score(*([trees[at] for at in self.hard] for trees in (self.test, parses)))
            figures |= {"Worst-case F1": worst.f1, "Worst-case exact match": worst.exact_match}
        return figures

    def _unlabelled(self, parses: list[Tree]) -> dict[str, float]:
        found = score(self.test, parses, spans=True)
        return {"F1": found.f1, "Zero crossing": found.zero_crossing}

    def _run(self, system: Callable[..., Outcome], seed: int, **options: Any) -> Outcome:
        return system(self.train, validation=self.validation, **self.options | options, seed=seed)

    def optimised(self, agents: int, seed: int) -> dict[str, dict[str, float]]:
        outcome = self._run(optimize, seed, agents=agents)
        rows = {"Baseline": outcome.parsers["baseline"], f"GRAEL ({agents})": outcome.parser}
        return {name: self._labelled(parser) for name, parser in rows.items()}

    def discovered(self, seed: int) -> dict[str, dict[str, float]]:
        unusable = self.options.get("model") == "latent"
        both = self._run(discover, seed, **({"model": None} if unusable else {}))
        same = {name: getattr(both.settings, name) for name in ("model", "vertical", "horizontal")}
        rows = {
            "Baseline": both.parsers["baseline"],
            "Markovised baseline": trained(
                self.train, same["model"], vertical=same["vertical"], horizontal=1
            ),
            "GRAEL-1": self._run(optimize, seed, **same).parser,
            "GRAEL-2": both.parsers["GRAEL-2"],
            "GRAEL-2+1": both.parser,
        }
        return {name: self._labelled(parser, hard=True) for name, parser in rows.items()}

    def induced(self, variant: Variant, seed: int) -> dict[str, dict[str, float]]:
        sentences = [Sentence(tree.words, tree.tags) for tree in held_out(self.train)]
        options: dict[str, Any] = self.options | ({"model": None} if variant == "3ab-2" else {})
        outcome = induce(sentences, variant=variant, **options, seed=seed)
        rows = {f"GRAEL-{variant.upper()}": self._parsed(outcome.parser)}
        if variant != "3b":
            name = "inducer" if variant == "3ab-2" else outcome.settings.model.upper()
            rows = {f"Baseline ({name})": self._parsed(outcome.parsers["baseline"]), **rows}
        if variant == "3ab-2":
            rows["Right-branching"] = [right_branching(tree) for tree in self.test]
        return {name: self._unlabelled(parses) for name, parses in rows.items()}

    def plan(self, sizes: Sequence[int]) -> Iterator[tuple[int, str, Callable[[int], Any]]]:
        """Each run, after the number of its table and its name."""
        yield from (
            (1, f"{n}-agents", partial(self.optimised, n)) for n in sizes if n <= len(self.train)
        )
        yield 2, "discovery", self.discovered
        variants: tuple[Variant, ...] = ("3a", "3b", "3ab-2")
        yield from ((3, variant, partial(self.induced, variant)) for variant in variants)


def _cell(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _stored(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except ValueError:
        raise InputError(
            "this result is damaged; delete it to run it again", source=str(path)
        ) from None


@with_timeout
def tables(
    train: Trees,
    validation: Trees,
    test: Trees,
    output: PathLike,
    *,
    seeds: int = 1,
    seed: int = 0,
    sizes: Sequence[int] = (5, 10, 20, 50, 100),
    only: Sequence[int] = (1, 2, 3),
    resume: bool = False,
    report: PathLike | None = None,
    **options: Any,
) -> dict[str, list[list[str]]]:
    """Tables 1 to 3 of the paper, as the mean and standard deviation over ``seeds`` runs.

    ``sizes`` are the societies of Table 1, and ``only`` the tables to make. The folder gets
    ``tables.md``, every figure in ``tables.csv``, and each finished run, which ``resume`` takes
    up. The other options are those of ``optimize``.
    """
    require("seeds", seeds, 1)
    if not set(only) <= {1, 2, 3}:
        raise InputError("the tables are 1, 2 and 3")
    data, folder = (examples(train), held_out(validation), held_out(test)), Path(output)
    experiments = _Experiments(*data, **options)
    deciding = sorted((k, str(v)) for k, v in options.items() if k not in ("jobs", "scheduler"))
    key = hashlib.sha256(repr((data, deciding)).encode()).hexdigest()[:12]
    make_folder(folder / "runs")
    runs = [
        (*run, s)
        for s in range(seed, seed + seeds)
        for run in experiments.plan(sizes)
        if run[0] in only
    ]
    found: dict[str, dict[str, dict[str, dict[int, float]]]] = {}
    for table, name, work, own_seed in track(runs, "Experiments"):
        path = folder / "runs" / f"{name}-seed{own_seed}-{key}.json"
        if not (resume and path.exists()):
            with warnings.catch_warnings(action="ignore", category=Note):
                write_file(path, json.dumps(work(own_seed)))
        for row, figures in _stored(path).items():
            for column, value in figures.items():
                rows = found.setdefault(TITLES[table - 1], {})
                rows.setdefault(row, {}).setdefault(column, {})[own_seed] = value
    shown = {
        title: [["System", *next(iter(rows.values()))]]
        + [[row, *(_cell(list(v.values())) for v in cells.values())] for row, cells in rows.items()]
        for title, rows in found.items()
    }
    every = [
        (title, row, column, own_seed, value)
        for title, rows in found.items()
        for row, cells in rows.items()
        for column, values in cells.items()
        for own_seed, value in values.items()
    ]
    write_file(
        folder / "tables.csv",
        spreadsheet([("table", "system", "measure", "seed", "value"), *every]),
    )
    write_file(
        folder / "tables.md",
        "\n".join(f"## {t}\n\n{markdown(rows)}\n" for t, rows in shown.items()),
    )
    if report is not None:
        sizes_ = f"{len(data[0]):,} training and {len(data[2]):,} test trees"
        remarks = [f"{sizes_}, of which {len(experiments.hard):,} are worst cases."]
        write_file(report, page.report("GRAEL", remarks, {}, shown))
    return shown
