"""Searching a typed space for likely hypotheses: open slashes follow those of the same type."""

import random
from collections import Counter
from collections.abc import Generator

from gramarye.encodings.equations import BACKWARD, FORWARD, SLASHES, Substitution, merged
from gramarye.encodings.smtlib import asserted, declared, variables_of
from gramarye.grammar.types import Type
from gramarye.solver.typed_z3 import TypedZ3

#: A slash's place: the type, and the position among that type's variables.
Place = tuple[Type | None, int]


def proposals(engine: TypedZ3) -> Generator[Substitution, bool, None]:
    """Hypotheses without end. The caller sends back whether each was the best so far.

    The first prefers in each place the slash that most forced variables have there. Each later
    one turns the preference of one place, and keeps the turn if it was an improvement.
    """
    assert engine.reduced is not None
    constraints, theory = engine.reduced.binding(), engine.theory
    variables = variables_of(constraints)
    places = {
        x: (token[1], at)
        for token, own in engine.problem.entries.items()
        for at, x in enumerate(own)
    }
    votes: Counter[Place] = Counter()
    for variable, slash in engine.forced.items():
        votes[places[variable]] += 1 if slash == FORWARD else -1
    session = engine.session(theory, constraints)
    switches = {
        f"p{variable}{slash}": (variable, slash) for variable in variables for slash in SLASHES
    }
    session.add(
        declared(switches) + asserted(f"(=> {s} {theory.all_of([e])})" for s, e in switches.items())
    )
    rng, turned = random.Random(engine.seed), None
    while True:
        wanted = {
            f"p{x}{FORWARD if votes[places[x]] >= 0 else BACKWARD}": abs(votes[places[x]])
            for x in variables
        }
        while not session.check(list(wanted)):
            del wanted[min(session.core(), key=wanted.__getitem__)]
        model = theory.read(session.model(), variables)
        improved = yield merged([engine.reduced.settled, engine.generalised(constraints, model)])
        if turned and not improved:
            votes[turned[0]] = turned[1]
        if not variables:
            return
        place = places[rng.choice(variables)]
        turned = place, votes[place]
        votes[place] = -votes[place] or -1
