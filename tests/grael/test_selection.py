from gramarye import grael
from gramarye.grael import selection
from gramarye.grael.records import Agent


def test_families():
    rows = [(90, 9, 0), (80, 0, 0), (70, 9, 0), (60, 9, 2), (50, 9, 1), (40, 9, 3)]
    agents = [Agent(n, n, born, [], {}, idle, fit) for n, (fit, idle, born) in enumerate(rows)]
    assert [[a.number for a in family] for family in selection.families(agents, 6)] == [[0, 2, 4]]
    assert selection.families(agents, 10) == []


def test_fitness_weighs_games_validation_size_and_speed():
    settings = grael.Settings(game_weight=0.25, size_weight=1, speed_weight=3)
    assert selection.fitness(grael.Performance(100, 60, 2, 0.5), settings) == 70 - 1 + 3
