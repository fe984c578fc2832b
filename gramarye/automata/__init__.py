"""Recursive automata (Tellier, section 2), and their relation to categorial grammars."""

from gramarye.automata.recursive import Automaton, Pair, read
from gramarye.automata.runs import Run
from gramarye.automata.transitions import Transition
from gramarye.automata.unparsing import unparse, unparse_single

__all__ = ["Automaton", "Pair", "Run", "Transition", "read", "unparse", "unparse_single"]
