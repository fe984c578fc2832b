"""Fitness, who has children, and when a society halts (De Pauw 2003, section 4.1)."""

import math
from collections.abc import Sequence

from gramarye.grael.records import Agent, Performance, Round
from gramarye.grael.settings import Settings

#: Agents that give the same validation parses this often, in percent, have converged.
_CONVERGED = 99


def fitness(performance: Performance, settings: Settings) -> float:
    """The weighted mean of game and validation F-score, less the cost of size and effort."""
    if settings.fitness:
        return float(settings.fitness(performance))
    game = settings.game_weight
    score = game * performance.game_f1 + (1 - game) * performance.validation_f1
    costs = (settings.size_weight, performance.size), (settings.speed_weight, performance.effort)
    return score - sum(weight * math.log2(max(ratio, 1e-9)) for weight, ratio in costs)


def ranked(agents: Sequence[Agent]) -> list[Agent]:
    """The fittest first."""
    return sorted(agents, key=lambda agent: (-agent.fitness, agent.number))


def families(agents: Sequence[Agent], life: int) -> list[tuple[Agent, Agent, Agent]]:
    """Each two end-of-life agents of the fitter half, with the oldest agent of the unfit half.

    Three children of the first two take the slots of all three.
    """
    order, half = ranked(agents), (len(agents) + 1) // 2
    parents = [agent for agent in order[:half] if agent.idle >= life]
    oldest = sorted(order[half:], key=lambda agent: (agent.born, agent.fitness))
    return list(zip(parents[::2], parents[1::2], oldest, strict=False))


def peak(rounds: Sequence[Round]) -> Round:
    """The halting point: the first round in which the output did best on validation."""
    return max(rounds, key=lambda each: each.output_f1)


def out_of_rounds(rounds: Sequence[Round], settings: Settings) -> bool:
    """Whether a stage has played all the rounds that it may. Round 0 has no games."""
    return sum(each.number > 0 for each in rounds) >= settings.rounds


def stage_is_over(rounds: Sequence[Round], settings: Settings) -> bool:
    """Whether to halt: the rounds are used up, progress has stopped, or the agents converge."""
    if not rounds:
        return False
    if out_of_rounds(rounds, settings):
        return True
    if settings.halting:
        return settings.halting(rounds)
    last = rounds[-1]
    stalled = last.number - peak(rounds).number >= settings.patience
    return stalled or (last.number > 0 and last.agreement >= _CONVERGED)
