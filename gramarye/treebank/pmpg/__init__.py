"""De Pauw's pattern-matching probabilistic grammar: a PCFG reranked by a memory of subtrees."""
