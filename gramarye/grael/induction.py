"""GRAEL-3 (De Pauw 2003, section 6): a society founded on the trees that an inducer gives."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, cast

import numpy as np

from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, choose
from gramarye.base.files import PathLike
from gramarye.base.progress import track
from gramarye.grael.agents.inducer import InducerAgents
from gramarye.grael.agents.registry import species_for
from gramarye.grael.agents.species import Species
from gramarye.grael.environment import Environment, deal
from gramarye.grael.evolution import RunOptions, evolve
from gramarye.grael.outcome import Outcome
from gramarye.grael.settings import Preset, Settings, settings_for
from gramarye.grael.systems import held_out
from gramarye.treebank.files import Trees
from gramarye.treebank.induction.inducer import Inducer
from gramarye.treebank.parser import Parser
from gramarye.treebank.registry import inducer_named
from gramarye.treebank.sentences import InputKind, InputSentence, read_sentences, too_long
from gramarye.treebank.training import seeded_generator
from gramarye.treebank.trees import Tree

Variant = Literal["3a", "3b", "3ab-2"]
Induce = Callable[[Sequence[InputSentence]], Parser]

#: Without gold trees, a tenth of the sentences are held out, but no more than these.
_HELD_OUT = 300


@with_timeout
def induce(
    sentences: Any,
    output: PathLike | None = None,
    *,
    input: InputKind | None = None,
    preset: Preset = "default",
    inducer: str | Induce | None = None,
    variant: Variant | None = None,
    validation: Trees = None,
    **options: Any,
) -> Outcome:
    """GRAEL-3. No brackets are read from ``sentences``; the rest is as for ``optimize``.

    Args:
        inducer: ``ccm``; ``mi``, which is the paper's; or a function from sentences to a parser.
        variant: In ``3a`` the inducer sees all the sentences, in ``3b`` each agent's own, and
            agents are treebank parsers. In ``3ab-2``, the default unless ``model`` is given, they
            parse with the inducer itself.
        validation: Gold trees, if there are any. Without them, fitness is agreement with the
            inducer on held-out sentences.
    """
    run = RunOptions.taken(options, output, sentences, validation)
    inducer = inducer or ("mi" if preset == "paper" else "ccm")
    fit = inducer_named(inducer).induced if isinstance(inducer, str) else inducer
    found = [s for s in read_sentences(sentences, input) if s.words and not too_long(s)]
    if len(found) < 3:
        raise InputError(f"induction needs at least 3 sentences, and there are {len(found)}")
    whole = fit(found)
    variant = _settled(variant, isinstance(whole, Inducer) and options.get("model") is None)
    trees = [whole.tree(each) for each in track(found, "Giving the sentences trees")]
    if validation is None:
        gold, trees = _set_aside(trees, options.get("seed") or 0)
    else:
        gold = held_out(validation)
    usual_model = "inducer" if variant == "3ab-2" else "pcfg"
    settings = settings_for(preset, usual_model, len(trees), options)
    if variant == "3b":
        trees = _induced_apart(trees, fit, settings)
    species: Species
    if variant == "3ab-2":
        species = InducerAgents(trees, settings, cast(Inducer, whole))
    else:
        species = species_for(trees, settings)
    environment = Environment(species, gold, spans=True)
    return evolve(f"GRAEL-{variant.upper()}", environment, run, gold=validation is not None)


def _settled(variant: Variant | None, inducer_can_be_agent: bool) -> Variant:
    """The variant that was asked for, if it is possible, or else the default."""
    if variant is None:
        return "3ab-2" if inducer_can_be_agent else "3a"
    choose("variant", variant, "3a", "3b", "3ab-2")
    if variant == "3ab-2" and not inducer_can_be_agent:
        raise InputError("in 3ab-2 the agents are inducers; leave out `model`, or take 3a")
    return variant


def _set_aside(trees: list[Tree], seed: int) -> tuple[list[Tree], list[Tree]]:
    """Some induced trees to stand in for gold ones, and the rest."""
    order = seeded_generator(seed).permutation(len(trees)).tolist()
    size = min(_HELD_OUT, max(1, len(trees) // 10))
    return [trees[at] for at in sorted(order[:size])], [trees[at] for at in sorted(order[size:])]


def _induced_apart(trees: list[Tree], fit: Induce, settings: Settings) -> list[Tree]:
    """GRAEL-3B: each agent's trees come from an inducer that has seen only its own sentences."""
    trees, owners = list(trees), deal(len(trees), settings)
    for slot in track(range(settings.agents), "Giving each agent its trees"):
        numbers = np.flatnonzero(owners == slot).tolist()
        dealt = [InputSentence.of(trees[at]) for at in numbers]
        for at, tree in zip(numbers, fit(dealt).parse_batch(dealt), strict=True):
            trees[at] = tree
    return trees
