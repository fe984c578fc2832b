"""What every parser of sentences into trees can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar

from gramarye.base.deadline import abandonable, time_left
from gramarye.base.files import PathLike
from gramarye.base.progress import task
from gramarye.base.workers import Workers
from gramarye.treebank import archive
from gramarye.treebank.archive import State
from gramarye.treebank.sentences import Input, Sentence, read_sentences, sentence
from gramarye.treebank.trees import Tree

#: Sentences in one task. A cluster's tasks are larger, since each carries the model.
_BATCH, _CLUSTER_BATCH = 8, 200
#: A sentence of more words may take over a second.
_LONG = 100


class Parser(ABC):
    """Gives every sentence a tree."""

    #: Its name on the command line and in a model file.
    kind: ClassVar[str]

    @abstractmethod
    def tree(self, sentence: Sentence) -> Tree:
        """The tree of a sentence that has words and has been checked."""

    def state(self) -> State:
        """What a model file holds."""
        raise TypeError(f"a {type(self).__name__} cannot be saved as a model file")

    def parse(self, words: Any, tags: Sequence[str] | None = None) -> Tree:
        """The tree of a text, a list of words or of (word, tag) pairs, or another tree's words."""
        return self._trees([sentence(words, tags)])[0]

    def _trees(self, sentences: Sequence[Sentence]) -> list[Tree]:
        return [self._checked(each) for each in sentences]

    def _checked(self, given: Sentence) -> Tree:
        time_left()
        if len(given.words) > _LONG:
            return abandonable(lambda: self.tree(given))
        return self.tree(given) if given.words else Tree((), (), ())

    def parse_all(
        self,
        sentences: Any,
        *,
        input: Input | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterator[Tree]:
        """A tree for each sentence of a path, a text or a collection, in order."""
        found = read_sentences(sentences, input)
        with Workers(jobs, scheduler, threads=True) as workers:
            yield from self.parse_on(workers, found)

    def parse_on(self, workers: Workers, sentences: Sequence[Sentence]) -> Iterator[Tree]:
        """The same, by workers that are there already."""
        size = _CLUSTER_BATCH if workers.remote else _BATCH
        batches = [sentences[at : at + size] for at in range(0, len(sentences), size)]
        with task("Parsing", len(sentences)) as progress:
            for tree in chain.from_iterable(workers.map(self._trees, batches)):
                progress.done += 1
                yield tree

    def save(self, path: PathLike) -> None:
        """Write a model file, whole or not at all."""
        archive.save(path, "model", {"kind": self.kind, **self.state()})
