"""The fewest typed sentences to drop, by Z3's own MaxSAT on gramarye's formulas.

Usage: python typed_optimize.py CORPUS SECONDS
"""

import sys
from collections import Counter
from pathlib import Path

import z3

import gramarye
from gramarye.encodings.typed.forest import variables_of
from gramarye.encodings.typed.smt import BOOLEANS

weights = Counter(gramarye.learn(Path(sys.argv[1])).problem.constraints.values())
soft = (f"(assert-soft {BOOLEANS.formula(each)} :weight {n})" for each, n in weights.items())
optimiser = z3.Optimize()
# The fastest of its engines on these corpora.
optimiser.set(maxsat_engine="pd-maxres", timeout=1000 * int(sys.argv[2]))
optimiser.from_string(BOOLEANS.declare(variables_of(weights)) + "".join(soft))
solved = optimiser.check() == z3.sat
print(optimiser.model().eval(optimiser.objectives()[0]) if solved else "unknown")
