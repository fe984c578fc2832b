"""Scoring a lexicon against a gold lexicon or a bank."""
