"""The contract of a treebank parser, and what all share: batches, limits and saving."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar, Self

from gramarye.base.deadline import abandonable, time_left
from gramarye.base.files import PathLike
from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.treebank import archive
from gramarye.treebank.archive import Stored
from gramarye.treebank.sentences import (
    InputKind,
    InputSentence,
    one_sentence,
    read_sentences,
    too_long,
)
from gramarye.treebank.trees import NO_PARSE, UNKNOWN_TAG, Tree

#: Sentences in one task. A cluster's tasks are larger, since each carries the model.
_BATCH, _CLUSTER_BATCH = 8, 200
#: A sentence of more words may take over a second, so it runs where a deadline can leave it.
_LONG = 100


class Parser(ABC):
    """Gives every sentence a tree. A subclass needs only :meth:`tree`.

    To be saved in model files, it also has ``kind``, :meth:`state` and :meth:`restored`, and a
    line in ``registry.py``.
    """

    #: Its name on the command line and in a model file.
    kind: ClassVar[str]

    @abstractmethod
    def tree(self, sentence: InputSentence) -> Tree:
        """The tree of a sentence that has words, and no more than the limit."""

    def outer_label(self) -> str | None:
        """The label of its trees' outer bracket, or None if they have none."""
        return "ROOT"

    def state(self) -> Stored:
        """What a model file holds."""
        raise TypeError(f"a {type(self).__name__} cannot be saved as a model file")

    @classmethod
    def restored(cls, state: Stored) -> Self:
        """The parser that a model file holds."""
        raise TypeError(f"a {cls.__name__} cannot be read from a model file")

    def save(self, path: PathLike) -> None:
        """Write a model file, whole or not at all."""
        archive.save(path, "model", {"kind": self.kind, **self.state()})

    def parse(self, words: Any, tags: Sequence[str] | None = None) -> Tree:
        """The tree of a text, a list of words or of (word, tag) pairs, or another tree's words."""
        return self._any_tree(one_sentence(words, tags))

    def parse_all(
        self,
        sentences: Any,
        *,
        input: InputKind | None = None,
        retag: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterator[Tree]:
        """A tree for each sentence of a path, a text or a collection, in order.

        ``retag`` leaves the tags to the parser, even where the input has them. A sentence past
        the limit gets a note, and a flat fallback tree.
        """
        found = read_sentences(sentences, input)
        if retag:
            found = [InputSentence(each.words) for each in found]
        with Workers(jobs, scheduler, threads=True) as workers:
            yield from self.parse_on(workers, found)

    def parse_on(self, workers: Workers, sentences: Sequence[InputSentence]) -> Iterator[Tree]:
        """The same, by workers that are there already."""
        size = _CLUSTER_BATCH if workers.remote else _BATCH
        batches = [sentences[at : at + size] for at in range(0, len(sentences), size)]
        with task("Parsing", len(sentences)) as progress:
            for tree in chain.from_iterable(workers.map(self.parse_batch, batches)):
                progress.done += 1
                yield tree

    def parse_batch(self, sentences: Sequence[InputSentence]) -> list[Tree]:
        """The same, in this thread."""
        return [self._any_tree(each) for each in sentences]

    def _any_tree(self, sentence: InputSentence) -> Tree:
        time_left()
        size = len(sentence.words)
        if not size:
            return Tree((), (), ())
        if too_long(sentence):
            tags = sentence.tags or (UNKNOWN_TAG,) * size
            return Tree(sentence.words, tags, ((NO_PARSE, 0, size),), self.outer_label())
        if size > _LONG:
            return abandonable(lambda: self.tree(sentence))
        return self.tree(sentence)
