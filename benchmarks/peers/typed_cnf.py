"""The typed peers: a plain CNF encoding, given to Ganak, CaDiCaL or RC2. Uses nothing of gramarye.

Usage: python typed_cnf.py count|forced|drop|fewest CORPUS
"""

import sys
from decimal import Decimal
from functools import cache
from itertools import pairwise

#: The most categories of a token. gramarye is given no such bound.
SLOTS = 4


@cache
def read_type(text):
    """A basic type as a string, a function as a pair."""
    if not text.startswith("<"):
        return text
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "<") - (character == ">")
        if character == "," and depth == 1:
            return read_type(text[1:at]), read_type(text[at + 1 : -1])
    raise ValueError(text)


class Encoding:
    """Each gate is defined by an equivalence, so models and assignments correspond one to one."""

    def __init__(self, path, apart=False):
        """With ``apart``, each use of a token has slashes of its own."""
        with open(path, encoding="utf-8") as file:
            sentences = [line.split() for line in file if line.strip() and line[0] != "#"]
        self.variables = 0
        self.clauses = []
        self.gates = {}
        self.uses = {}
        sentences = [[self.use(token, apart) for token in sentence] for sentence in sentences]
        self.slashes = self.variables
        self.roots = list(map(self.parse, sentences))

    def use(self, token, apart):
        uses = self.uses.setdefault(token, [])
        if apart or not uses:
            type_ = read_type(token.rpartition(":")[2])
            uses.append((type_, self.pretreat(type_)))
        return uses[-1]

    def fresh(self):
        self.variables += 1
        return self.variables

    def pretreat(self, type_):
        if isinstance(type_, str):
            return None
        return self.fresh(), self.pretreat(type_[0]), self.pretreat(type_[1])

    def both(self, literals):
        literals = tuple(sorted(set(literals)))
        if len(literals) == 1:
            return literals[0]
        if literals not in self.gates:
            gate = self.gates[literals] = self.fresh()
            self.clauses += [[-gate, literal] for literal in literals]
            self.clauses.append([gate, *(-literal for literal in literals)])
        return self.gates[literals]

    def same(self, a, b):
        if a is None or a == b:
            return []
        key = "=", *sorted((a[0], b[0]))
        if key not in self.gates:
            gate, x, y = self.fresh(), a[0], b[0]
            self.gates[key] = gate
            self.clauses += [[-gate, -x, y], [-gate, x, -y], [gate, x, y], [gate, -x, -y]]
        return [self.gates[key], *self.same(a[1], b[1]), *self.same(a[2], b[2])]

    def parse(self, tokens):
        n = len(tokens)
        chart = {(i, i + 1): {token: None} for i, token in enumerate(tokens)}
        for width in range(2, n + 1):
            for i in range(n - width + 1):
                cell = chart[i, i + width] = {}
                for k in range(i + 1, i + width):
                    for left in chart[i, k].items():
                        for right in chart[k, i + width].items():
                            for head, argument, sign in (left, right, 1), (right, left, -1):
                                (type_, slashes), _ = head
                                if slashes and type_[0] == argument[0][0]:
                                    ways = cell.setdefault((type_[1], slashes[2]), [])
                                    ways.append((sign, head, argument))
        return self.literal(chart[0, n]["t", None], {})

    def literal(self, ways, done):
        """Only items that some parse uses get a gate."""
        if ways is None:
            return self.both([])
        if id(ways) not in done:
            failures = []
            for sign, ((_, slashes), head), ((_, wanted), argument) in ways:
                below = [self.literal(part, done) for part in (head, argument) if part]
                needs = [sign * slashes[0], *self.same(slashes[1], wanted), *below]
                failures.append(-self.both(needs))
            done[id(ways)] = -self.both(failures)
        return done[id(ways)]


def count(encoding):
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(encoding.variables)
    counter.add_clauses(encoding.clauses + [[root] for root in encoding.roots])
    return Decimal(counter.count())


def forced(encoding):
    from pysat.solvers import Cadical195

    solver = Cadical195(bootstrap_with=encoding.clauses + [[root] for root in encoding.roots])
    solver.solve()
    model = solver.get_model()[: encoding.slashes]
    return sum(not solver.solve(assumptions=[-literal]) for literal in model)


def least_cost(hard, soft):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    formula = WCNF()
    formula.extend(hard)
    for literal in soft:
        formula.append([literal], weight=1)
    solver = RC2(formula)
    solver.compute()
    return solver.cost


def drop(encoding):
    return least_cost(encoding.clauses, encoding.roots)


def fewest(encoding):
    """The extra entries. Each use equals a slot of its token; the first use is the first slot."""
    soft = []
    for (type_, first), *others in encoding.uses.values():
        if first is None or not others:
            continue
        slots = [first, *(encoding.pretreat(type_) for _ in others[: SLOTS - 1])]
        opened = [encoding.both([]), *(encoding.fresh() for _ in slots[1:])]
        encoding.clauses += [[-later, earlier] for earlier, later in pairwise(opened)]
        soft += [-literal for literal in opened[1:]]
        for _, use in others:
            pairs = zip(opened, slots, strict=True)
            options = [
                encoding.both([is_open, *encoding.same(use, slot)]) for is_open, slot in pairs
            ]
            encoding.clauses.append(options)
    return least_cost(encoding.clauses + [[root] for root in encoding.roots], soft)


if __name__ == "__main__":
    task = {"count": count, "forced": forced, "drop": drop, "fewest": fewest}[sys.argv[1]]
    print(task(Encoding(sys.argv[2], apart=task is fewest)))
