"""The file in which ``ask --save`` keeps a corpus with the answers given so far."""

from pathlib import Path

from gramarye.base.errors import InputError
from gramarye.base.files import is_stream, read_text, write_file
from gramarye.cli.terminal import tell
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.sentence import Sentence
from gramarye.render.text import counted
from gramarye.solver.space import Space


class AnswerFile:
    """A corpus file that only grows, so earlier answers and the user's comments stay in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = read_text(path) if path.exists() and not is_stream(path) else ""
        self._saved: set[Sentence] = set()

    def resume(self, space: Space) -> Space:
        """The space with the answers of earlier runs."""
        if not self._text.strip():
            return space
        corpus = space.corpus
        saved = Corpus.read(self._path, input=corpus.kind, chars=corpus.chars, fold=corpus.fold)
        self._saved = set(saved)
        if self._saved.isdisjoint(corpus):
            cause = "it has no sentence of this corpus, so it does not hold answers about it"
            raise InputError(f"{cause}; choose another name", source=str(self._path))
        known = set(corpus)
        answers = [sentence for sentence in saved if sentence not in known]
        if not answers:
            return space
        tell(f"note: going on from the {counted(len(answers), 'answer')} in {self._path}")
        return space.add(answers)

    def save(self, space: Space) -> None:
        """Add the sentences that the file lacks. A stream gets only the new lines."""
        added = "".join(f"{each}\n" for each in space.corpus if each not in self._saved)
        if not added:
            return
        self._saved.update(space.corpus)
        if self._text and not self._text.endswith("\n"):
            self._text += "\n"
        self._text += added
        write_file(self._path, added if is_stream(self._path) else self._text)
