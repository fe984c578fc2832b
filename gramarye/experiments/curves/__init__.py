"""Learning curves: how a learner does as the sentences come in."""
