"""Z3's part: the fewest entries that derive some of the examples.

Each use of a word has variables of its own, and a token has *slots* for its categories. The
Boolean ``within(token, m)`` says that each of its uses equals one of its first m slots. A token
gets a further slot only when ``within`` for its last is in an unsatisfiable core, as the sums of
OLL do (Andres and others 2012), so a word with thousands of uses needs just a few.

Uses that no parse lets share a category are slots themselves. That breaks the symmetry of the
slots, and spares Z3 the proofs of pigeonhole formulas.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from gramarye.encodings.smtlib import asserted, declared, disjunction
from gramarye.encodings.typed.equations import SLASHES, Values
from gramarye.encodings.typed.forest import Constraint, demand
from gramarye.encodings.typed.problem import TypedProblem, unequal
from gramarye.encodings.typed.smt import theory_of
from gramarye.grammar.sentence import Token
from gramarye.solver.method import shown_to_z3
from gramarye.solver.typed.maxsat import MaxRes
from gramarye.solver.typed.valued.draft import Example
from gramarye.solver.z3_session import Session

#: Some of a category's values, by their positions.
_Partial = Mapping[int, int]


@dataclass
class _Slots:
    """The variables of a token's slots and uses, and ``within`` for each number of slots."""

    slots: list[range]
    most: int
    uses: list[range] = field(default_factory=list)
    within: dict[int, str] = field(default_factory=dict)

    def has_more_uses(self) -> bool:
        """Whether there are more uses than slots were added for them."""
        return len(self.uses) >= len(self.within)


class EntrySolver:
    """A solver that takes examples as they come. With ``minimise``, its lexicons are least.

    Only examples that are known to have a lexicon can be minimised.
    """

    def __init__(self, problem: TypedProblem, seed: int, minimise: bool) -> None:
        self.problem = problem
        self.minimise = minimise
        self.theory = theory_of(problem)
        self.seed = seed
        self.session = Session(self.theory.logic, seed)
        self._script: list[str] = []
        self._add(self.theory.declare([]))
        self.soft = MaxRes(self._add)
        self.tokens: dict[Token, _Slots] = {}
        #: The variables of each word of the positive examples, by their numbers.
        self.words: dict[int, dict[int, range]] = {}
        self.negatives: list[Example] = []
        self._owners: dict[str, Token] = {}
        self._free = problem.variables.end
        self._declared = self._free
        self._names: list[str] = []
        self._formulas: list[str] = []
        assumed = [token for token in problem.entries if token in problem.variables.assumed_tokens]
        own = (variable for token in assumed for variable in problem.entries[token])
        self._add(declared(map(self.theory.term, own), self.theory.sort))
        self._require(demand([pair]) for pair in problem.variables.assumed if max(pair) < 0)
        for token in assumed:
            self._open(token, [problem.entries[token]])

    # Building the formula.

    def _add(self, script: str) -> None:
        self._script.append(script)
        self.session.add(script)

    def _variables(self, token: Token) -> range:
        start, self._free = self._free, self._free + self.problem.pretreatment.size(token[1])
        return range(start, self._free)

    def _require(self, constraints: Iterable[Constraint]) -> None:
        self._formulas += map(self.theory.formula, constraints)

    def _conditions(self, token: Token, own: range) -> list[Constraint]:
        barred = [slash for slash in SLASHES if slash not in self.problem.slashes]
        return self.problem.conditions(token, own) + [unequal(x, s) for x in own for s in barred]

    def _flush(self) -> None:
        variables = map(self.theory.term, range(self._declared, self._free))
        declarations = declared(variables, self.theory.sort) + declared(self._names)
        self._add(declarations + asserted(self._formulas))
        self._declared, self._names, self._formulas = self._free, [], []

    def add(self, examples: Mapping[int, Example], negatives: Sequence[Example] = ()) -> None:
        """Take further examples. Each token of a negative one must be known, or in a positive."""
        uses: dict[Token, list[tuple[range, _Partial]]] = {}
        for number, example in examples.items():
            self.words[number] = {at: self._variables(token) for at, token in example.tokens}
            constraint = self.problem.pretreatment.over(example.types, self.words[number].values())
            self._require([constraint])
            fixed = constraint.fixed()
            for at, token in example.tokens:
                own = self.words[number][at]
                partial = {place: fixed[x] for place, x in enumerate(own) if x in fixed}
                uses.setdefault(token, []).append((own, partial))
        for token, new in uses.items():
            if token not in self.tokens:
                self._open(token, [] if token in self.problem.variables.known else _distinct(new))
            for own, _ in new:
                self._use(token, own)
        for negative in negatives:
            for _, token in negative.tokens:
                if token not in self.tokens:
                    self._open(token, [])
            self.negatives.append(negative)
            self._exclude(negative)
        shown_to_z3(s.line for each in [*examples.values(), *negatives] for s in each.sentences)

    def _open(self, token: Token, slots: list[range]) -> None:
        """Give a token its first slots: these, and as many more as it has known categories."""
        known = self.problem.known_values(token)
        slots = slots + [self._variables(token) for _ in known[len(slots) :]]
        for slot, values in zip(slots, known, strict=False):
            self._require([demand(zip(slot, values, strict=True))])
        for slot in slots:
            self._require(self._conditions(token, slot))
        self.tokens[token] = own = _Slots(slots, len(known) + self.problem.room(token))
        if len(slots) > own.most:
            self._formulas.append("false")
        self._bound(token)

    def _bound(self, token: Token) -> None:
        """Ask that a token's uses keep to the slots that it has now."""
        own = self.tokens[token]
        level = len(own.slots)
        own.within[level] = name = f"within{len(self._owners)}"
        self._owners[name] = token
        self._names.append(name)
        if level >= own.most:
            self._formulas.append(name)
        else:
            self.soft.wanted[name] = None
        if level - 1 in own.within:
            self._formulas.append(f"(=> {own.within[level - 1]} {name})")
        self._formulas += (self._among(own, use, level) for use in own.uses)

    def _use(self, token: Token, use: range) -> None:
        own = self.tokens[token]
        if use not in own.slots:
            own.uses.append(use)
            self._require(self._conditions(token, use))
            self._formulas += (self._among(own, use, level) for level in own.within)

    def _among(self, own: _Slots, use: range, level: int) -> str:
        same = [self.theory.all_of(zip(use, slot, strict=True)) for slot in own.slots[:level]]
        return f"(=> {own.within[level]} {disjunction(same)})"

    def _exclude(self, negative: Example) -> None:
        choices = {at: self.tokens[token].slots for at, token in negative.tokens}
        constraint = self.problem.pretreatment.among(negative.types, choices)
        self._require([constraint._replace(negated=True)])

    def _grow(self, core: Iterable[str]) -> None:
        """Give a further slot to each token whose bound is in a core."""
        for token in [self._owners[name] for name in core if name in self._owners]:
            self.tokens[token].slots.append(self._variables(token))
            self._bound(token)
            for negative in self.negatives:
                if any(token == other for _, other in negative.tokens):
                    self._exclude(negative)
        self._flush()

    # Solving.

    def solve(self) -> bool:
        """Whether the examples so far have a lexicon."""
        self._flush()
        while not self.session.check(list(self.soft.wanted)):
            core = self.session.core()
            if not self.minimise:
                # More slots than uses cannot help, so a core of such bounds is a refutation.
                core = [name for name in core if self.tokens[self._owners[name]].has_more_uses()]
            if not core:
                return False
            (self.soft.resolve if self.minimise else self.soft.give_up)(core)
            self._grow(core)
        return True

    def nearest(self, wishes: Mapping[tuple[int, int], tuple[Values, float]]) -> dict[int, int]:
        """After :meth:`solve`: a model in which many words have the category wished for them.

        A word is an example's number and a position. A variable that the model lacks is free.
        """
        strengths, meanings = {}, []
        for (number, at), (values, strength) in wishes.items():
            strengths[name := f"wish{number}.{at}"] = strength
            equations = zip(self.words[number][at], values, strict=True)
            meanings.append(f"(=> {name} {self.theory.all_of(equations)})")
        # A solver of its own, since what is granted now may not be possible with more examples.
        script = [*self._script, declared(strengths), asserted([*self.soft.wanted, *meanings])]
        session = Session(self.theory.logic, self.seed, "".join(script))
        session.grant(strengths)
        problem = self.problem
        assumed = [x for token in problem.variables.assumed_tokens for x in problem.entries[token]]
        variables = [*sorted(assumed), *range(problem.variables.end, self._free)]
        return self.theory.read(session.model(), variables)


def _distinct(uses: Iterable[tuple[range, _Partial]]) -> list[range]:
    """Some uses of which no two can have the same category: a clique, found greedily."""
    clique: list[tuple[range, _Partial]] = []
    for own, fixed in sorted(uses, key=lambda use: -len(use[1])):
        if all(any(fixed.get(at, v) != v for at, v in other.items()) for _, other in clique):
            clique.append((own, fixed))
    return [own for own, _ in clique]
