"""The options that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import gramarye
from gramarye.base.errors import InputError
from gramarye.encodings.setting import Direction
from gramarye.grammar.corpus import Kind
from gramarye.grammar.notation import Notation
from gramarye.solver.registry import ENGINE_NAMES
from gramarye.solver.space import Space

LexiconFile = Annotated[Path, Argument(metavar="LEXICON", help="A .cg file; - is standard input.")]
NotationOption = Annotated[
    Notation,
    Option(help="On screen and in pictures, paper shows a free slash as x5<e,t>, and S as t."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
MaxLength = Annotated[int, Option(metavar="N", help="Compare sentences of up to N words.")]
MostGeneral = Annotated[
    bool, Option("--most-general", help="Only hypotheses that are no instance of another.")
]


@dataclass(frozen=True)
class Common:
    """Options of every command."""

    json: Annotated[bool, Option("--json", help="Print JSON.")] = False
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop after this long, as unknown (exit 3).")
    ] = None
    seed: Annotated[int, Option(metavar="N", help="Fixes every random choice.")] = 0


@dataclass(frozen=True)
class Reading:
    """How to read a corpus."""

    input: Annotated[
        Kind | None, Option(help="What the corpus holds, if its first sentence does not tell.")
    ] = None
    chars: Annotated[bool, Option("--chars", help="Make each character a word.")] = False
    fold: Annotated[
        bool, Option("--fold", help="Ignore case, and the punctuation around words.")
    ] = False


@dataclass(frozen=True)
class _Corpus:
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="A corpus file; - is standard input.")]


@dataclass(frozen=True)
class Learning(Reading, _Corpus):
    """What to learn, from which corpus."""

    engine: Annotated[
        str,
        Option(
            metavar="|".join(ENGINE_NAMES),
            autocompletion=lambda: ENGINE_NAMES,
            help="Z3, python-constraint, or the paper's own procedure.",
        ),
    ] = "auto"
    class_: Annotated[
        Literal["rigid", "typed"] | None, Option("--class", help="rigid ignores types.")
    ] = None
    k: Annotated[str, Option("--k", metavar="N|least|any", help="At most N categories a word.")] = (
        "1"
    )
    max_categories: Annotated[
        int | None, Option(metavar="N", help="Plain input: at most N subcategories, S included.")
    ] = None
    known: Annotated[
        Path | None, Option(metavar="LEXICON", help="These words have exactly these categories.")
    ] = None
    direction: Annotated[Direction | None, Option(help="Unidirectional grammars only.")] = None
    assume: Annotated[
        list[str] | None,
        Option(metavar="CONSTRAINT", help="Add a constraint such as 'x5 = /'. May be repeated."),
    ] = None

    def space(self, common: Common, **more: Any) -> Space:
        """The hypothesis space."""
        options: dict[str, Any] = {**vars(self), "assume": self.assume or (), **more}
        options["k"] = int(self.k) if self.k.isdecimal() and len(self.k) < 10 else self.k
        return gramarye.learn(seed=common.seed, **options)


def values(text: str) -> list[Any]:
    """The items of an option that takes several."""
    return [int(v[:18]) if v.isdecimal() else v for v in text.replace(",", " ").split()]


def numbers(option: str, text: str) -> list[int]:
    """The same, where all must be numbers."""
    if not all(isinstance(value, int) for value in values(text)):
        raise InputError(f"{option} takes numbers separated by commas, not {text}")
    return values(text)
