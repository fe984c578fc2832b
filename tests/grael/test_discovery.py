import random

import pytest

from gramarye import grael, treebank
from gramarye.grael.noisy_channel import NoisyChannel, plain_rules, productions
from tests.tree_samples import DEV, TEST, TRAIN

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


def test_the_channel_adds_deletes_and_replaces_one_node():
    trees = treebank.read(TRAIN)
    channel, chance = NoisyChannel(trees, treebank.Binarisation()), random.Random(0)
    rules = [rule for tree in trees for rule in productions(tree)]
    pairs = [(rule, heard) for rule in rules if (heard := channel.mutated(rule, chance))]
    assert {len(heard.children) - len(rule.children) for rule, heard in pairs} == {-1, 0, 1}
    assert all(rule != heard and rule.label == heard.label for rule, heard in pairs)


def test_discovery_parses_sentences_that_need_new_rules():
    train = treebank.read(TRAIN)[:40]
    hard = grael.worst_case(train, TEST)
    assert 0 < len(hard) < 30
    outcome = grael.discover(train, DEV, overlap=0.3, rounds=4, games=100)
    assert not {d.rule for d in outcome.discovered} & set(map(str, plain_rules(train)))
    assert outcome.discovered[0].validation > 0
    before, after = (
        treebank.score(hard, outcome.parsers[p].parse_all(hard))
        for p in ("baseline", outcome.chosen)
    )
    assert before.exact_match == 0 < after.exact_match
    assert grael.discover(train, DEV, mutation=0, alone=True).discovered == []


def test_discover_saves_the_best_stage_on_validation(tmp_path):
    train, chosen = treebank.read(TRAIN)[:40], set()
    for seed in range(8):
        outcome = grael.discover(train, DEV, tmp_path / "m", agents=5, overlap=0.3, seed=seed)
        saved = treebank.score(DEV, treebank.parse(tmp_path / "m", DEV))
        assert saved.f1 == max(s.f1 for name, s in outcome.scores.items() if name != "baseline")
        first_stage = outcome.halted <= outcome.stages[0][-1].number
        assert first_stage == (outcome.chosen == "GRAEL-2")
        chosen.add(first_stage)
    assert chosen == {True, False}
