"""Treebanks, the parsers that are trained on them, and their scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gramarye.treebank.binarisation import Binarisation, restore
from gramarye.treebank.evalb import Parameters
from gramarye.treebank.penn import examples, read, tree, write
from gramarye.treebank.scores import Score
from gramarye.treebank.scoring import bootstrap, right_branching, score
from gramarye.treebank.sentences import Sentence
from gramarye.treebank.trees import Tree

if TYPE_CHECKING:
    from gramarye.treebank.inspection import inspect
    from gramarye.treebank.models import load, parse
    from gramarye.treebank.parser import Parser
    from gramarye.treebank.training import train

__all__ = [
    "Binarisation",
    "Parameters",
    "Parser",
    "Score",
    "Sentence",
    "Tree",
    "bootstrap",
    "examples",
    "inspect",
    "load",
    "parse",
    "read",
    "restore",
    "right_branching",
    "score",
    "train",
    "tree",
    "write",
]

#: These need numba, which takes half a second to import; reading and scoring do not.
_LATER = dict(
    inspect="inspection", load="models", parse="models", Parser="parser", train="training"
)


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LATER[name]}"), name)
