"""gramarye learns grammars: categorial ones from sentences, and probabilistic ones from trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gramarye import automata, grael, treebank
    from gramarye.automata import unparse
    from gramarye.base.errors import Error, Inconsistent, InputError, Note, Unknown
    from gramarye.exchange.conversion import convert
    from gramarye.exchange.scoring.score import score
    from gramarye.experiments.active_learner import ask
    from gramarye.experiments.curves.experiment import experiment
    from gramarye.experiments.teaching import teach
    from gramarye.experiments.trace.procedure import trace
    from gramarye.grammar.category import Basic, Category, Over, Under
    from gramarye.grammar.classes import check
    from gramarye.grammar.corpus import Corpus
    from gramarye.grammar.derivation import Derivation
    from gramarye.grammar.language import generate
    from gramarye.grammar.lexicon import Lexicon
    from gramarye.grammar.parsing import parse
    from gramarye.grammar.sentence import Sentence
    from gramarye.grammar.types import BasicType, Function, Type
    from gramarye.solver.hypothesis import Hypothesis
    from gramarye.solver.learn import learn
    from gramarye.solver.method import watch
    from gramarye.solver.ranking.inclusion import compare
    from gramarye.solver.space import Space

__version__ = "0.3.0"

__all__ = [
    "Basic",
    "BasicType",
    "Category",
    "Corpus",
    "Derivation",
    "Error",
    "Function",
    "Hypothesis",
    "Inconsistent",
    "InputError",
    "Lexicon",
    "Note",
    "Over",
    "Sentence",
    "Space",
    "Type",
    "Under",
    "Unknown",
    "ask",
    "automata",
    "check",
    "compare",
    "convert",
    "experiment",
    "generate",
    "grael",
    "learn",
    "parse",
    "score",
    "teach",
    "trace",
    "treebank",
    "unparse",
    "watch",
]

#: The module of each name. It is imported on first use, so that a short run starts quickly.
_MODULES = {
    "automata": ["unparse"],
    "base.errors": ["Error", "Inconsistent", "InputError", "Note", "Unknown"],
    "exchange.conversion": ["convert"],
    "exchange.scoring.score": ["score"],
    "experiments.active_learner": ["ask"],
    "experiments.curves.experiment": ["experiment"],
    "experiments.teaching": ["teach"],
    "experiments.trace.procedure": ["trace"],
    "grammar.category": ["Basic", "Category", "Over", "Under"],
    "grammar.classes": ["check"],
    "grammar.corpus": ["Corpus"],
    "grammar.derivation": ["Derivation"],
    "grammar.language": ["generate"],
    "grammar.lexicon": ["Lexicon"],
    "grammar.parsing": ["parse"],
    "grammar.sentence": ["Sentence"],
    "grammar.types": ["BasicType", "Function", "Type"],
    "solver.hypothesis": ["Hypothesis"],
    "solver.learn": ["learn"],
    "solver.method": ["watch"],
    "solver.ranking.inclusion": ["compare"],
    "solver.space": ["Space"],
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    return import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
