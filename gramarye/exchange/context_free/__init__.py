"""From a context-free grammar to a categorial one with the same language."""
