"""Traces, teaching sets, the active learner and learning curves."""
