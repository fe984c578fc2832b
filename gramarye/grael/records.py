"""The records of a society: its agents, its rounds and its discoveries."""

from dataclasses import dataclass, field
from typing import Any

#: All that an agent knows, as arrays and plain values. It is replaced, never changed.
Genes = dict[str, Any]


@dataclass(frozen=True)
class Performance:
    """What fitness is made of. Size and effort are relative to the society's mean."""

    game_f1: float
    validation_f1: float
    size: float
    effort: float


@dataclass(frozen=True)
class Agent:
    """A member of the society. Its slot holds the trees that it speaks from."""

    number: int
    slot: int
    born: int
    parents: list[int]
    genes: Genes = field(repr=False)
    #: Games since it last acquired a rule.
    idle: int = 0
    #: These two are of the last round that it lived through.
    fitness: float = 0.0
    validation_f1: float = 0.0


@dataclass(frozen=True)
class Round:
    """The society after a round of games. Round 0 is before any."""

    number: int
    #: The chance that the channel changed a constituent; above 0 in GRAEL-2.
    mutation: float
    #: Each slot's agent, and its fitness.
    agents: list[int]
    fitness: list[float]
    games: int
    game_f1: float | None
    #: Validation F1 of the mean agent, the fittest, the committee, and whichever is the output.
    mean_f1: float
    fittest_f1: float
    committee_f1: float | None
    output_f1: float
    #: The share of the agents' validation parses that are the fittest agent's, in percent.
    agreement: float


@dataclass(frozen=True)
class Discovery:
    """A rule that the noisy channel made, that training lacks, and that some agents still hold."""

    rule: str
    agents: int
    #: How many constituents of the validation trees have it.
    validation: int
