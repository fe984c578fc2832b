"""Recursive automata (Tellier, section 2), and their relation to categorial grammars.

``automaton`` has the public classes. ``unparsing`` makes them from a lexicon, and ``to_lexicon``
goes back. The other modules each answer one question about a ``transitions.TransitionSystem``.
"""

from gramarye.automata.automaton import Automaton, Pair, read
from gramarye.automata.runs import Run
from gramarye.automata.transitions import Transition
from gramarye.automata.unparsing import unparse, unparse_single

__all__ = ["Automaton", "Pair", "Run", "Transition", "read", "unparse", "unparse_single"]
