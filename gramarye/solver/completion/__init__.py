"""Completing a lexicon: statistics choose among candidate categories, and Z3 does the rest."""
