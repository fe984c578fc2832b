"""Tables 1 to 3 of De Pauw (2003), rebuilt on any treebank."""

import hashlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, Note, require
from gramarye.base.files import PathLike, write_file
from gramarye.base.outputs import Output, Writes, check_outputs
from gramarye.base.progress import track
from gramarye.base.result_cache import ResultCache
from gramarye.grael.induction import Variant, induce
from gramarye.grael.outcome import FIRST_STAGE, Outcome
from gramarye.grael.systems import discover, held_out, optimize, worst_case
from gramarye.render import page
from gramarye.render.plot import spreadsheet
from gramarye.render.text import markdown
from gramarye.treebank import models
from gramarye.treebank.evaluation.scoring import right_branching, score
from gramarye.treebank.files import Trees, examples
from gramarye.treebank.parser import Parser
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.trees import Tree

TITLES = ("Table 1: optimisation", "Table 2: rule discovery", "Table 3: induction")
_WRITES = Writes(holding=("tables.md", "tables.csv", "runs", "runs/*"))

#: What one run gives: for each of its systems, the value of each measure.
Rows = dict[str, dict[str, float]]


class _Figure(NamedTuple):
    """One number of one run, and a line of ``tables.csv``."""

    table: str
    system: str
    measure: str
    seed: int
    value: float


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
            worst = score([self.test[at] for at in self.hard], [parses[at] for at in self.hard])
            figures |= {"Worst-case F1": worst.f1, "Worst-case exact match": worst.exact_match}
        return figures

    def _unlabelled(self, parses: list[Tree]) -> dict[str, float]:
        found = score(self.test, parses, spans=True)
        return {"F1": found.f1, "Zero crossing": found.zero_crossing}

    def _run(self, system: Callable[..., Outcome], seed: int, **options: Any) -> Outcome:
        return system(self.train, validation=self.validation, **self.options | options, seed=seed)

    def optimised(self, agents: int, seed: int) -> Rows:
        outcome = self._run(optimize, seed, agents=agents)
        rows = {"Baseline": outcome.parsers["baseline"], f"GRAEL ({agents})": outcome.parser}
        return {name: self._labelled(parser) for name, parser in rows.items()}

    def discovered(self, seed: int) -> Rows:
        # Latent agents cannot mutate, so with them this table takes its own default.
        model = self.options.get("model")
        both = self._run(discover, seed, model=None if model == "latent" else model)
        same = {name: getattr(both.settings, name) for name in ("model", "vertical", "horizontal")}
        rows = {
            "Baseline": both.parsers["baseline"],
            "Markovised baseline": models.train(
                self.train, same["model"], vertical=same["vertical"], horizontal=1
            ),
            "GRAEL-1": self._run(optimize, seed, **same).parser,
            "GRAEL-2": both.parsers[FIRST_STAGE],
            "GRAEL-2+1": both.parsers[both.final],
        }
        return {name: self._labelled(parser, hard=True) for name, parser in rows.items()}

    def induced(self, variant: Variant, seed: int) -> Rows:
        sentences = [InputSentence.of(tree) for tree in held_out(self.train)]
        options = dict(self.options)
        if variant == "3ab-2":
            options["model"] = None
        outcome = induce(sentences, variant=variant, **options, seed=seed)
        rows = {f"GRAEL-{variant.upper()}": self._parsed(outcome.parser)}
        if variant != "3b":
            name = "inducer" if variant == "3ab-2" else outcome.settings.model.upper()
            rows = {f"Baseline ({name})": self._parsed(outcome.parsers["baseline"]), **rows}
        if variant == "3ab-2":
            rows["Right-branching"] = [right_branching(tree) for tree in self.test]
        return {name: self._unlabelled(parses) for name, parses in rows.items()}

    def plan(self, sizes: Sequence[int]) -> Iterator[tuple[int, str, Callable[[int], Rows]]]:
        """Each run, after the number of its table and its name."""
        for agents in sizes:
            if agents <= len(self.train):
                yield 1, f"{agents}-agents", partial(self.optimised, agents)
        yield 2, "discovery", self.discovered
        variants: tuple[Variant, ...] = ("3a", "3b", "3ab-2")
        for variant in variants:
            yield 3, variant, partial(self.induced, variant)


def _cell(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _summarised(figures: Sequence[_Figure]) -> dict[str, list[list[str]]]:
    """Each table as text, with a row for each system and its seeds taken together."""
    values: dict[str, dict[str, dict[str, dict[int, float]]]] = {}
    for table, system, measure, seed, value in figures:
        # Each run of Table 1 repeats the baseline, which counts once for a seed.
        values.setdefault(table, {}).setdefault(system, {}).setdefault(measure, {})[seed] = value
    shown = {}
    for table, systems in values.items():
        rows = [["System", *next(iter(systems.values()))]]
        for system, measures in systems.items():
            rows.append([system, *(_cell(list(each.values())) for each in measures.values())])
        shown[table] = rows
    return shown


def _saved_figures(cache: ResultCache, key: object, title: str, seed: int) -> list[_Figure]:
    """The figures of a finished run."""
    try:
        return [
            _Figure(title, system, measure, seed, float(value))
            for system, measures in cache.load(key).items()
            for measure, value in measures.items()
        ]
    except (AttributeError, TypeError, ValueError):
        raise cache.damaged(key) from None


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
    check_outputs([Output(output, _WRITES), report], [train, validation, test])
    data = examples(train), held_out(validation), held_out(test)
    experiments, folder = _Experiments(*data, **options), Path(output)
    deciding = sorted((k, str(v)) for k, v in options.items() if k not in ("jobs", "scheduler"))
    setup = hashlib.sha256(repr((data, deciding)).encode()).hexdigest()
    cache = ResultCache(folder / "runs")
    plan = [run for run in experiments.plan(sizes) if run[0] in only]
    runs = list(product(range(seed, seed + seeds), plan))
    figures = []
    for own_seed, (table, name, work) in track(runs, "Experiments"):
        key = setup, name, own_seed
        if not (resume and key in cache):
            with warnings.catch_warnings(action="ignore", category=Note):
                cache.save(key, work(own_seed))
        figures += _saved_figures(cache, key, TITLES[table - 1], own_seed)
    shown = _summarised(figures)
    write_file(folder / "tables.csv", spreadsheet([_Figure._fields, *dict.fromkeys(figures)]))
    sections = [f"## {title}\n\n{markdown(rows)}\n" for title, rows in shown.items()]
    write_file(folder / "tables.md", "\n".join(sections))
    if report is not None:
        trees = f"{len(experiments.train):,} training and {len(experiments.test):,} test trees"
        remarks = [f"{trees}, of which {len(experiments.hard):,} are worst cases."]
        write_file(report, page.report("GRAEL", remarks, {}, shown))
    return shown
