"""Typed learning where a word and type may have several categories."""
