"""Hill climbing for a plausible typed grammar: open slashes follow forced ones of their type."""

import random
from collections import Counter
from collections.abc import Callable, Iterator

from gramarye.base.budget import spend
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Substitution
from gramarye.grammar.types import Type
from gramarye.solver.method import used
from gramarye.solver.typed.engine import TypedEngine

#: A slash's place: the type, and the position among that type's variables.
Place = tuple[Type | None, int]


def climb(engine: TypedEngine, offer: Callable[[Substitution], bool]) -> Iterator[None]:
    """Offer one hypothesis at each step, without end. ``offer`` says if it is the best so far.

    The first prefers in each place the slash that most forced variables have there. Each later
    one turns the preference of one place, and keeps the turn if it was an improvement.
    """
    used("hill climbing")
    entries, forced = engine.problem.entries, engine.forced()
    places = {x: (token[1], at) for token, own in entries.items() for at, x in enumerate(own)}
    votes: Counter[Place] = Counter()
    for variable, slash in forced.items():
        votes[places[variable]] += 1 if slash == FORWARD else -1
    undecided = engine.undecided()

    def attempt() -> bool:
        spend(10 * len(places))
        tallies = {x: votes[places[x]] for x in undecided}
        wanted = {x: (FORWARD if n >= 0 else BACKWARD, abs(n)) for x, n in tallies.items()}
        return offer(engine.nearest(wanted))

    attempt()
    yield
    rng = random.Random(engine.seed)
    while undecided:
        place = places[rng.choice(undecided)]
        before = votes[place]
        votes[place] = -before or -1
        if not attempt():
            votes[place] = before
        yield
