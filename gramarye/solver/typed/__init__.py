"""Learning from sentences with semantic types (Tellier, section 4)."""
