"""The settings of a society, and their defaults for each preset and kind of agent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from gramarye.base import limits
from gramarye.base.errors import InputError, choose, require
from gramarye.grael.records import Performance, Round
from gramarye.treebank.training import TrainingOptions

Preset = Literal["default", "paper"]
Choice = Literal["best", "fittest", "committee"]

_LEAST = dict(agents=2, rounds=0, games=0, longest=1, attempts=1, life=0, patience=1)


@dataclass(frozen=True)
class Settings:
    """The options of ``optimize``, ``discover`` and ``induce``. The preset has the defaults."""

    #: ``pcfg``, ``pmpg`` or ``latent``; a function from trees to a parser; or a Species class.
    model: Any = None
    vertical: int | None = None
    horizontal: Any = None
    cycles: int | None = None
    agents: int = 10
    #: The share of the other agents' trees that each one also knows from birth.
    overlap: float = 0.0
    #: The most rounds, and the games that each agent listens to in one.
    rounds: int = 8
    games: int = 0
    #: The longest sentence that is put to a listener.
    longest: int = 50
    #: A listener's parses in one game.
    attempts: int = 2
    #: What a shared rule or subtree counts for, if the listener knew it already.
    emphasis: float = 1.0
    #: Games without a new rule that end a life; 0 for the number of agents.
    life: int = 0
    #: Rounds without progress that halt the society.
    patience: int = 3
    #: In fitness: the share of game F-score, and the points that a doubled size or effort costs.
    game_weight: float = 0.25
    size_weight: float = 0.0
    speed_weight: float = 0.0
    #: The output: the fittest agent, the committee, or the better of them on validation.
    choice: Choice = "best"
    seed: int = 0
    #: Replacements, from Python.
    fitness: Callable[[Performance], float] | None = None
    crossover: Callable[..., Any] | None = None
    halting: Callable[[Sequence[Round]], bool] | None = None

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            require(name, getattr(self, name), least)
        for name in ("overlap", "emphasis", "game_weight"):
            check_share(name, getattr(self, name))
        if not (0 <= self.size_weight < 1e9 and 0 <= self.speed_weight < 1e9):
            raise InputError("`size_weight` and `speed_weight` must be numbers, at least 0")
        choose("choice", self.choice, "best", "fittest", "committee")

    def training(self) -> TrainingOptions:
        """Those that say how an agent's parser is trained."""
        return TrainingOptions(self.vertical, self.horizontal, self.cycles, self.seed)

    def described(self) -> dict[str, Any]:
        """The settings as plain values, with functions by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: getattr(value, "__qualname__", type(value).__name__) if callable(value) else value
            for name, value in values.items()
            if value is not None
        }


def check_share(name: str, value: float) -> None:
    """Refuse a number that is not between 0 and 1."""
    if not 0 <= value <= 1:
        raise InputError(f"`{name}` must be from 0 to 1, not {value}")


_PAPER = Settings(agents=20, attempts=3, longest=limits.PARSED_WORDS, choice="fittest", rounds=8)
_DEFAULTS = {
    "pcfg": Settings(overlap=0.9, rounds=2, longest=30, emphasis=0.1),
    "pmpg": Settings(overlap=0.7, rounds=2, longest=30, emphasis=0.1),
    "latent": Settings(agents=16, overlap=0.9, attempts=1, rounds=2, games=150),
    "inducer": Settings(overlap=0.5, rounds=3, games=200),
}
#: For any other kind of agent.
_OTHER = Settings(overlap=0.7, rounds=3, attempts=1, games=200)
#: Unless told otherwise, the agents share these games in a round, but each has at least a few.
_GAMES_A_ROUND, _FEW = 8000, 150


def settings_for(preset: str, model: Any, trees: int, options: dict[str, Any]) -> Settings:
    """The settings for a preset, a usual model and a number of trees, with the user's options."""
    choose("preset", preset, "default", "paper")
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - {field.name for field in fields(Settings)}:
        raise InputError(f"there is no option {min(unknown)}")
    if preset == "paper" and model != "inducer":
        model = "pmpg"
    model = given.setdefault("model", model)
    base = _PAPER if preset == "paper" else _DEFAULTS.get(model, _OTHER)
    settings = replace(base, **given)
    if "agents" not in given:
        settings = replace(settings, agents=max(2, min(settings.agents, trees)))
    if settings.agents > trees:
        raise InputError(f"{settings.agents} agents need a sentence each, and there are {trees}")
    usual_games = base.games or max(_FEW, _GAMES_A_ROUND // settings.agents)
    games = given.get("games") or min(trees, usual_games)
    return replace(settings, games=games, life=settings.life or settings.agents)
