"""A typed corpus as constraints on slashes (Tellier, section 4.2)."""
