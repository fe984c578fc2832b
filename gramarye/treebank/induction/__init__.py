"""Inducers: parsers that are learned from sentences without trees."""
