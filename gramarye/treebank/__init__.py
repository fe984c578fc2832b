"""Treebanks, the parsers that are trained on them, and their scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gramarye.treebank.binarisation import Binarisation, restore
from gramarye.treebank.evaluation.parameters import Parameters
from gramarye.treebank.evaluation.parseval import Score
from gramarye.treebank.evaluation.scoring import right_branching, score
from gramarye.treebank.evaluation.significance import bootstrap
from gramarye.treebank.files import examples, read, tree, write
from gramarye.treebank.sentences import InputSentence as Sentence
from gramarye.treebank.trees import Tree

if TYPE_CHECKING:
    from gramarye.treebank.latent.inspection import inspect
    from gramarye.treebank.models import load, parse, train
    from gramarye.treebank.parser import Parser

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
_MODULE_OF = {
    "Parser": "parser",
    "inspect": "latent.inspection",
    "load": "models",
    "parse": "models",
    "train": "models",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
