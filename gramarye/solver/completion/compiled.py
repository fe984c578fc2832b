"""The inside-outside algorithm as machine code. Importing this imports numba."""

from numba.extending import register_jitable

from gramarye.base.kernels import kernel
from gramarye.solver.completion import inside_outside

for step in inside_outside.STEPS:
    register_jitable(step)
parse_sentences = kernel(inside_outside.parse_sentences)
