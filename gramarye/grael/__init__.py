"""De Pauw's GRAEL: societies of parsing agents that optimise, extend and induce grammars."""

from gramarye.grael.agents.species import Species
from gramarye.grael.games import Game, Listener, Substructure
from gramarye.grael.induction import induce
from gramarye.grael.outcome import Outcome
from gramarye.grael.paper_tables import tables
from gramarye.grael.records import Performance, Round
from gramarye.grael.settings import Settings
from gramarye.grael.systems import discover, language_game, optimize, worst_case

__all__ = [
    "Game",
    "Listener",
    "Outcome",
    "Performance",
    "Round",
    "Settings",
    "Species",
    "Substructure",
    "discover",
    "induce",
    "language_game",
    "optimize",
    "tables",
    "worst_case",
]
