"""Probabilistic context-free grammars: read off a treebank, and parsed by CKY."""
