r"""Telling nouns and prepositional phrases from verb phrases, where all have the type ``<e,t>``.

With Montague's types, one word that is both noun and verb makes every noun an ``e\S`` in the
lexicon with the fewest entries. Splitting that category keeps each sentence's tree, and gives every
occurrence of ``<e,t>`` in it a kind, as latent annotations do in a PCFG (Matsuzaki, Miyao and
Tsujii 2005).
"""
