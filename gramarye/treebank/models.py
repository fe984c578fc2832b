"""Opening a model file, whichever parser it holds."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from gramarye.base.deadline import limited
from gramarye.base.files import PathLike
from gramarye.treebank import archive
from gramarye.treebank.archive import State, check
from gramarye.treebank.consensus import Consensus
from gramarye.treebank.inducers import Contexts, MutualInformation
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg import Pcfg
from gramarye.treebank.reranking import Latent, Pmpg
from gramarye.treebank.sentences import Input, read_sentences
from gramarye.treebank.trees import Tree
from gramarye.treebank.voting import Vote

_KINDS: dict[str, Callable[[State], Parser]] = {
    each.kind: each.restored
    for each in (Pcfg, Consensus, Pmpg, Latent, MutualInformation, Contexts)
}


def _restored(state: State) -> Parser:
    if state["kind"] != Vote.kind:
        return _KINDS[state["kind"]](state)
    check(state["members"])
    return Vote([_restored(member) for member in state["members"]])


def load(path: PathLike) -> Parser:
    """The parser in a model file."""
    return archive.load(path, "model", _restored)


def parse(
    model: Parser | PathLike,
    sentences: Any,
    *,
    input: Input | None = None,
    retag: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
) -> Iterator[Tree]:
    """A tree for each sentence of a path, a text or a collection, by a parser or a model file.

    ``retag`` leaves the tags to the parser, even where the input has them.
    """
    parser = load(model) if isinstance(model, str | os.PathLike) else model
    if retag:
        sentences, input = read_sentences(sentences, input), "words"
    return limited(
        lambda: parser.parse_all(sentences, input=input, jobs=jobs, scheduler=scheduler), timeout
    )
