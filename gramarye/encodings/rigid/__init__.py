"""A plain corpus as constraints on categories (Tellier, section 3.1)."""
