"""Word clustering for latent grammars: each tagged word lies in ever narrower classes.

They are its tag, its shape, its last two letters, and the word itself without case. A word's
states are smoothed towards those of its classes, and an unknown word takes the narrowest it has.
"""

import numpy as np

from gramarye.treebank.kernels.arrays import Array, TagLattice
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.lexicon import token_words, word_shape
from gramarye.treebank.sentences import InputSentence

_Key = tuple[int | str, ...]


def _keys(word: str, tag: int) -> tuple[_Key, ...]:
    """The classes of a tagged word, the widest first."""
    lower = word.lower()
    shape = word_shape(lower)
    return (tag,), (tag, shape), (tag, shape, lower[-2:]), (tag, shape, "", lower)


class WordClasses:
    """The tree of classes over a grammar's words. A class's number is above its parent's."""

    def __init__(self, grammar: TreebankGrammar) -> None:
        self.grammar, lexicon = grammar, grammar.lexicon
        self._numbers: dict[_Key, int] = {(tag,): n for n, tag in enumerate(lexicon.tags.values())}
        self._of_pair: dict[tuple[str, int], int] = {}
        parents = [-1] * len(self._numbers)
        for pair in lexicon.entries:
            number = -1
            for key in _keys(*pair):
                if key not in self._numbers:
                    self._numbers[key] = len(parents)
                    parents.append(number)
                number = self._numbers[key]
            self._of_pair[pair] = number
        #: For each class, the next wider one or -1, and its tag.
        self.parent, self.tag = np.array(parents), np.array([key[0] for key in self._numbers])
        #: The class of each entry of the word model.
        self.of_entry = np.array(list(self._of_pair.values()))

    def narrowest(self, word: str, tag: int) -> int:
        """The narrowest class of a tagged word that training has seen."""
        if (word, tag) in self._of_pair:
            return self._of_pair[word, tag]
        return next(
            self._numbers[key] for key in reversed(_keys(word, tag)) if key in self._numbers
        )

    def of(self, sentence: InputSentence, tokens: TagLattice) -> Array:
        """The same for each token of a sentence."""
        return np.array([self.narrowest(word, tag) for word, tag in token_words(sentence, tokens)])
