"""The typed peers: a plain CNF encoding, given to Ganak, CaDiCaL or RC2. Uses nothing of gramarye.

Usage: python typed_cnf.py count|forced|drop CORPUS
"""

import sys
from decimal import Decimal
from functools import cache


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

    def __init__(self, path):
        with open(path, encoding="utf-8") as file:
            sentences = [line.split() for line in file if line.strip()]
        self.variables = 0
        self.clauses = []
        self.gates = {}
        entries = {}
        for sentence in sentences:
            for token in sentence:
                if token not in entries:
                    type_ = read_type(token.rpartition(":")[2])
                    entries[token] = type_, self.pretreat(type_)
        self.slashes = self.variables
        self.roots = [self.parse([entries[token] for token in s]) for s in sentences]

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


def drop(encoding):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    formula = WCNF()
    formula.extend(encoding.clauses)
    for root in encoding.roots:
        formula.append([root], weight=1)
    solver = RC2(formula)
    solver.compute()
    return solver.cost


if __name__ == "__main__":
    print({"count": count, "forced": forced, "drop": drop}[sys.argv[1]](Encoding(sys.argv[2])))
