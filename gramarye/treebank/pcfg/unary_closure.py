"""Summing over all chains of unary rules, cycles included (Stolcke 1995)."""

import numpy as np

from gramarye.treebank.pcfg.chart import ChartGrammar, UnaryRules

#: Each round doubles the length of the chains.
_MOST_ROUNDS = 60


def unary_closure(grammar: ChartGrammar) -> ChartGrammar:
    """The grammar with one unary rule for all the chains from one symbol to another.

    With the unary rules as a matrix U, that is U + U² + U³ + ... A chain has no rule's number.
    """
    unary = grammar.unary
    symbols, places = np.unique([unary.child, unary.parent], return_inverse=True)
    power = np.zeros((len(symbols), len(symbols)))
    np.add.at(power, tuple(places.reshape(2, -1)), grammar.unary_probabilities)
    # With chains of up to n rules, and power = Uⁿ: the chains of up to 2n, and U²ⁿ.
    chains = power.copy()
    for _ in range(_MOST_ROUNDS):
        if not (power > 1e-30).any():
            break
        chains, power = chains + chains @ power, power @ power
    child, parent = np.nonzero(chains)
    unnumbered = np.zeros(len(child), int)
    closed = UnaryRules.of(symbols[parent], symbols[child], unnumbered, len(grammar.totals))
    return grammar._replace(unary=closed, unary_probabilities=chains[child, parent])
