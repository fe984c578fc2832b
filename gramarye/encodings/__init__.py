"""A corpus as solver-neutral constraints, and their forms for each solver. Nothing here solves."""
