"""GRAEL-3: a society founded on trees that an inducer gives to bare sentences."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from gramarye.base.deadline import with_timeout
from gramarye.base.errors import InputError, choose
from gramarye.base.files import PathLike
from gramarye.base.progress import track
from gramarye.grael.inducer_agents import InducerAgents
from gramarye.grael.outcome import Outcome
from gramarye.grael.running import evolve
from gramarye.grael.settings import Preset, resolved
from gramarye.grael.species import Species
from gramarye.grael.systems import held_out, run_of, species_of
from gramarye.grael.world import World, deal
from gramarye.treebank.inducers import Contexts, Inducer, MutualInformation
from gramarye.treebank.parser import Parser
from gramarye.treebank.penn import Trees
from gramarye.treebank.sentences import Input, Sentence, read_sentences
from gramarye.treebank.training import generator

Variant = Literal["3a", "3b", "3ab-2"]
Induce = Callable[[Sequence[Sentence]], Parser]

_INDUCERS: dict[str, Induce] = {"mi": MutualInformation.induced, "ccm": Contexts.induced}
#: Without gold trees, a tenth of the sentences are held out, but no more than these.
_HELD_OUT = 300


@with_timeout
def induce(
    sentences: Any,
    output: PathLike | None = None,
    *,
    input: Input | None = None,
    preset: Preset = "default",
    inducer: Literal["mi", "ccm"] | Induce | None = None,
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
    run = run_of(output, options)
    inducer = inducer or ("mi" if preset == "paper" else "ccm")
    if isinstance(inducer, str):
        choose("inducer", inducer, *_INDUCERS)
    fit = _INDUCERS[inducer] if isinstance(inducer, str) else inducer
    if len(found := [each for each in read_sentences(sentences, input) if each.words]) < 3:
        raise InputError(f"induction needs at least 3 sentences, and there are {len(found)}")
    whole = fit(found)
    own = isinstance(whole, Inducer) and options.get("model") is None
    variant = variant or ("3ab-2" if own else "3a")
    choose("variant", variant, "3a", "3b", "3ab-2")
    if variant == "3ab-2" and not own:
        raise InputError(
            "in 3ab-2 the agents are an Inducer themselves; leave out model, or take 3a"
        )
    trees = [whole.tree(each) for each in track(found, "Giving the sentences trees")]
    if validation is None:
        order = generator(options.get("seed") or 0).permutation(len(trees)).tolist()
        size = min(_HELD_OUT, max(1, len(trees) // 10))
        gold, trees = ([trees[at] for at in sorted(part)] for part in (order[:size], order[size:]))
    else:
        gold = held_out(validation)
    settings = resolved(preset, "inducer" if variant == "3ab-2" else "pcfg", len(trees), options)
    if variant == "3b":
        owners = deal(len(trees), settings)
        for slot in track(range(settings.agents), "Giving each agent its trees"):
            numbers = np.flatnonzero(owners == slot).tolist()
            dealt = [Sentence(trees[at].words, trees[at].tags) for at in numbers]
            for at, tree in zip(numbers, map(fit(dealt).tree, dealt), strict=True):
                trees[at] = tree
    species: Species
    if variant == "3ab-2":
        assert isinstance(whole, Inducer)
        species = InducerAgents(trees, settings, whole)
    else:
        species = species_of(trees, settings)
    world = World(species, gold, spans=True)
    return evolve(f"GRAEL-{variant.upper()}", world, run, gold=validation is not None)
