"""Learning from plain sentences or structures: rigid and k-valued grammars (section 3.1)."""
