"""The kinds of agent. A new one is a subclass of ``Species`` in its own file, and a line here."""

from collections.abc import Sequence
from functools import partial

from gramarye.grael.agents.latent import LatentAgents
from gramarye.grael.agents.pcfg import PcfgAgents
from gramarye.grael.agents.pmpg import PmpgAgents
from gramarye.grael.agents.retrained import RetrainedAgents
from gramarye.grael.agents.species import Species
from gramarye.grael.settings import Settings
from gramarye.treebank.registry import trainable
from gramarye.treebank.trees import Tree

#: By the name of their parser. A trainable parser that is not listed gets ``RetrainedAgents``.
SPECIES: dict[str, type[Species]] = {
    "pcfg": PcfgAgents,
    "pmpg": PmpgAgents,
    "latent": LatentAgents,
}


def species_for(trees: Sequence[Tree], settings: Settings) -> Species:
    """The kind of agent that the settings' ``model`` stands for: a name, a class or a function."""
    model = settings.model
    if isinstance(model, type) and issubclass(model, Species):
        return model(trees, settings)
    if callable(model):
        return RetrainedAgents(trees, settings, model)
    if model in SPECIES:
        return SPECIES[model](trees, settings)
    parser, options = trainable(model), settings.training()
    parser.check(options)
    return RetrainedAgents(trees, settings, partial(parser.trained, options=options))
