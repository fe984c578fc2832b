"""A grammar's latent annotations: each symbol has hidden states, with their own rules and words."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gramarye.base.kernels import kernel
from gramarye.treebank.archive import Stored, check_fit, checked_integers, checked_weights
from gramarye.treebank.kernels.arrays import Array, ParseForest, TagLattice
from gramarye.treebank.latent import inside_outside
from gramarye.treebank.latent.inside_outside import TensorLayout
from gramarye.treebank.pcfg.grammar import TreebankGrammar
from gramarye.treebank.pcfg.lexicon import shape, token_words
from gramarye.treebank.sentences import InputSentence

MOST_STATES = 256
_NONE = np.empty(0, np.float32)


class Smoothing(NamedTuple):
    """How far a state is drawn towards its symbol's other states, and a word towards its class.

    A share is a fixed part of each probability. The rest are numbers of imagined sightings.
    """

    rule_share: float = 0.01
    rules: float = 20.0
    word: float = 2.0
    form: float = 3.0
    word_share: float = 0.2


def _classes(word: str, tag: int) -> tuple[tuple[int | str, ...], ...]:
    """Ever narrower classes of a tagged word. Case is left to the tag."""
    lower = word.lower()
    kind = shape(lower)
    return (tag,), (tag, kind), (tag, kind, lower[-2:]), (tag, kind, "", lower)


class WordClasses:
    """The tree of classes over a lexicon. A word's states are smoothed towards its class's."""

    def __init__(self, grammar: TreebankGrammar) -> None:
        self.grammar, lexicon = grammar, grammar.lexicon
        self.rows: dict[tuple[int | str, ...], int] = {
            (t,): n for n, t in enumerate(lexicon.tags.values())
        }
        parents, entries = [-1] * len(self.rows), []
        for word, tag in lexicon.entries:
            row = -1
            for key in _classes(word, tag):
                if key not in self.rows:
                    self.rows[key] = len(parents)
                    parents.append(row)
                row = self.rows[key]
            entries.append(row)
        self.parent, self.of_entry = np.array(parents), np.array(entries)
        self.tag = np.array([key[0] for key in self.rows])
        self._entry_rows = entries

    def of(self, sentence: InputSentence, tokens: TagLattice) -> Array:
        """The narrowest known class of each token."""
        found, entries, rows = [], self.grammar.lexicon.entries, self.rows
        for pair in token_words(sentence, tokens):
            if (entry := entries.get(pair)) is not None:
                found.append(self._entry_rows[entry])
            else:
                found.append(next(rows[key] for key in _classes(*pair)[::-1] if key in rows))
        return np.array(found)


@kernel
def _affinities(
    counts: Array,
    of_entry: Array,
    parent: Array,
    states: Array,
    word: float,
    form: float,
    share: float,
) -> Array:
    """For each class, how much likelier its words are under each state than under the bare tag."""
    size, width = len(parent), counts.shape[1]
    seen, is_word = np.zeros((size, width), np.float32), np.zeros(size, np.bool_)
    tag = np.arange(size)
    for row in range(size):
        tag[row] = row if parent[row] < 0 else tag[parent[row]]
    for entry, row in enumerate(of_entry):
        is_word[row] = True
        for s in range(width):
            seen[row, s] += counts[entry, s]
            seen[tag[row], s] += counts[entry, s]
    for row in range(size):
        if not is_word[row]:
            continue
        # A class counts each word once, so that rare words speak for the unknown ones.
        scale, above = 1 / max(seen[row].sum(), 1.0), parent[row]
        while parent[above] >= 0:
            for s in range(width):
                seen[above, s] += scale * seen[row, s]
            above = parent[above]
    for row in range(size):
        prior = word if is_word[row] else form if parent[row] >= 0 else 1e-3
        scale = 1 / (seen[row].sum() + prior)
        for s in range(states[row]):
            back = seen[parent[row], s] if parent[row] >= 0 else 1 / states[row]
            seen[row, s] = (seen[row, s] + prior * back) * scale
    for row in range(size - 1, -1, -1):
        for s in range(states[row]):
            seen[row, s] = (1 - share) * seen[row, s] / seen[tag[row], s] + share
    return seen


class Annotation:
    """The expected counts of each rule's and each word's states, and the grammar that they give."""

    def __init__(
        self, classes: WordClasses, layout: TensorLayout, counts: Array, words: Array
    ) -> None:
        self.classes, self.layout, self.counts, self.words = classes, layout, counts, words
        self.smoothing = Smoothing()

    @cached_property
    def weights(self) -> Array:
        """The probabilities of the annotated rules."""
        weights = inside_outside.zeros(len(self.counts))
        inside_outside.estimate(self.layout, self.counts, *self.smoothing[:2], weights)
        return weights

    @cached_property
    def affinities(self) -> Array:
        """For each class of words, a factor on their probability under each state of their tag."""
        classes = self.classes
        states = self.layout.states[classes.tag]
        return _affinities(
            self.words, classes.of_entry, classes.parent, states, *self.smoothing[2:]
        )

    def frequencies(self) -> Array:
        """The expected count of each state of each symbol."""
        totals = inside_outside.state_totals(self.layout, self.counts)
        np.add.at(totals, self.classes.grammar.lexicon.symbols, self.words)
        return totals

    def posteriors(self, forest: ParseForest, tokens: TagLattice, rows: Array) -> Array:
        """The posterior of each edge of a sentence's forest. ``rows`` are its tokens' classes."""
        words = self.affinities[rows] * tokens.probability[:, None].astype(np.float32)
        arguments = forest, self.layout, self.weights
        inner, _, factors = inside_outside.inside(*arguments, words)
        roots = np.zeros(len(forest.items))
        roots[-1] = 1
        return inside_outside.outside(*arguments, inner, factors, roots, _NONE, _NONE)[1]

    def mapped(self, maps: Sequence[Array]) -> "Annotation":
        """The counts over new states. A symbol's matrix shares each old state among the new."""
        table, lexicon = self.classes.grammar.table, self.classes.grammar.lexicon
        layout = TensorLayout.of(table.array, np.array([each.shape[1] for each in maps]))
        counts, words = (
            inside_outside.zeros(layout.offset[-1]),
            np.zeros((len(self.words), layout.width), "f"),
        )
        for rule, (parent, left, right, _) in enumerate(table.rules):
            tensor = self.layout.tensor(self.counts, rule) @ maps[left if right < 0 else right]
            tensor = tensor if right < 0 else maps[left].T @ tensor
            new = maps[parent].T @ tensor.reshape(len(tensor), -1)
            layout.tensor(counts, rule)[:] = new.reshape(-1, *tensor.shape[1:])
        for tag in lexicon.tags.values():
            own, (old, new) = lexicon.symbols == tag, maps[tag].shape
            words[own, :new] = self.words[own, :old] @ maps[tag]
        return Annotation(self.classes, layout, counts, words)

    def _real_words(self) -> Array:
        states = self.layout.states[self.classes.grammar.lexicon.symbols]
        real: Array = np.arange(self.layout.width) < states[:, None]
        return real

    def state(self) -> Stored:
        """What a model file holds."""
        counts, words = self.counts[self.layout.real()], self.words[self._real_words()]
        return {"states": self.layout.states, "counts": counts, "words": words}

    @classmethod
    def restored(cls, classes: WordClasses, state: Stored) -> "Annotation":
        """The annotation that a model file holds."""
        table, lexicon = classes.grammar.table, classes.grammar.lexicon
        states = checked_integers(state["states"], (len(table.symbols),), 1, MOST_STATES + 1)
        layout = TensorLayout.of(table.array, states)
        counts = checked_weights(state["counts"], (int(layout.shape[:, :3].prod(1).sum()),))
        check_fit(states[0] == 1)
        words = np.zeros((len(lexicon.words), layout.width), np.float32)
        annotation = cls(classes, layout, inside_outside.zeros(layout.offset[-1]), words)
        annotation.counts[layout.real()] = counts
        words[annotation._real_words()] = checked_weights(
            state["words"], (states[lexicon.symbols].sum(),)
        )
        return annotation

    def __reduce__(self) -> tuple[object, ...]:
        """Cross the network without padding or derived arrays."""
        return Annotation.restored, (self.classes, self.state())
