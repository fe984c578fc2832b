"""Training, loading and running a parser of any kind."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from gramarye.base.deadline import limited, time_limit
from gramarye.base.files import PathLike
from gramarye.treebank import archive
from gramarye.treebank.files import Trees, examples
from gramarye.treebank.parser import Parser
from gramarye.treebank.registry import restored_parser, trainable
from gramarye.treebank.sentences import InputKind
from gramarye.treebank.training import Horizontal, TrainingOptions
from gramarye.treebank.trees import Tree


def train(
    trees: Trees,
    model: str = "pcfg",
    *,
    vertical: int | None = None,
    horizontal: Horizontal = None,
    cycles: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Parser:
    """A parser from a treebank.

    Args:
        trees: A path, a text, or a collection of those, of trees or of NLTK's trees.
        model: ``pcfg`` is the fastest, ``latent`` the most accurate, ``pmpg`` the paper's.
        vertical: A label carries this many labels from itself upwards.
        horizontal: A part of a phrase remembers this many children, or ``"all"``.
        cycles: Rounds of split and merge for ``latent``. By default, these three suit the model
            and the treebank's size.
        seed: For ``latent``.
        timeout: Seconds, after which :class:`gramarye.Unknown` is raised.

    >>> parser = train("(S (NP (N rain)) (VP (V falls))) (S (NP (N snow)) (VP (V melts)))")
    >>> print(parser.parse("snow falls"))
    (S (NP (N snow)) (VP (V falls)))
    """
    kind, options = trainable(model), TrainingOptions(vertical, horizontal, cycles, seed)
    kind.check(options)
    with time_limit(timeout):
        return kind.trained(examples(trees), options)


def load(path: PathLike) -> Parser:
    """The parser in a model file."""
    return archive.load(path, "model", restored_parser)


def parser_of(model: Parser | PathLike) -> Parser:
    """A parser, or the one in a model file."""
    return load(model) if isinstance(model, str | os.PathLike) else model


def parse(
    model: Parser | PathLike,
    sentences: Any,
    *,
    input: InputKind | None = None,
    retag: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
) -> Iterator[Tree]:
    """A tree for each sentence of a path, a text or a collection, by a parser or a model file.

    ``retag`` leaves the tags to the parser, even where the input has them. A sentence past the
    limit gets a note, and a flat fallback tree.
    """
    options: dict[str, Any] = dict(input=input, retag=retag, jobs=jobs, scheduler=scheduler)
    return limited(partial(parser_of(model).parse_all, sentences, **options), timeout)
