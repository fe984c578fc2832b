"""What every kind of agent must do, and that a new parser or agent needs only its registry."""

import numpy as np
import pytest

from gramarye import InputError, grael, treebank
from gramarye.grael.agents.registry import SPECIES, species_for
from gramarye.grael.agents.retrained import RetrainedAgents
from gramarye.grael.games import play
from gramarye.grael.noisy_channel import NoisyChannel
from gramarye.treebank import registry
from gramarye.treebank.training import Trainable, seeded_generator
from tests.tree_samples import DEV, TRAIN

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@pytest.mark.parametrize("model", [*SPECIES, treebank.train])
def test_a_lost_game_changes_a_listener_and_not_its_old_genes(model):
    trees, random = treebank.read(TRAIN)[:20], seeded_generator(0)
    species = species_for(trees, grael.Settings(model=model))
    genes = species.newborn((np.arange(20) < 2) * 1.0, random)
    before = {name: np.copy(value) for name, value in genes.items()}
    listener = species.listener(genes)
    games = [play(tree, number, listener, 3) for number, tree in enumerate(trees)]
    assert sum(game.new_rules for game in games) > 0
    assert all(np.array_equal(genes[name], before[name]) for name in genes)
    child = species.cross(listener.genes(), listener.genes(), random)
    parsers = species.parser(genes), species.parser(child), species.committee([child, child])
    young, taught, committee = (treebank.score(trees, p.parse_all(trees)).f1 for p in parsers)
    assert young < min(taught, committee)


class Branching(Trainable):
    kind = "branching"

    @classmethod
    def trained(cls, trees, options):
        return cls()

    @classmethod
    def restored(cls, state):
        return cls()

    def state(self):
        return {}

    def tree(self, sentence):
        return treebank.right_branching(sentence)


def test_a_registered_parser_trains_saves_and_plays(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "PARSERS", (*registry.PARSERS, Branching))
    common = TRAIN, "--model", "branching", "-o", tmp_path / "model"
    for command in (["treebank", "train"], ["grael", "optimize", "--validation", DEV]):
        assert cli(*command, *common).code == 0
        parsed = cli("treebank", "parse", tmp_path / "model", stdin="a b c").out
        assert parsed == "(ROOT (X (X a) (X (X b) (X c))))\n"


def test_only_agents_with_a_channel_can_discover():
    class Own(RetrainedAgents):
        def __init__(self, trees, settings):
            super().__init__(trees, settings, treebank.train)

    for model in ("latent", Own):
        with pytest.raises(InputError, match="discover takes agents that hold flat rules"):
            grael.discover(TRAIN, DEV, model=model)
    Own.channel = lambda self: NoisyChannel(self.trees, treebank.Binarisation())
    assert grael.discover(TRAIN, DEV, model=Own, agents=2, rounds=1).system == "GRAEL-2+1"
