"""The two pictures of a society's report: fitness over time, and lineage."""

from collections.abc import Sequence
from statistics import fmean

from gramarye.grael import selection
from gramarye.grael.records import Agent, Round
from gramarye.render import plot


def fitness(stages: Sequence[Sequence[Round]]) -> str:
    """Fitness and F-scores over the rounds, as SVG."""
    rounds = [each for stage in stages for each in stage]
    # Before any game, fitness is only the validation score, which is on another scale.
    played = [each for each in rounds if each.games] or rounds
    names = {
        "mean_f1": "validation F1, mean agent",
        "fittest_f1": "validation F1, fittest agent",
        "committee_f1": "validation F1, committee",
        "game_f1": "game F1",
    }
    lines: dict[str, plot.Curve] = {"fitness, least to most": {r.number: r.fitness for r in played}}
    for key, name in names.items():
        if curve := {r.number: [getattr(r, key)] for r in rounds if getattr(r, key) is not None}:
            lines[name] = curve
    return plot.timeline(lines, "round", _halts(stages))


def lineage(stages: Sequence[Sequence[Round]], agents: Sequence[Agent]) -> str:
    """Who lived in each slot in each round, and whose child it was, as SVG."""
    places = [
        (r.number, slot, number, r.fitness[slot] - fmean(r.fitness))
        for stage in stages
        for r in stage
        for slot, number in enumerate(r.agents)
    ]
    last, lives, births = dict[int, tuple[int, int]](), [], []
    for time, slot, number, _ in places:
        if number in last:
            lives.append((last[number], (time, slot)))
        else:
            births += [(last[parent], (time, slot)) for parent in agents[number].parents]
        last[number] = time, slot
    points = [(time, slot, value) for time, slot, _, value in places]
    return plot.descent(
        points, lives, births, ("round", "slot", "fitness above the round's mean"), _halts(stages)
    )


def _halts(stages: Sequence[Sequence[Round]]) -> dict[int, str]:
    """The rounds to mark: the best of each stage."""
    marks = {selection.peak(stage).number: "end of GRAEL-2" for stage in stages[:-1]}
    return marks | {selection.peak(stages[-1]).number: "halting point"}
