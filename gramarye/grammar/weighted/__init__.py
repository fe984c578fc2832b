"""Lexicons with weights as probabilistic grammars: likeliest derivations and expected counts."""
