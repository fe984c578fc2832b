"""Comparing hypotheses by their languages, and searching for the most plausible one."""
