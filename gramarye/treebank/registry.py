"""The kinds of parser. A new one is a subclass of ``Parser`` in its own file, and a line here."""

from gramarye.base.errors import choose
from gramarye.treebank.archive import Stored
from gramarye.treebank.induction.ccm import ConstituentContext
from gramarye.treebank.induction.inducer import Inducer
from gramarye.treebank.induction.mutual_information import MutualInformation
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.parser import Parser
from gramarye.treebank.pcfg.consensus import Consensus
from gramarye.treebank.pcfg.parser import Pcfg
from gramarye.treebank.pmpg.parser import Pmpg
from gramarye.treebank.training import Trainable
from gramarye.treebank.voting import Vote

#: Model files may hold any of these. ``train`` takes the trainable ones, ``induce`` the inducers.
PARSERS: tuple[type[Parser], ...] = (
    Pcfg,
    Pmpg,
    Latent,
    Consensus,
    Vote,
    ConstituentContext,
    MutualInformation,
)


def trainable(model: str) -> type[Trainable]:
    """The parser that is trained from trees under a name."""
    found = {each.kind: each for each in PARSERS if issubclass(each, Trainable)}
    choose("model", model, *found)
    return found[model]


def inducer_named(name: str) -> type[Inducer]:
    """The parser that is induced from sentences under a name."""
    found = {each.kind: each for each in PARSERS if issubclass(each, Inducer)}
    choose("inducer", name, *found)
    return found[name]


def restored_parser(state: Stored) -> Parser:
    """The parser that a model file holds, of whichever kind."""
    return {each.kind: each for each in PARSERS}[state["kind"]].restored(state)
